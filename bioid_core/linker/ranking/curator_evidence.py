"""Applies what curators and authors said to the network's probabilities.

The network has learned how far stated organisms and choices predict the answer. These rules add
what a curator is promised whatever it learned. `chances` is mentions × entries and then "no ID".
"""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import Organisms
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.evidence import Precedent
from bioid_core.text.folding import fold, squeeze

Array = NDArray[np.float64]

# The model's opinion weighs as much as this many articles' decisions.
_MODEL_VOTES = 0.8
_LAB_VOTES = 8.0
_FAVOURED_ODDS = 3.0
_NAMED_ODDS = 30.0
# Some is left behind, so that the other organisms' genes keep their order among the five.
_MOVED_SHARE = 0.97
_GUESTS = ("virus", "phage", "bacterium", "archaeon")


def follow_organisms(
    chances: Array,
    name: str,
    retrieved: Sequence[Retrieved],
    stated: Collection[int],
    known: Organisms,
) -> Array:
    """Move each gene's probability to the same gene in the stated organisms, where they have it."""
    inside = np.array([found.entry.tax_id in stated for found in retrieved])
    if not inside.any():
        return chances
    literal = (
        np.array([found.is_symbol or _is_spelled(found, name) for found in retrieved]) & inside
    )
    is_guest = [(o := known.get(found.entry.tax_id)) and o.group in _GUESTS for found in retrieved]
    moved = chances.copy()
    for at in np.flatnonzero(~inside).tolist():
        # HIV's Tat is not human TAT, though a fly's Rab5 is a human's whatever the tables say.
        comparable = np.array([guest == is_guest[at] for guest in is_guest])
        same = np.array([_is_same_gene(retrieved[at].entry, found.entry) for found in retrieved])
        same &= inside & comparable
        targets = np.flatnonzero(same if same.any() else literal & comparable)
        if len(targets):
            shares = chances[:, targets] + 1e-12
            amount = _MOVED_SHARE * chances[:, at, None]
            moved[:, targets] += amount * shares / shares.sum(1, keepdims=True)
            moved[:, at] -= amount[:, 0]
    return moved


def _is_spelled(found: Retrieved, name: str) -> bool:
    return "exact" in found.routes and squeeze(found.routes["exact"].name) == squeeze(name)


def _is_same_gene(one: Entry, other: Entry) -> bool:
    return not set(one.families).isdisjoint(other.families) or fold(one.symbol) == fold(
        other.symbol
    )


def favour_chosen(chances: Array, entries: Sequence[Entry], chosen: dict[int, int]) -> Array:
    """Lean to the organism that the curator chose twice and mostly in this article."""
    total = sum(chosen.values())
    favoured = {tax_id for tax_id, n in chosen.items() if n >= 2 and 4 * n >= 3 * total}
    return _favour(chances, [entry.tax_id in favoured for entry in entries], _FAVOURED_ODDS)


def favour_named(chances: Array, entries: Sequence[Entry], identifiers: set[str]) -> Array:
    """Lean to the entries whose accession or other identifier the paper gives."""
    return _favour(chances, [is_named(entry, identifiers) for entry in entries], _NAMED_ODDS)


def is_named(entry: Entry, identifiers: set[str]) -> bool:
    own = (*entry.identifiers, *entry.cross_references)
    return any(each in identifiers or each.partition(":")[2] in identifiers for each in own)


def _favour(chances: Array, favoured: Sequence[bool], odds: float) -> Array:
    """The share of "no ID" stays."""
    if not any(favoured):
        return chances
    moved = chances[:, :-1] * np.where(favoured, odds, 1.0)
    moved *= (1 - chances[:, -1:]) / np.maximum(moved.sum(1, keepdims=True), 1e-300)
    return np.hstack([moved, chances[:, -1:]])


def apply_lab(chances: Array, entries: Sequence[Entry], own: Sequence[Entry], fit: Array) -> Array:
    """The lab's own name means the lab's gene, in whichever of its organisms suits best."""
    families = {entry.family for entry in own}
    suited = np.array([entry.family in families for entry in entries]) * fit
    if not suited.any():
        return chances
    return _mixed(chances, np.r_[_LAB_VOTES * suited / suited.sum(), 0])


def apply_precedent(
    chances: Array, entries: Sequence[Entry], precedent: Precedent, fit: Array
) -> Array:
    """Mix in other articles' decisions. A vote goes to the gene, in this article's organism.

    `fit` says how well each entry's organism suits the article.
    """
    votes = np.zeros(len(entries) + 1)
    votes[-1] = precedent.no_id
    for chosen, weight in precedent.entries:
        same = np.array([entry.family == chosen.family for entry in entries], dtype=float)
        # Within the chosen organism, the very entry; elsewhere, its orthologs.
        same *= [entry.tax_id != chosen.tax_id or entry == chosen for entry in entries]
        suited = same * fit
        if suited.any():
            votes[:-1] += weight * suited / suited.sum() * min(1.0, suited.sum() / fit.max())
    return _mixed(chances, votes)


def _mixed(chances: Array, votes: Array) -> Array:
    return (_MODEL_VOTES * chances + votes) / (_MODEL_VOTES + votes.sum())
