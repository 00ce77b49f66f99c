"""Puts an article's disagreements side by side, and records how an admin settles them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from bioid_app.access.users import User
from bioid_app.articles.resolving import is_complete, resolve
from bioid_app.review import events, recording
from bioid_core.kb.base import KnowledgeBase
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption
from bioid_core.text.identifiers import UNIPROT
from db import articles, assignments, log
from db.projects import curators
from db.records import ADJUDICATION, GENES, Decision, Place, States
from db.store import Store


@dataclass(frozen=True, slots=True)
class Side:
    curator: str
    genes: tuple[Decision, ...]
    """What they marked there; nothing means that they see no gene."""
    rejected: bool
    """Whether they said so, or only left it unmarked in a complete caption."""


@dataclass(frozen=True, slots=True)
class Dispute:
    """Disputed spans that overlap each other."""

    caption: Caption
    spans: tuple[Decision, ...]
    sides: tuple[Side, ...]

    @property
    def place(self) -> Place:
        first = self.spans[0].place
        return first._replace(end=max(each.place.end for each in self.spans))

    @property
    def text(self) -> str:
        return self.caption.text[self.place.start : self.place.end]


@dataclass(frozen=True, slots=True)
class Docket:
    article_id: int
    groups: list[list[Dispute]]
    """In each, the same curators say the same things of the same words."""
    hidden: int
    """Disputes in captions that the user has yet to complete as a blind reader."""
    seen: int
    """The adjudication's latest action."""


def docket(store: Store, user: User, article_id: int, *, grouped: bool = True) -> Docket:
    user.require_admin("adjudicate")
    with store.reading() as db:
        if (article := articles.read_article(db, article_id)) is None:
            raise InputError("The article has been deleted.")
        layers, seen = log.read_layers(db, article_id), log.stacks(db, article_id, ADJUDICATION)
        reads_blind = article.blind and user.id in assignments.holders(db, article_id)
        by_name = {name: layers[at] for name, at in curators(db).items() if at in layers}
    groups: dict[object, list[Dispute]] = {}
    hidden = 0
    for places in _overlapping(resolve(layers).disputed):
        caption_id = places[0].caption_id
        if reads_blind and not is_complete(caption_id, layers.get(user.id, {})):
            hidden += 1
            continue
        sides = tuple(filter(None, (_side(*each, places) for each in by_name.items())))
        marked = {gene.place: gene for side in sides for gene in side.genes}
        dispute = Dispute(article.captions[caption_id], tuple(marked[p] for p in places), sides)
        groups.setdefault(_likeness(dispute) if grouped else dispute.place, []).append(dispute)
    return Docket(article_id, list(groups.values()), hidden, seen.latest)


def settle(
    store: Store,
    kb: KnowledgeBase,
    user: User,
    shown: Docket,
    group: Sequence[Dispute],
    curator: str | None,
) -> int:
    """Take this curator's side, or with None rule that there is no gene. Gives what `undo` takes.

    The curators' own decisions stay as they are, and so does their measured agreement.
    """
    kept = [[g for s in each.sides if s.curator == curator for g in s.genes] for each in group]
    # Alike disputes have the same shape, so the first one's verdicts apply to the others.
    rulings: list[dict[str, Any]] = [
        {"verdict": _verdict(first), "also": [_span(other) for other in others]}
        for first, *others in zip(*kept, strict=True)
    ]
    dropped = [
        _span(span)
        for dispute, genes in zip(group, kept, strict=True)
        for span in dispute.spans
        if not any(span.place.overlaps(gene.place) for gene in genes)
    ]
    if dropped:
        verdict = {"span": dropped[0], "outcome": "rejected"}
        rulings.append({"verdict": verdict, "also": dropped[1:]})
    decisions = [{"type": "decide", **ruling} for ruling in rulings]
    what = f"{tuple(group[0].place)} {curator}"
    return _record(store, kb, user, shown.article_id, shown.seen, what, decisions)


def relink(
    store: Store,
    kb: KnowledgeBase,
    user: User,
    shown: Docket,
    group: Sequence[Dispute],
    key: str | None,
) -> int:
    """Where the span is not in question: give it the entry `key`, or with None no ID."""
    if any(len(dispute.spans) > 1 for dispute in group):
        raise InputError("The curators marked different spans here. Choose one of those first.")
    first, *others = (_span(dispute.spans[0]) for dispute in group)
    outcome = {"outcome": "linked", "chosen": [{"key": key}]} if key else {"outcome": "no_id"}
    ruling = {"type": "decide", "verdict": {"span": first, **outcome}, "also": others}
    what = f"{tuple(first.place)} as {key}"
    return _record(store, kb, user, shown.article_id, shown.seen, what, [ruling])


def undo(store: Store, kb: KnowledgeBase, user: User, article_id: int, seen: int) -> None:
    """Take back the article's last ruling, unless another came after `seen`."""
    _record(store, kb, user, article_id, seen, "undo", [{"type": "undo"}])


def _record(
    store: Store,
    kb: KnowledgeBase,
    user: User,
    article_id: int,
    seen: int,
    what: str,
    steps: Sequence[dict[str, Any]],
) -> int:
    user.require_admin("adjudicate")
    common = {"article": article_id, "seen": seen, "adjudicating": True}
    sent = [
        events.EVENT.validate_python(step | common | {"number": number})
        for number, step in enumerate(steps, 1)
    ]
    # The same click on the same view has the same client, so a double click counts once.
    client = f"adjudication {article_id} {seen} {what}"
    if refusals := recording.record(store, kb, user, client, sent).refusals:
        raise InputError(" ".join(dict.fromkeys(refusals.values())))
    with store.reading() as db:
        return log.stacks(db, article_id, ADJUDICATION).latest


def _overlapping(places: Sequence[Place]) -> Iterator[list[Place]]:
    run: list[Place] = []
    for place in places:
        if run and not any(map(place.overlaps, run)):
            yield run
            run = []
        run.append(place)
    if run:
        yield run


def _side(curator: str, states: States, places: Sequence[Place]) -> Side | None:
    """None for a curator who has not come to these spans, or has set them aside."""
    said = [states[at] for at in sorted(at for at in states if any(map(at.overlaps, places)))]
    genes = tuple(each for each in said if each.outcome in GENES)
    rejected = any(each.outcome in ("rejected", "replaced") for each in said)
    if genes or rejected or is_complete(places[0].caption_id, states):
        return Side(curator, genes, rejected)
    return None


def _likeness(dispute: Dispute) -> object:
    start = dispute.place.start
    return dispute.text, tuple(
        (
            side.curator,
            tuple((g.place.start - start, g.text, g.kind, g.identifiers) for g in side.genes),
        )
        for side in dispute.sides
    )


def _span(decision: Decision) -> events.Span:
    caption, start, end = decision.place
    return events.Span(
        caption=caption,
        start=start,
        end=end,
        text=decision.text,
        kind=decision.kind,
        added=decision.added,
    )


def _verdict(decision: Decision) -> events.Verdict:
    chosen = [
        events.Chosen(
            key=pick.key or pick.identifier,
            accession=pick.identifier[len(UNIPROT) :] if UNIPROT in pick.identifier else "",
        )
        for pick in decision.picks
    ]
    reason = decision.reason if decision.reason in get_args(events.NoIdReason) else ""
    return events.Verdict.model_validate(
        {"span": _span(decision), "outcome": decision.outcome, "chosen": chosen, "reason": reason}
    )
