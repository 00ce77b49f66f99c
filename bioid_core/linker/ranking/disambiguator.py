"""The paper's context reader: an encoder for each side, attention, and a gate (eq. 17-21)."""

import torch
from torch import nn

from bioid_core.linker.settings import LinkerSettings

_CONVNET_LEVELS = 4
_ROW_STEP = 32


class SideEncoder(nn.Module):
    """Gives a state for each word, and one for the whole side."""

    def __init__(self, kind: str, input_width: int, width: int) -> None:
        super().__init__()
        self.both_ways = kind.startswith("bi")
        if kind == "convnet":
            level = width // _CONVNET_LEVELS
            widths = [input_width] + [level] * (_CONVNET_LEVELS - 1)
            self.levels = nn.ModuleList(nn.Conv1d(each, level, 3, padding=1) for each in widths)
        else:
            self.recurrent = (nn.LSTM if kind.endswith("lstm") else nn.GRU)(
                input_width,
                width // 2 if self.both_ways else width,
                batch_first=True,
                bidirectional=self.both_ways,
            )

    def forward(self, words: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        if hasattr(self, "levels"):
            maps = [words.mT]
            for level in self.levels:
                maps.append(level(maps[-1]).relu())
            states = torch.cat(maps[1:], 1).mT
            return states, states.amax(1)
        # A kernel is compiled for each number of rows, which takes longer than running it.
        spare = 0 if self.training else -len(words) % _ROW_STEP
        states = self.recurrent(nn.functional.pad(words, (0, 0, 0, 0, 0, spare)))[0][: len(words)]
        if not self.both_ways:
            return states, states[:, -1]
        forward, backward = states.chunk(2, 2)
        return states, torch.cat([forward[:, -1], backward[:, 0]], 1)


class ContextReader(nn.Module):
    def __init__(self, settings: LinkerSettings, input_width: int) -> None:
        super().__init__()
        self.settings = settings
        self.width = width = settings.hidden_width // _CONVNET_LEVELS * _CONVNET_LEVELS
        self.encoders = nn.ModuleList(
            SideEncoder(settings.encoder, input_width, width) for _ in range(2)
        )
        self.from_words = nn.ModuleList(nn.Linear(width, 1) for _ in range(2))
        self.from_entry = nn.Linear(settings.word_width, 2, bias=False)
        self.gate = nn.Linear(2 * width, 1)

    def forward(
        self, words: torch.Tensor, real: torch.Tensor, embeddings: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """z for each mention and candidate, and the weight that each word has in it.

        `words` is mentions × sides × words × width, `real` marks those that are not padding, and
        `embeddings` is mentions × candidates × width.
        """
        steering = self.from_entry(embeddings) * (self.settings.attention == "knowledge")
        summaries, weights = [], []
        for side, (encoder, scorer) in enumerate(zip(self.encoders, self.from_words, strict=True)):
            states, whole = encoder(words[:, side])
            energies = (scorer(states).mT + steering[..., side, None]).tanh()
            mask = real[:, None, side]
            attention = energies.masked_fill(~mask, -1e4).softmax(2) * mask
            if self.settings.attention == "none":
                summaries.append(whole[:, None].expand(-1, embeddings.shape[1], -1))
                weights.append(torch.zeros_like(attention))
            else:
                summaries.append(attention @ states)
                weights.append(attention)
        gate = self.gate(torch.cat(summaries, 2)).sigmoid()
        if not self.settings.gate:
            gate = torch.full_like(gate, 0.5)
        z = gate * summaries[0] + (1 - gate) * summaries[1]
        return z, torch.stack([gate * weights[0], (1 - gate) * weights[1]], 2)
