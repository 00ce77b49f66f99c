"""Knowledge features: where a text's token sequences are names in the knowledge base."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.lexicon import CLASS_COUNT, Lexicon, name_hash
from bioid_core.text.folding import squeeze
from bioid_core.text.tokens import Token

# Three ways to match (folded, with letter case, as whole words), in four places (B, I, E, S).
FLAG_COUNT = 3 * 4 * CLASS_COUNT

_LONGEST_NAME = 8
_INSIDE_NAMES = set("-‐‑‒–−_/.'′")


@lru_cache(maxsize=50_000)
def _describe(text: str) -> tuple[int, int, int, int]:
    """Folded hash, cased hash, the factor for both, and the length."""
    squeezed = squeeze(text)
    cased, factor = name_hash(squeezed)
    return name_hash(squeezed.lower())[0], cased, factor, len(squeezed)


class NameMatches:
    """Every match in some captions, found a length at a time for all their tokens together."""

    def __init__(self, captions: Sequence[Sequence[Token]], lexicons: Mapping[str, Lexicon]):
        self._lexicons = lexicons
        places, described, joins, glued = [], [], [], []
        self._count = 0
        for tokens in captions:
            may_join, end = False, -1
            for place, token in enumerate(tokens, self._count):
                description = _describe(token.text)
                if description[3]:
                    places.append(place)
                    described.append(description)
                    joins.append(may_join)
                    glued.append(token.start == end)
                    may_join, end = True, token.end
                elif token.text not in _INSIDE_NAMES or token.start != end:
                    may_join = False
            self._count += len(tokens)
        self._places = np.array(places, dtype=np.int64)
        self._described = np.array(described, dtype=np.uint64).reshape(-1, 4)
        self._joins = np.array([*joins, False])
        self._glued = np.array([*glued, False])

    def flags(self) -> NDArray[np.uint8]:
        """Tokens × FLAG_COUNT."""
        bits = np.zeros((self._count, 3, 4), dtype=np.uint8)
        for firsts, lasts, classes in self._matches():
            if (firsts == lasts).all():
                bits[firsts, :, 3] |= classes
                continue
            bits[firsts, :, 0] |= classes
            bits[lasts, :, 2] |= classes
            for step in range(1, int((lasts - firsts).max())):
                inside = firsts + step < lasts
                bits[firsts[inside] + step, :, 1] |= classes[inside]
        unpacked = np.unpackbits(bits[..., None], 3, CLASS_COUNT, "little")
        return unpacked.reshape(self._count, FLAG_COUNT)

    def longest(self) -> NDArray[np.int64]:
        """0, 1 and 2 for outside, beginning and inside the longest matches, left to right."""
        ends: dict[int, int] = {}
        for firsts, lasts, _ in self._matches():
            ends.update(zip(firsts.tolist(), lasts.tolist(), strict=True))
        tags = np.zeros(self._count, dtype=np.int64)
        for first, last in sorted(ends.items()):
            if not tags[first]:
                tags[first], tags[first + 1 : last + 1] = 1, 2
        return tags

    def _matches(self) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint8]]]:
        """First tokens, last tokens and classes of the matches of each length, shortest first."""
        firsts = np.arange(len(self._places))
        hashes = np.zeros((len(firsts), 2), dtype=np.uint64)
        lengths = np.zeros(len(firsts), dtype=np.uint64)
        for more in range(_LONGEST_NAME):
            lasts = firsts + more
            described = self._described[lasts]
            hashes = hashes * described[:, 2:3] + described[:, :2]
            lengths = lengths + described[:, 3]
            folded = self._lexicons["folded"].look_up(hashes[:, 0])
            found = np.flatnonzero((folded > 0) & (lengths > 1))
            cased = self._lexicons["cased"].look_up(hashes[found, 1])
            whole = ~self._glued[firsts[found]] & ~self._glued[lasts[found] + 1]
            classes = np.stack([folded[found], cased, folded[found] * whole], 1)
            yield self._places[firsts[found]], self._places[lasts[found]], classes
            longer = self._joins[lasts + 1]
            firsts, hashes, lengths = firsts[longer], hashes[longer], lengths[longer]
