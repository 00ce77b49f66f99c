"""Every knowledge-base name as a hash, so that all word sequences of a text are matched at once."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import HUMAN, MOUSE

# What a name is to some entry; a name's classes are these bits joined.
MAIN_SYMBOL, MAIN_SYNONYM, OTHER_SYMBOL, LONG_NAME, WELL_STUDIED, OTHER_SYNONYM = (
    1 << bit for bit in range(6)
)
CLASS_COUNT = 6
WELL_STUDIED_PAPERS = 60

_MODULUS = 2**64 - 1
_BASE = 0x9E3779B97F4A7C15


def name_hash(name: str) -> tuple[int, int]:
    """A polynomial hash and the factor that extends it: hash(ab) = hash(a)·factor(b) + hash(b)."""
    value = 0
    data = name.encode("utf-8", "replace")
    for byte in data:
        value = (value * _BASE + byte) & _MODULUS
    return value, pow(_BASE, len(data), _MODULUS + 1)


def _hash_all(names: list[str]) -> NDArray[np.uint64]:
    """`name_hash` for a million names in a second."""
    encoded = [name.encode("utf-8", "replace") for name in names]
    lengths = np.array([len(name) for name in encoded], dtype=np.int64)
    starts = np.cumsum(lengths) - lengths
    data = np.frombuffer(b"".join(encoded), dtype=np.uint8)
    hashes = np.zeros(len(names), dtype=np.uint64)
    unfinished = np.arange(len(names))
    for position in range(lengths.max(initial=0)):
        unfinished = unfinished[lengths[unfinished] > position]
        byte = data[starts[unfinished] + position]
        hashes[unfinished] = hashes[unfinished] * np.uint64(_BASE) + byte
    return hashes


class Lexicon:
    def __init__(self, hashes: NDArray[np.uint64], classes: NDArray[np.uint8]) -> None:
        self.hashes = hashes
        self.classes = classes

    @classmethod
    def of(cls, names: dict[str, int]) -> "Lexicon":
        hashes = _hash_all(list(names))
        order = np.argsort(hashes)
        return cls(hashes[order], np.array(list(names.values()), dtype=np.uint8)[order])

    def joined(self, other: "Lexicon") -> "Lexicon":
        """With the names of a much smaller lexicon too, without sorting again."""
        places = np.searchsorted(self.hashes, other.hashes)
        known = self.look_up(other.hashes) > 0
        classes = self.classes.copy()
        classes[places[known]] |= other.classes[known]
        return Lexicon(
            np.insert(self.hashes, places[~known], other.hashes[~known]),
            np.insert(classes, places[~known], other.classes[~known]),
        )

    def look_up(self, hashes: NDArray[np.uint64]) -> NDArray[np.uint8]:
        """The classes of each hash; 0 where it is no name."""
        # Sorted and without repeats, the searches stay in the processor's cache.
        distinct, back = np.unique(hashes, return_inverse=True)
        places = np.minimum(np.searchsorted(self.hashes, distinct), len(self.hashes) - 1)[back]
        return np.where(self.hashes[places] == hashes, self.classes[places], 0).astype(np.uint8)


class LexiconBuilder:
    """Gathers names twice: folded, and squeezed with their letter case."""

    def __init__(self) -> None:
        self._folded: dict[str, int] = defaultdict(int)
        self._cased: dict[str, int] = defaultdict(int)

    def add(self, entry: Entry, squeezed: str, source: str) -> None:
        main = entry.tax_id in (HUMAN, MOUSE)
        if source in ("name", "designation"):
            classes = LONG_NAME
        elif source == "symbol":
            classes = MAIN_SYMBOL if main else OTHER_SYMBOL
        else:
            classes = MAIN_SYNONYM if main else OTHER_SYNONYM
        if main and entry.papers >= WELL_STUDIED_PAPERS:
            classes |= WELL_STUDIED
        self._folded[squeezed.lower()] |= classes
        self._cased[squeezed] |= classes

    def build(self) -> dict[str, Lexicon]:
        return {"folded": Lexicon.of(self._folded), "cased": Lexicon.of(self._cased)}
