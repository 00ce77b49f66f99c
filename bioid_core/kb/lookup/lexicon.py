"""Every knowledge-base name as a hash, so that all word sequences of a text are matched at once."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.entry import SOURCES
from bioid_core.kb.index.columns import Columns, values_of
from bioid_core.kb.index.lines import Lines
from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.text.folding import squeezed_lines

# What a name is to some entry; a name's classes are these bits joined.
MAIN_SYMBOL, MAIN_SYNONYM, OTHER_SYMBOL, LONG_NAME, WELL_STUDIED, OTHER_SYNONYM = (
    1 << bit for bit in range(6)
)
WELL_STUDIED_PAPERS = 60
# The classes of the `entities` lexicon, which holds folded names.
CELL_LINE, ORGANISM, FAMILY = 1, 2, 4

_MODULUS = 2**64 - 1
_BASE = 0x9E3779B97F4A7C15
_BELOW_TOP = np.uint64(40)
_NAME_COLUMNS = ("symbol", "synonyms", "name", "designations", "entry_names")
_ORGANISM_CODE = re.compile("_.*")


def name_hash(name: str) -> tuple[int, int]:
    """A polynomial hash and the factor that extends it: hash(ab) = hash(a)·factor(b) + hash(b)."""
    value = 0
    data = name.encode("utf-8", "replace")
    for byte in data:
        value = (value * _BASE + byte) & _MODULUS
    return value, pow(_BASE, len(data), _MODULUS + 1)


def line_hashes(lines: bytes) -> NDArray[np.uint64]:
    """`name_hash` of each line, for a million lines in a tenth of a second."""
    data = np.frombuffer(lines, dtype=np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    if not len(ends):
        return np.zeros(0, np.uint64)
    # A byte's weight is the base to its distance from the line's end. The base has an inverse, so
    # that is one power for the byte's own place, times one for the end's.
    terms, powers = (
        np.cumprod(np.broadcast_to(np.uint64(pow(_BASE, sign, _MODULUS + 1)), len(data)))
        for sign in (-1, 1)
    )
    terms *= data
    terms[ends] = 0
    hashes: NDArray[np.uint64] = np.add.reduceat(terms, np.append(0, ends[:-1] + 1))
    hashes *= powers[ends - 1]
    return hashes


class Lexicon:
    def __init__(self, hashes: NDArray[np.uint64], classes: NDArray[np.uint8]) -> None:
        self.hashes = hashes
        self.classes = classes

    @classmethod
    def of(cls, parts: Sequence[tuple[NDArray[np.uint64], NDArray[np.uint8]]]) -> "Lexicon":
        """From hashes with their classes, in any order and with repeats."""
        hashes, classes = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(hashes)
        hashes = hashes[order]
        firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1])[: len(hashes)])
        return cls(hashes[firsts], np.bitwise_or.reduceat(classes[order], firsts))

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
        return self.look_up_sorted(distinct)[back]

    def look_up_sorted(self, hashes: NDArray[np.uint64]) -> NDArray[np.uint8]:
        tops = (hashes >> _BELOW_TOP).astype(np.intp)
        likely = np.flatnonzero(self._tops[tops >> 3] >> (tops & 7) & 1)
        places = np.minimum(np.searchsorted(self.hashes, hashes[likely]), len(self.hashes) - 1)
        classes = np.zeros(len(hashes), np.uint8)
        classes[likely] = self.classes[places] * (self.hashes[places] == hashes[likely])
        return classes

    @cached_property
    def _tops(self) -> NDArray[np.uint8]:
        """A bit for each value of a hash's top bits. It spares nine searches in ten."""
        taken = np.zeros(1 << 64 - _BELOW_TOP.item(), np.bool_)
        taken[self.hashes >> _BELOW_TOP] = True
        return np.packbits(taken, bitorder="little")


class LexiconBuilder:
    """Gathers names twice: folded, and squeezed with their letter case."""

    def __init__(self) -> None:
        self._folded: list[tuple[NDArray[np.uint64], NDArray[np.uint8]]] = []
        self._cased: list[tuple[NDArray[np.uint64], NDArray[np.uint8]]] = []

    def add(self, names: "Names", tax_ids: NDArray[np.int64], papers: NDArray[np.int64]) -> None:
        """`tax_ids` and `papers` are those of each name's entry."""
        main = np.isin(tax_ids, (HUMAN, MOUSE))
        classes = np.select(
            [
                np.isin(names.sources, (SOURCES.index("name"), SOURCES.index("designation"))),
                names.sources == SOURCES.index("symbol"),
            ],
            [LONG_NAME, np.where(main, MAIN_SYMBOL, OTHER_SYMBOL)],
            np.where(main, MAIN_SYNONYM, OTHER_SYNONYM),
        )
        classes = (classes | WELL_STUDIED * (main & (papers >= WELL_STUDIED_PAPERS))).astype("u1")
        self._folded.append((names.folded_hashes, classes))
        self._cased.append((names.cased_hashes, classes))

    def build(self) -> dict[str, Lexicon]:
        return {"folded": Lexicon.of(self._folded), "cased": Lexicon.of(self._cased)}


class Names(NamedTuple):
    """`Entry.names` for a batch of entries. Each field has an item for each name."""

    folded: Lines
    rows: NDArray[np.int64]
    sources: NDArray[np.int64]
    """Places in SOURCES."""
    positions: NDArray[np.int64]
    """Places among the entry's spellings from that source."""
    folded_hashes: NDArray[np.uint64]
    cased_hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, columns: Columns) -> "Names":
        *groups, entry_names = (values_of(columns, name) for name in _NAME_COLUMNS)
        groups.append(entry_names._replace(text=_ORGANISM_CODE.sub("", entry_names.text)))
        cased = b"".join(squeezed_lines(group.text) for group in groups)
        folded = cased.decode().lower().encode()
        names = cls(
            Lines.of(folded),
            np.concatenate([group.rows for group in groups]),
            np.repeat(np.arange(len(groups)), [len(group.rows) for group in groups]),
            np.concatenate([group.positions for group in groups]),
            line_hashes(folded),
            line_hashes(cased),
        )
        # Of an entry's equal names the first stays, which has the most official source.
        with_row = names.cased_hashes * np.uint64(len(columns["tax_id"]) * 2 + 1)
        firsts = np.unique(with_row + names.rows.astype(np.uint64), return_index=True)[1]
        firsts.sort()
        return names.only(firsts[names.cased_hashes[firsts] > 0])

    def only(self, chosen: NDArray[Any]) -> "Names":
        return Names._make(field[chosen] for field in self)
