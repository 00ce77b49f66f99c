"""One result for an article from its curators' layers and the adjudication."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bioid_app.articles.resources import current_knowledge_base
from bioid_core.kb.lookup.base import KnowledgeBase
from db.records import ADJUDICATION, GENES, GONE, UNSETTLED, Decision, LinkedId, Place, States


@dataclass
class Resolved:
    decisions: States = field(default_factory=dict)
    """The spans that are settled: linked, without an ID, or rejected."""
    complete: set[int] = field(default_factory=set)
    """Captions in which whatever is not a settled gene is no gene."""
    disputed: list[Place] = field(default_factory=list)
    """Spans on which curators disagree, and which no adjudication covers."""
    adjudicated: set[Place] = field(default_factory=set)
    resized: set[Place] = field(default_factory=set)
    """Spans that a curator replaced by others."""
    unlinked: States = field(default_factory=dict)
    """Spans that a curator has touched and not settled: resized, added, skipped or flagged."""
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
            elif decision.outcome == "replaced":
                resolved.resized.add(place)
            elif decision.outcome in UNSETTLED:
                resolved.unlinked[place] = decision
    for caption_id, by_layer in captions.items():
        if caption_id:
            _resolve_caption(caption_id, by_layer, resolved)
    resolved.disputed.sort()
    return resolved


def rulings_on(own: States, rulings: States) -> States:
    """Those that bear on what a curator has said. The others would tell a blind reader too much."""
    said = defaultdict(list)
    for place, decision in own.items():
        if decision.outcome in (*GENES, "rejected"):
            said[place.caption_id].append(place)
    return {
        place: ruling
        for place, ruling in rulings.items()
        if ruling.outcome in (*GENES, *GONE)
        and (is_complete(place.caption_id, own) or any(map(place.overlaps, said[place.caption_id])))
    }


def with_rulings(own: States, rulings: States) -> States:
    """A curator's states, with what an admin ruled in the place of what was overruled."""
    ruled = rulings_on(own, rulings)
    genes = [place for place, ruling in ruled.items() if ruling.outcome in GENES]
    resized = {
        place: replace(decision, outcome="replaced", picks=())
        for place, decision in own.items()
        if place.is_span and any(map(place.overlaps, genes))
    }
    return own | resized | ruled


def same_answer(one: Decision, other: Decision) -> bool:
    """A gene agrees with its protein, and a retired identifier with what replaced it."""
    if answer(one) == answer(other):
        return True
    if one.outcome != other.outcome:
        return False
    kb = current_knowledge_base()
    return answer(one, kb) == answer(other, kb)


def answer(decision: Decision, kb: KnowledgeBase | None = None) -> str:
    """The entries that it names, or else its outcome: as they were then, or as `kb` has them."""
    if decision.outcome != "linked":
        return decision.outcome
    if decision.family:  # Its members may differ between knowledge bases.
        return "|".join([decision.family, *sorted({str(pick.tax_id) for pick in decision.picks})])
    keys = {_present_key(kb, p) if kb else p.key or p.identifier for p in decision.picks}
    return "|".join(sorted(keys))


def _present_key(kb: KnowledgeBase, pick: LinkedId) -> str:
    """An identifier that was split, or that several genes share, says no more than it did."""
    for identifier in filter(None, (pick.key, pick.identifier)):
        keys = {entry.key for entry in kb.identified(identifier)}
        if identifier in keys:
            return identifier
        if len(keys) == 1:
            return keys.pop()
        if len(successors := kb.successors(identifier)) == 1 and not keys:
            return successors[0]
    return pick.key or pick.identifier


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
            resolved.decisions[place] = _agreed(genes)
    if settled and any(whole.values()):
        resolved.complete.add(caption_id)


def _agreed(genes: list[Decision]) -> Decision:
    """One decision for several that agree. Roles may differ, and then none is confirmed."""
    latest = max(genes, key=lambda decision: decision.id)
    # The latest has today's identifier where the knowledge base changed in between.
    current = (decision for decision in genes if answer(decision) == answer(latest))
    best = min(current, key=lambda decision: (decision.how == "bulk", decision.how != "direct"))
    for other in genes:  # What only one of them has stated holds for both.
        best = replace(best, variant=best.variant or other.variant, use=best.use or other.use)
    roles = {decision.role for decision in genes if decision.role_confirmed}
    if len(roles) == 1:
        return replace(best, role=roles.pop(), role_confirmed=True)
    return replace(best, role_confirmed=False) if roles else best


def is_complete(caption_id: int, states: States) -> bool:
    return Place(caption_id) in states and states[Place(caption_id)].outcome == "complete"


def is_unblinded(caption_id: int, layers: Mapping[int, States]) -> bool:
    """Until both have read a caption, a model would carry one reader's answers to the other."""
    done = {layer for layer, states in layers.items() if is_complete(caption_id, states)}
    return len(done) > 1 or ADJUDICATION in done


def _contradicts(states: States, whole: bool, gene: Decision) -> bool:
    if own := states.get(gene.place):
        return own.outcome not in UNSETTLED and not same_answer(own, gene)
    return whole or any(p.overlaps(gene.place) and d.outcome in GENES for p, d in states.items())
