"""Guesses the organism of a caption or an article from its words: logistic regression."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from bioid_core.linker.organisms.cues import Word
from bioid_core.networks.vocabulary import UNKNOWN, Vocabulary

Bag = Collection[str]

_NOTATION = re.compile(r"Δ|∆|[−–+-]/[−–+-]|::|>")


def bag_of(text: str, words: Sequence[Word]) -> set[str]:
    """The words, with capitalised ones also as written: `Atg5` is not `ATG5`."""
    bag = {word.text for word in words} | set(_NOTATION.findall(text))
    return bag | {text[w.start : w.end] for w in words if text[w.start].isupper()}


class OrganismClassifier:
    def __init__(self, words: Vocabulary, organisms: list[int], weights: torch.Tensor) -> None:
        self.words = words
        self.organisms = organisms
        """One more column of the weights stands for all others; row 0 is the bias."""
        self.weights = weights
        self._columns = {tax_id: at for at, tax_id in enumerate(organisms)}

    def column(self, tax_id: int) -> int:
        return self._columns.get(tax_id, -1)

    def probabilities(self, bags: Sequence[Bag]) -> NDArray[np.float32]:
        return self._scores(*self.encode(bags)).softmax(1).numpy()

    def encode(self, bags: Sequence[Bag]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The known words' numbers, where each bag's start, and the bags' scales."""
        numbers = self.words.numbers(chain.from_iterable(bags))
        owners = np.repeat(np.arange(len(bags)), list(map(len, bags)))[numbers != UNKNOWN]
        # Sorted within each bag, so that sums do not depend on the order of a set.
        numbers = np.sort(owners << 32 | numbers[numbers != UNKNOWN]) & 0xFFFFFFFF
        sizes = torch.from_numpy(np.bincount(owners, minlength=len(bags)))
        scales = sizes.clamp(min=9)[:, None] ** -0.5
        return torch.from_numpy(numbers), sizes.cumsum(0) - sizes, scales

    def _scores(
        self, numbers: torch.Tensor, starts: torch.Tensor, scales: torch.Tensor
    ) -> torch.Tensor:
        sums = nn.functional.embedding_bag(numbers, self.weights, starts, mode="sum")
        return sums * scales + self.weights[0]

    def to_stored(self, name: str) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
        about = {f"{name}_words": self.words.article_counts, f"{name}s": self.organisms}
        return {f"{name}_weights": self.weights}, about

    @classmethod
    def stored(
        cls, name: str, tensors: dict[str, torch.Tensor], about: Mapping[str, Any]
    ) -> "OrganismClassifier":
        """Takes its weights out of `tensors`."""
        weights = tensors.pop(f"{name}_weights").float()
        return cls(Vocabulary(about[f"{name}_words"]), about[f"{name}s"], weights)
