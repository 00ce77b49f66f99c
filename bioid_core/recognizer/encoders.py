"""Layers that turn one feature's values into a vector for each token."""

from collections.abc import Mapping
from typing import cast

import torch
from torch import nn

from bioid_core.networks.vocabulary import ALPHABET_SIZE, PADDING
from bioid_core.zhou2020.embeddings.context import LayerMix

Inputs = Mapping[str, torch.Tensor]

_CHARACTER_WIDTH = 32


class Encoder(nn.Module):
    learned = True

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width


class Flags(Encoder):
    learned = False

    def forward(self, values: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        return values


class Table(Encoder):
    def __init__(self, size: int, width: int) -> None:
        super().__init__(width)
        self.table = nn.Embedding(size, width)
        nn.init.normal_(self.table.weight, std=0.15)

    def forward(self, values: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        return cast(torch.Tensor, self.table(values))


class MixedLayers(Encoder):
    def __init__(self, layer_count: int, width: int) -> None:
        super().__init__(width)
        self.mix = LayerMix(layer_count)

    def forward(self, values: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        return cast(torch.Tensor, self.mix(values))


class Speller(Encoder):
    """Reads the characters of each distinct token once."""

    def __init__(self, width: int, *, recurrent: bool) -> None:
        super().__init__(width // 2 * 2)
        self.characters = nn.Embedding(ALPHABET_SIZE, _CHARACTER_WIDTH, padding_idx=PADDING)
        self.reader = (
            nn.LSTM(_CHARACTER_WIDTH, width // 2, batch_first=True, bidirectional=True)
            if recurrent
            else nn.Conv1d(_CHARACTER_WIDTH, self.width, 4, padding=1)
        )

    def forward(self, values: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        return self._spell(values).float().index_select(0, inputs["spelling_of"])

    def _spell(self, spellings: torch.Tensor) -> torch.Tensor:
        if isinstance(self.reader, nn.Conv1d):
            if self.training:
                return self.reader(self.characters(spellings).mT).max(2).values.tanh()
            with torch.autocast("cpu", enabled=False):
                return self._look_up(self.reader, spellings).amax(1).tanh()
        forward, backward = self.reader(self.characters(spellings))[0].chunk(2, 2)
        lasts = (spellings != PADDING).sum(1) - 1
        return torch.cat([forward[torch.arange(len(lasts)), lasts], backward[:, 0]], 1)

    def _look_up(self, reader: nn.Conv1d, spellings: torch.Tensor) -> torch.Tensor:
        """The same convolution, quicker: sums from a table of each character in each place."""
        table = torch.einsum("ac,wcp->paw", self.characters.weight, reader.weight).contiguous()
        table[0] += cast(torch.Tensor, reader.bias)
        windows = nn.functional.pad(spellings, (1, 1), value=PADDING).unfold(1, len(table), 1)
        rows = (windows + ALPHABET_SIZE * torch.arange(len(table))).flatten(0, 1)
        sums = nn.functional.embedding_bag(rows, table.flatten(0, 1), mode="sum")
        return sums.view(*windows.shape[:2], -1)
