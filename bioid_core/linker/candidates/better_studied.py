"""Tells a symbol from the same word as a far better studied gene's alias.

The network goes by how a name matches and what it meant before. So COX2 is the mitochondrial gene
to it, also in a paper on inflammation, where it is PTGS2.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved

_TIMES_THE_PAPERS = 10
_MOVED_SHARE = 0.7
_STEM = 8


def better_sense(name: NameEvidence, leader: Retrieved, bag: set[str]) -> str | None:
    """The alias's ortholog group, if the article lacks all of the symbol's usual company."""
    entry = leader.entry
    # Only here are the counts of papers more than an estimate.
    if not leader.is_symbol or entry.tax_id not in (HUMAN, MOUSE):
        return None
    namesakes = (
        found.entry
        for found in name.retrieved
        if "exact" in found.routes and found.entry.tax_id == entry.tax_id
    )
    rival = max(namesakes, key=lambda each: each.papers)
    if rival.papers <= _TIMES_THE_PAPERS * max(1, entry.papers):
        return None
    topic = name.memory.topics.get(entry.family, "").split()
    company = {word[:_STEM] for word in topic if word not in name.folded}
    return rival.family if company and company.isdisjoint(word[:_STEM] for word in bag) else None


def move_sense(
    chances: NDArray[np.float64], retrieved: list[Retrieved], source: str, target: str
) -> NDArray[np.float64]:
    """From one ortholog group to another, within each organism."""
    targets = defaultdict(list)
    for at, found in enumerate(retrieved):
        if found.entry.family == target:
            targets[found.entry.tax_id].append(at)
    moved = chances.copy()
    for at, found in enumerate(retrieved):
        if found.entry.family == source and (places := targets[found.entry.tax_id]):
            moved[:, places[0]] += _MOVED_SHARE * chances[:, at]
            moved[:, at] *= 1 - _MOVED_SHARE
    return moved
