"""What the rest of the article says for each entry of each name: all entries × columns."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bioid_core.kb.entry import Entry
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.organisms.evidence import OrganismEvidence
from bioid_core.linker.ranking.features.part import Part
from bioid_core.text.folding import squeeze

_LETTERS = re.compile("[A-Za-z]{3,}")


class Candidates(NamedTuple):
    names: Sequence[NameEvidence]
    name_of: NDArray[np.int64]
    organism_of: NDArray[np.int64]
    """These two have a value for each entry."""
    about: OrganismEvidence


def _coverage(candidates: Candidates) -> ArrayLike:
    """How many of the other names the organism has too, and whether the full name's words occur."""
    names, name_of, organism_of, about = candidates
    matched = [
        ("exact" in found.routes, bool(found.match and squeeze(found.match.name) == written))
        for each in names
        for written in [squeeze(each.name)]
        for found in each.retrieved
    ]
    coverage = np.zeros((len(names), organism_of.max() + 1, 2))
    np.maximum.at(coverage, (name_of, organism_of), np.array(matched, dtype=float))
    others = (coverage.sum(0) - coverage) / len(names)
    described = [_described(found.entry, about.bag) for each in names for found in each.retrieved]
    return np.hstack(
        [
            others[name_of, organism_of],
            (others - others.max(1, keepdims=True))[name_of, organism_of, :1],
            np.array(described)[:, None],
        ]
    )


def _article_names(candidates: Candidates) -> ArrayLike:
    """Whether the article also calls the entry by its symbol, and how it writes its other names."""
    words, rows = candidates.about.vocabulary, []
    for each in candidates.names:
        for found in each.retrieved:
            symbol = found.entry.symbol
            other = len(symbol) > 2 and symbol != each.name
            folded = other and not found.is_symbol and symbol.lower() in words
            rows.append((folded, other and symbol in words))
    stems = [next(iter(_LETTERS.findall(each.name)), "") for each in candidates.names]
    styles = np.array([(stem.isupper(), stem.istitle(), stem.islower()) for stem in stems], float)
    return np.hstack([rows, ((styles.sum(0) - styles) / len(stems))[candidates.name_of]])


def _described(entry: Entry, bag: set[str]) -> float:
    words = _long_words(entry.name)
    return len(words & bag) / len(words) if words else 0.0


@lru_cache(maxsize=15_000)
def _long_words(name: str) -> frozenset[str]:
    return frozenset(re.findall("[a-z]{5,}", name.lower())) - {"protein", "family", "member"}


PARTS = {"coverage": Part(4, _coverage), "article names": Part(5, _article_names)}
