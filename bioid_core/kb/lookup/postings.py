"""The entries that have a key, such as an identifier, as sorted arrays.

Keys that are only ever looked up whole need no table, whose rows take ten times as long to write.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.lookup.lexicon import name_hash


class Postings(NamedTuple):
    hashes: NDArray[np.uint64]
    numbers: NDArray[np.integer]
    """A row for each hash."""

    @classmethod
    def joined(cls, parts: Sequence["Postings"]) -> "Postings":
        """From parts in any order."""
        hashes, numbers = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(hashes)
        return cls(hashes[order], numbers[order])

    @classmethod
    def from_blobs(cls, hashes: bytes, numbers: bytes, width: int) -> "Postings":
        return cls(np.frombuffer(hashes, "<u8"), np.frombuffer(numbers, "<i4").reshape(-1, width))

    def as_blobs(self) -> tuple[bytes, bytes, int]:
        hashes, numbers = self.hashes.astype("<u8"), self.numbers.astype("<i4")
        return hashes.tobytes(), numbers.tobytes(), numbers.shape[1]

    def of(self, key: str) -> list[tuple[int, ...]]:
        """Its distinct rows, in order."""
        wanted = np.uint64(name_hash(key)[0])
        found = slice(self.hashes.searchsorted(wanted), self.hashes.searchsorted(wanted, "right"))
        return sorted(set(map(tuple, self.numbers[found].tolist())))
