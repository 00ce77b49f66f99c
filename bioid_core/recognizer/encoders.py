"""Layers that turn one feature's values into a vector for each token."""

from collections.abc import Mapping
from typing import cast

import torch
from torch import nn

from bioid_core.networks.vocabulary import ALPHABET_SIZE, PADDING

Inputs = Mapping[str, torch.Tensor]

CHARACTER_WIDTH = 32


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


class Speller(Encoder):
    """Reads the characters of each distinct token once."""

    def __init__(self, width: int) -> None:
        super().__init__(width // 2 * 2)
        self.characters = nn.Embedding(ALPHABET_SIZE, CHARACTER_WIDTH, padding_idx=PADDING)
        self.reader = nn.Conv1d(CHARACTER_WIDTH, self.width, 4, padding=1)

    def forward(self, values: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        if self.training:
            spelled = self.reader(self.characters(values).mT).max(2).values
        else:
            spelled = self._look_up(values).amax(1)
        return cast(torch.Tensor, spelled.tanh().float().index_select(0, inputs["spelling_of"]))

    def _look_up(self, spellings: torch.Tensor) -> torch.Tensor:
        """The same convolution, quicker: sums from a table of each character in each place."""
        table = torch.einsum("ac,wcp->paw", self.characters.weight, self.reader.weight).contiguous()
        table[0] += cast(torch.Tensor, self.reader.bias)
        windows = nn.functional.pad(spellings, (1, 1), value=PADDING).unfold(1, len(table), 1)
        rows = (windows + ALPHABET_SIZE * torch.arange(len(table))).flatten(0, 1)
        sums = nn.functional.embedding_bag(rows, table.flatten(0, 1), mode="sum")
        return sums.view(*windows.shape[:2], -1)
