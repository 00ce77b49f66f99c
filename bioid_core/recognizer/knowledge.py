"""Where a text's token sequences are known names."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.lookup.lexicon import Lexicon, name_hash
from bioid_core.recognizer.tokenizing import Tokens
from bioid_core.support.numbering import ranges
from bioid_core.text.folding import squeeze

Classes = NDArray[np.uint8]
"""A set of bits for each phrase; 0 where it is no name."""

PLACE_COUNT = 4
"""A token begins a name, is inside it, ends it, or is all of it."""

NO_NAMES = Lexicon(np.zeros(0, np.uint64), np.zeros(0, np.uint8))

_LONGEST_NAME = 8
_INSIDE_NAMES = set("-‐‑‒–−_/.'′")


@lru_cache(maxsize=15_000)
def _describe(text: str) -> tuple[int, int, int, int, bool]:
    """Folded hash, cased hash, the factor for both, the length, and whether names run over it."""
    squeezed = squeeze(text)
    cased, factor = name_hash(squeezed)
    return name_hash(squeezed.lower())[0], cased, factor, len(squeezed), text in _INSIDE_NAMES


class Phrases:
    """Every token sequence that could be a name, the shortest first, with a row for each."""

    def __init__(self, tokens: Tokens) -> None:
        self.token_count = len(tokens)
        described = np.array(list(map(_describe, tokens.spellings)), np.uint64).reshape(-1, 5)
        described = described[tokens.spelling_of]
        lettered = described[:, 3] > 0
        places = np.flatnonzero(lettered)
        previous = np.maximum.accumulate(np.where(lettered, np.arange(len(tokens)), 0))
        bridges = (described[:, 4] > 0) & (tokens.starts == tokens.ends[previous])
        stretch = (np.cumsum(~lettered & ~bridges) + tokens.caption_of)[places]
        joins = np.r_[False, stretch[1:] == stretch[:-1], False]
        touches = tokens.starts[places[1:]] == tokens.ends[places[:-1]]
        glued = joins & np.r_[False, touches, False]

        described = described[places]
        firsts = np.arange(len(places))
        hashes = np.zeros((len(firsts), 2), dtype=np.uint64)
        lengths = np.zeros(len(firsts), dtype=np.uint64)
        found = []
        for more in range(_LONGEST_NAME):
            lasts = firsts + more
            last = described[lasts]
            hashes, lengths = hashes * last[:, 2:3] + last[:, :2], lengths + last[:, 3]
            found.append((firsts, lasts, hashes, lengths))
            longer = joins[lasts + 1]
            firsts, hashes, lengths = firsts[longer], hashes[longer], lengths[longer]
        firsts, lasts, hashes, self.lengths = map(np.concatenate, zip(*found, strict=True))
        self.firsts, self.lasts = places[firsts], places[lasts]
        self.whole = ~glued[firsts] & ~glued[lasts + 1]
        """Whether it consists of whole words."""
        self.folded, self.cased = hashes.T
        self.distinct, self._distinct_of = np.unique(self.folded, return_inverse=True)

    def classes_in(self, lexicon: Lexicon) -> Classes:
        """By the folded spelling. One character is too little to go by."""
        if not len(lexicon.hashes):
            return np.zeros(len(self.folded), np.uint8)
        return lexicon.look_up_sorted(self.distinct)[self._distinct_of] * (self.lengths > 1)

    def flags(self, classes: Classes, class_count: int) -> NDArray[np.uint8]:
        """Tokens × (PLACE_COUNT · class_count)."""
        found = np.flatnonzero(classes)
        firsts, sizes = self.firsts[found], self.lasts[found] - self.firsts[found] + 1
        inside = ranges(firsts, sizes)
        begins = inside == np.repeat(firsts, sizes)
        ends = inside == np.repeat(self.lasts[found], sizes)
        place = np.where(begins, 3 * ends, 1 + ends)
        bits = np.zeros(self.token_count * PLACE_COUNT, dtype=np.uint8)
        np.bitwise_or.at(bits, inside * PLACE_COUNT + place, np.repeat(classes[found], sizes))
        unpacked = np.unpackbits(bits, bitorder="little").reshape(-1, 8)[:, :class_count]
        return unpacked.reshape(self.token_count, PLACE_COUNT * class_count)
