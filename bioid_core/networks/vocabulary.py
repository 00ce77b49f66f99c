"""The words that a network has a vector for."""

from collections import Counter
from collections.abc import Iterable
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

PADDING, UNKNOWN = 0, 1
LONGEST_SPELLING = 16
ALPHABET_SIZE = 256

_FIRST_HASHED = 128
_START, _END = 1, 2


class Vocabulary:
    def __init__(self, article_counts: dict[str, int]) -> None:
        self.article_counts = article_counts
        """In how many training articles each word occurs."""
        self._numbers = {word: number for number, word in enumerate(article_counts, 2)}
        self.counts = np.array([10**9, 10**9, *article_counts.values()])

    @classmethod
    def of(cls, articles: Iterable[Iterable[str]], *, least: int = 2) -> "Vocabulary":
        """Words of a single article are left out: they say nothing about another article."""
        counts = Counter(word for words in articles for word in set(words))
        return cls({word: count for word, count in sorted(counts.items()) if count >= least})

    def __len__(self) -> int:
        return len(self._numbers) + 2

    def numbers(self, words: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self._numbers.get, words, repeat(UNKNOWN)), np.int64)


def spell(words: list[str]) -> NDArray[np.int64]:
    """A row of character numbers for each word, between marks; a long word loses its middle."""
    room = LONGEST_SPELLING - 2
    rows = (
        f"{chr(_START)}{word if len(word) <= room else word[:7] + word[-7:]}{chr(_END)}"
        for word in words
    )
    text = "".join(row.ljust(LONGEST_SPELLING, chr(PADDING)) for row in rows)
    points = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").astype(np.int64)
    hashed = _FIRST_HASHED + points % 127
    return np.where(points < _FIRST_HASHED, points, hashed).reshape(-1, LONGEST_SPELLING)
