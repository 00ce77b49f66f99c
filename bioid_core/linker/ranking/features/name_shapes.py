"""What a name says of itself, above all for "no ID": one row."""

import math
import re

from numpy.typing import ArrayLike

from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.memory import ELSEWHERE, NO_ID
from bioid_core.linker.names.spellings import prefix
from bioid_core.linker.names.tags import REPORTER, TAG
from bioid_core.linker.ranking.features.part import Part

_SHAPES = [
    re.compile(shape)
    for shape in (
        r"[a-z]{3}[A-Z]",  # A bacterial gene, and its protein.
        r"[A-Z][a-z]{2}[A-Z]",
        r"[A-Z][a-z]{2}[0-9]{1,3}",  # Yeasts.
        r"[a-z]{2,6}[0-9]+[a-z]?",  # Zebrafish, and mutants of yeasts and plants.
        r"(?i:nsp|orf|ul|us|vp|ns|gp)[ ‐-]?[0-9]+[A-Za-z]?",  # Viruses.
        r"(?i:mir|let)[‐-]?[0-9].*",
        r"[A-Za-z]",
    )
]


def _name(evidence: NameEvidence) -> ArrayLike:
    name, folded = evidence.name, evidence.folded
    votes, related = evidence.votes.keys, evidence.related.keys
    total, letters = sum(votes.values()), re.sub("[^A-Za-z]", "", name)
    return [
        math.log1p(total) / 2,
        math.log1p(sum(evidence.votes.families.values())) / 2,
        math.log1p(votes.get(NO_ID, 0)) / 2,
        votes.get(NO_ID, 0) / (total + 0.5),
        votes.get(ELSEWHERE, 0) / (total + 0.5),
        related.get(NO_ID, 0) / (sum(related.values()) + 0.5),
        bool(TAG.fullmatch(folded)),
        bool(REPORTER.search(folded)),
        letters.isupper(),
        letters.islower(),
        letters.istitle(),
        any(character.isdigit() for character in name),
        bool(re.fullmatch(r"[A-Za-z]{3,4}[‐-][0-9]+", name)),
        bool(re.search(r"[0-9]p$", name)),
        " " in name,
        math.log1p(len(folded)) - 1.5,
        math.log1p(sum("exact" in found.routes for found in evidence.retrieved)) / 2,
        not evidence.retrieved,
    ]


def _shapes(evidence: NameEvidence) -> ArrayLike:
    """Each field's way of writing its genes."""
    return [
        *(bool(shape.fullmatch(evidence.name)) for shape in _SHAPES),
        bool(prefix(evidence.name)),
        any("member" in found.routes for found in evidence.retrieved),
        any(found.is_symbol for found in evidence.retrieved),
    ]


PARTS = {"name": Part(18, _name), "name shapes": Part(len(_SHAPES) + 3, _shapes)}
