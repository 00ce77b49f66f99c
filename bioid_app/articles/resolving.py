"""One result for an article from its curators' layers and the adjudication."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from db.records import ADJUDICATION, GENES, UNSETTLED, Decision, Place, States


@dataclass
class Resolved:
    decisions: States = field(default_factory=dict)
    """The spans that are settled: linked, without an ID, or rejected."""
    complete: set[int] = field(default_factory=set)
    """Captions in which whatever is not a settled gene is no gene."""
    disputed: list[Place] = field(default_factory=list)
    """Spans on which curators disagree, and which no adjudication covers."""
    adjudicated: set[Place] = field(default_factory=set)
    organisms: tuple[int, ...] = ()


def resolve(layers: Mapping[int, States]) -> Resolved:
    """The adjudication stands; elsewhere, what no curator contradicts."""
    resolved = Resolved()
    captions: dict[int, dict[int, States]] = defaultdict(lambda: defaultdict(dict))
    for layer, states in sorted(layers.items(), reverse=True):
        for place, decision in states.items():
            captions[place.caption_id][layer][place] = decision
            if place == Place():
                resolved.organisms = tuple(pick.tax_id for pick in decision.picks)
    for caption_id, by_layer in captions.items():
        if caption_id:
            _resolve_caption(caption_id, by_layer, resolved)
    resolved.disputed.sort()
    return resolved


def same_answer(one: Decision, other: Decision) -> bool:
    """A gene's GeneID and its protein's accession are the same entry, so they agree."""
    return answer(one) == answer(other)


def answer(decision: Decision) -> str:
    """The entries that it names, or else its outcome."""
    if decision.outcome != "linked":
        return decision.outcome
    return "|".join(sorted({pick.key or pick.identifier for pick in decision.picks}))


def _resolve_caption(caption_id: int, by_layer: dict[int, States], resolved: Resolved) -> None:
    final = by_layer.pop(ADJUDICATION, {})
    ruled = {p: d for p, d in final.items() if d.outcome in (*GENES, "rejected", "replaced")}
    resolved.decisions |= {p: d for p, d in ruled.items() if d.outcome != "replaced"}
    resolved.adjudicated |= ruled.keys()
    whole = {
        layer: is_complete(caption_id, states)
        for layer, states in {**by_layer, ADJUDICATION: final}.items()
    }
    settled = True
    for place in sorted(
        {place for states in by_layer.values() for place in states if place.is_span}
    ):
        if place in ruled or any(
            place.overlaps(p) and d.outcome in GENES for p, d in ruled.items()
        ):
            continue
        said = [states[place] for states in by_layer.values() if place in states]
        genes = [decision for decision in said if decision.outcome in GENES]
        if not genes:
            settled &= not any(decision.outcome in UNSETTLED for decision in said)
            if rejections := [decision for decision in said if decision.outcome == "rejected"]:
                resolved.decisions[place] = rejections[0]
        elif any(_contradicts(s, whole[layer], genes[0]) for layer, s in by_layer.items()):
            resolved.disputed.append(place)
            settled = False
        else:
            resolved.decisions[place] = min(genes, key=lambda decision: decision.how != "direct")
    if settled and any(whole.values()):
        resolved.complete.add(caption_id)


def is_complete(caption_id: int, states: States) -> bool:
    return Place(caption_id) in states and states[Place(caption_id)].outcome == "complete"


def _contradicts(states: States, whole: bool, gene: Decision) -> bool:
    if own := states.get(gene.place):
        return own.outcome not in UNSETTLED and not same_answer(own, gene)
    return whole or any(p.overlaps(gene.place) and d.outcome in GENES for p, d in states.items())
