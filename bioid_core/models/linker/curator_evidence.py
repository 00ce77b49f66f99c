"""Applies what curators said to the network's probabilities.

The network has learned how far stated organisms and choices predict the answer. These rules add
what a curator is promised whatever it learned.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.entry import Entry
from bioid_core.models.evidence import Lesson
from bioid_core.models.linker.organism_evidence import OrganismEvidence

Array = NDArray[np.float64]

# The model's opinion weighs as much as this many articles' decisions.
_MODEL_VOTES = 0.8
# More would override the human transgenes in mouse papers, and lowers top-1 on dev.
_FAVOURED_ODDS = 3.0


def favour_organisms(
    chances: Array, entries: Sequence[Entry], about: OrganismEvidence, named_beside: Array
) -> Array:
    """Move probability to the stated organisms, or to the one chosen twice and mostly.

    `chances` is mentions × entries and then "no ID", whose share stays. A mention with an
    organism's name just before it (`human p62`) is left alone.
    """
    favoured = set(about.told)
    if not favoured:
        total = about.chosen.total()
        favoured = {o for o, n in about.chosen.items() if n >= 2 and 4 * n >= 3 * total}
    if not favoured or not entries:
        return chances
    factors = np.array([_FAVOURED_ODDS if entry.tax_id in favoured else 1.0 for entry in entries])
    moved = chances[:, :-1] * np.where(named_beside[:, None] > 0, 1.0, factors)
    moved *= (1 - chances[:, -1:]) / np.maximum(moved.sum(1, keepdims=True), 1e-300)
    return np.hstack([moved, chances[:, -1:]])


def apply_lesson(chances: Array, entries: Sequence[Entry], lesson: Lesson, fit: Array) -> Array:
    """Mix in other articles' decisions. A vote goes to the gene, in this article's organism.

    `fit` says how well each entry's organism suits the article.
    """
    votes = np.zeros(len(entries) + 1)
    votes[-1] = lesson.no_id
    for chosen, weight in lesson.entries:
        same = np.array([entry.family == chosen.family for entry in entries], dtype=float)
        # Within the chosen organism, the very entry; elsewhere, its orthologs.
        same *= [entry.tax_id != chosen.tax_id or entry == chosen for entry in entries]
        suited = same * fit
        if suited.any():
            votes[:-1] += weight * suited / suited.sum() * min(1.0, suited.sum() / fit.max())
    return (_MODEL_VOTES * chances + votes) / (_MODEL_VOTES + votes.sum())
