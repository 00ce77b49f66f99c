"""Zhou et al.'s context reader: an encoder for each side, attention, and a gate (eq. 17-21)."""

import torch
from torch import nn

_ROW_STEP = 32


class SideEncoder(nn.Module):
    """Gives a state for each word."""

    def __init__(self, recurrent: nn.RNNBase) -> None:
        super().__init__()
        self.recurrent = recurrent

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        # A kernel is compiled for each number of rows, which takes longer than running it.
        spare = 0 if self.training else -len(words) % _ROW_STEP
        return self.recurrent(nn.functional.pad(words, (0, 0, 0, 0, 0, spare)))[0][: len(words)]


class ContextReader(nn.Module):
    def __init__(self, word_width: int, hidden_width: int) -> None:
        super().__init__()
        self.width = width = hidden_width // 4 * 4
        self.encoders = nn.ModuleList(
            SideEncoder(nn.LSTM(word_width, width // 2, batch_first=True, bidirectional=True))
            for _ in range(2)
        )
        self.from_words = nn.ModuleList(nn.Linear(width, 1) for _ in range(2))
        self.from_entry = nn.Linear(word_width, 2, bias=False)
        self.gate = nn.Linear(2 * width, 1)

    def forward(
        self, words: torch.Tensor, real: torch.Tensor, embeddings: torch.Tensor
    ) -> torch.Tensor:
        """The paper's z, for each mention and candidate.

        `words` is mentions × sides × words × width, `real` marks those that are not padding, and
        `embeddings` is mentions × candidates × width.
        """
        steering = self.from_entry(embeddings)
        left, right = (
            self.summary(at, encode(words[:, at]), real[:, None, at], steering[..., at, None])
            for at, encode in enumerate(self.encoders)
        )
        return self.joined(left, right)

    def summary(
        self, side: int, states: torch.Tensor, real: torch.Tensor, steering: torch.Tensor
    ) -> torch.Tensor:
        energies = (self.from_words[side](states).mT + steering).tanh()
        return (energies.masked_fill(~real, -1e4).softmax(2) * real) @ states

    def joined(self, left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
        gate = self.gate(torch.cat([left, right], 2)).sigmoid()
        return gate * left + (1 - gate) * right
