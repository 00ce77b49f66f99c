"""Holds a desk's answers against the gold. Nothing here may reach the order of questions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bioid_app.suggesting.doubts.situation import Situation, Use
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.matching import pair_up, tally_links
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.text.captions import Annotation
from db.records import Place


@dataclass
class Marks:
    wrong: dict[Place, str] = field(default_factory=dict)
    """For each use or near miss that hides an error, which of `Chances` it is."""
    unmarked: int = 0
    """Gold mentions that nothing on the desk points to."""
    tallies: list[list[float]] = field(default_factory=list)
    """A row for each caption: right, predicted and expected links, then those of known IDs."""

    @property
    def errors(self) -> int:
        return len(self.wrong) + self.unmarked


def mark(
    situation: Situation,
    gold: Mapping[int, Sequence[Annotation]],
    classes: Classes,
    kb: KnowledgeBase,
) -> Marks:
    genes: dict[int, list[Use]] = defaultdict(list)
    others = defaultdict(list)
    for use in situation.uses:
        if use.outcome == "rejected":
            others[use.place.caption_id].append(use.place)
        else:
            genes[use.place.caption_id].append(use)
    for each in situation.near_misses:
        others[each.place.caption_id].append(each.place)
    marks = Marks()
    for at, wanted in gold.items():
        uses = genes[at]
        pairs = pair_up(wanted, [use.place for use in uses])
        sides = (
            [classes.of(each.identifiers) for each in wanted],
            [classes.of(pick.identifier for pick in use.picks) for use in uses],
        )
        marks.tallies.append(
            [*tally_links(pairs, *sides), *tally_links(pairs, *sides, only_known=True)]
        )
        paired = set(pairs.values())
        marks.wrong |= {use.place: "span" for to, use in enumerate(uses) if to not in paired}
        for of, to in pairs.items():
            if not sides[0][of] & sides[1][to] and (sides[0][of] or sides[1][to]):
                marks.wrong[uses[to].place] = _kind(uses[to], wanted[of], kb)
        missed = [each for of, each in enumerate(wanted) if of not in pairs]
        pointed = pair_up(missed, others[at])
        marks.wrong |= {others[at][to]: "span" for to in pointed.values()}
        marks.unmarked += len(missed) - len(pointed)
    return marks


def organisms_of(gold: Annotation, kb: KnowledgeBase) -> list[int]:
    return [entry.tax_id for each in gold.identifiers for entry in kb.identified(each)]


def _kind(use: Use, gold: Annotation, kb: KnowledgeBase) -> str:
    if not gold.identifiers:
        return "no_id"
    organisms = organisms_of(gold, kb)
    return "organism" if use.picks and organisms and use.tax_id not in organisms else "gene"
