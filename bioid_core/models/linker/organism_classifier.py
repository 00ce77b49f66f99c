"""Guesses the organism of a caption or an article from its words: logistic regression."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from bioid_core.models.embeddings.vocabulary import UNKNOWN, Vocabulary

Bag = Collection[str]
Example = tuple[Bag, Mapping[int, float]]
"""A caption's words, and how many of its mentions belong to each organism."""

_LEAST_ARTICLES = 3
_BAG_SIZES = (1, 1, 3, 8, 1000)
_STEPS = 120
_PENALTY = 4e-5


class OrganismClassifier:
    def __init__(self, words: Vocabulary, organisms: list[int], weights: torch.Tensor) -> None:
        self.words = words
        self.organisms = organisms
        """One more column of the weights stands for all others; row 0 is the bias."""
        self.weights = weights

    def probabilities(self, bags: Sequence[Bag]) -> NDArray[np.float32]:
        return self._scores(*self._encode(bags)).softmax(1).numpy()

    def _encode(self, bags: Sequence[Bag]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        rows = [np.sort(self.words.numbers(bag)) for bag in bags]
        rows = [row[row != UNKNOWN] for row in rows]
        sizes = torch.tensor([len(row) for row in rows])
        starts = torch.tensor([0, *accumulate(map(len, rows))][:-1])
        return torch.from_numpy(np.concatenate(rows)), starts, sizes.clamp(min=9)[:, None] ** -0.5

    def _scores(
        self, numbers: torch.Tensor, starts: torch.Tensor, scales: torch.Tensor
    ) -> torch.Tensor:
        sums = nn.functional.embedding_bag(numbers, self.weights, starts, mode="sum")
        return sums * scales + self.weights[0]

    @classmethod
    def train(cls, articles: Sequence[Sequence[Example]], seed: int) -> "OrganismClassifier":
        words = Vocabulary.of((word for bag, _ in each for word in bag) for each in articles)
        used = Counter(o for each in articles for o in {o for _, found in each for o in found})
        organisms = sorted(o for o, count in used.items() if count >= _LEAST_ARTICLES)
        classifier = cls(words, organisms, torch.zeros(len(words), len(organisms) + 1))
        bags, targets = _samples(articles, organisms, random.Random(seed))
        if not bags:
            return classifier
        encoded = classifier._encode(bags)
        weights = classifier.weights.requires_grad_()
        optimizer = torch.optim.Adam([weights], 0.15)
        for _ in range(_STEPS):
            loss = nn.functional.cross_entropy(classifier._scores(*encoded), targets)
            optimizer.zero_grad()
            (loss + _PENALTY * weights[1:].square().sum()).backward()
            optimizer.step()
        classifier.weights = weights.detach()
        return classifier


def _samples(
    articles: Sequence[Sequence[Example]], organisms: list[int], chance: random.Random
) -> tuple[list[Bag], torch.Tensor]:
    """Bags from one caption up to a whole article, and the shares of their organisms."""
    bags: list[Bag] = []
    targets = []
    for article in articles:
        for size in _BAG_SIZES * 2:
            chosen = chance.sample(article, min(size, len(article)))
            target = np.zeros(len(organisms) + 1, dtype=np.float32)
            for tax_id, count in (pair for _, found in chosen for pair in found.items()):
                target[organisms.index(tax_id) if tax_id in organisms else -1] += count
            if target.any():
                bags.append({word for bag, _ in chosen for word in bag})
                targets.append(target / target.sum())
    return bags, torch.from_numpy(np.array(targets))
