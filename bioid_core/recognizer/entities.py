"""Identifiers for the cell lines, cell types and organisms that the recognizer finds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.folding import fold

FOUND_TYPES = ("organism", "cell")

EntityNames = dict[str, dict[str, str]]
"""For each type, the identifier of each folded name."""

_CELLS = re.compile(r" cells?$")


def remember_entities(captions: Iterable[Caption]) -> EntityNames:
    """Each name gets the identifier that most articles gave it."""
    uses = {
        (entity.type, fold(c.text[entity.start : entity.end]), entity.identifiers[0], c.article)
        for c in captions
        for entity in c.other_entities
        if entity.type in FOUND_TYPES and entity.identifiers
    }
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for kind, name, identifier, _ in sorted(uses):
        votes[kind, name][identifier] += 1
    names: EntityNames = {kind: {} for kind in FOUND_TYPES}
    for (kind, name), counts in votes.items():
        if name:
            names[kind][name] = counts.most_common(1)[0][0]
    return names


def entity_label(kind: str, name: str, remembered: EntityNames, kb: KnowledgeBase) -> str:
    """As `Entity.label`. What curators meant by a name comes before the knowledge base."""
    known, folded = remembered.get(kind, {}), fold(name)
    spellings = folded, folded.removesuffix("s"), f"{folded}s"
    if label := next((known[each] for each in spellings if each in known), ""):
        return label
    if kind == "organism" and (tax_id := kb.taxon(name)):
        return f"NCBI taxon:{tax_id}"
    if kind == "cell" and (lines := kb.cell_line(_CELLS.sub("", name))):
        return lines[0]
    return f"{kind}:{name}"


def apart_from(
    genes: Sequence[FoundSpan | Annotation], entities: Iterable[Entity]
) -> tuple[Entity, ...]:
    return tuple(e for e in entities if all(e.end <= g.start or g.end <= e.start for g in genes))
