"""Puts side by side what curators said: where they disagree, and where an admin has ruled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bioid_app.access.users import User
from bioid_app.articles.resolving import is_complete, resolve
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption
from db.queries.decisions import log
from db.queries.decisions.rulings import ruled_spans
from db.queries.papers import articles
from db.queries.team import assignments
from db.queries.team.projects import curators
from db.records import ADJUDICATION, GENES, GONE, Decision, Place, States
from db.store import Store


@dataclass(frozen=True, slots=True)
class Side:
    curator: str
    genes: tuple[Decision, ...]
    """What they marked there; nothing means that they see no gene."""
    rejections: tuple[Decision, ...]
    """Without either, they only left it unmarked in a complete caption."""

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return self.genes + self.rejections


@dataclass(frozen=True, slots=True)
class Dispute:
    """Spans in question that overlap each other."""

    caption: Caption
    spans: tuple[Decision, ...]
    sides: tuple[Side, ...]
    ruling: Side | None = None
    """In the name of the admin who ruled last."""

    @property
    def place(self) -> Place:
        first = self.spans[0].place
        return first._replace(end=max(each.place.end for each in self.spans))

    @property
    def text(self) -> str:
        return self.caption.text[self.place.start : self.place.end]

    @property
    def agreed_span(self) -> Decision | None:
        """The span to give another entry, where its ends are not in question."""
        spans = (self.ruling and self.ruling.genes) or self.spans
        return spans[0] if len(spans) == 1 else None


@dataclass(frozen=True, slots=True)
class Docket:
    article_id: int
    groups: list[list[Dispute]]
    """In each, the same curators say the same things of the same words."""
    hidden: int
    """All of them, while the user has still to read the article blind."""
    seen: int
    """The adjudication's latest action."""


def docket(
    store: Store, user: User, article_id: int, *, grouped: bool = True, ruled: bool = False
) -> Docket:
    """The article's open disputes, or with `ruled` its rulings."""
    user.require_admin("adjudicate")
    with store.reading() as db:
        if (article := articles.read_article(db, article_id, body=False)) is None:
            raise InputError("The article has been deleted.")
        layers, seen = log.read_layers(db, article_id), log.stacks(db, article_id, ADJUDICATION)
        reads_blind = assignments.is_blind_to(db, article_id, user.id)
        by_name = {name: layers[at] for name, at in curators(db).items() if at in layers}
    resolved = resolve(layers)
    genes = {p: d for own in by_name.values() for p, d in own.items() if d.outcome in GENES}
    rulings = {place: layers[ADJUDICATION][place] for place in resolved.adjudicated if ruled}
    overruled = {place for place in genes if any(map(place.overlaps, rulings))}
    groups: dict[object, list[Dispute]] = {}
    hidden = 0
    for places in _overlapping(sorted({*rulings, *overruled}) if ruled else resolved.disputed):
        if reads_blind:
            hidden += 1
            continue
        spans = tuple(genes.get(place) or rulings[place] for place in places)
        passage = spans[0].passage
        dispute = Dispute(
            Caption(id=passage.where, article=article.key, text=passage.text)
            if passage
            else article.captions[places[0].caption_id],
            spans,
            tuple(filter(None, (_side(*each, places) for each in by_name.items()))),
            _ruling({place: rulings[place] for place in places if place in rulings}),
        )
        groups.setdefault(_likeness(dispute) if grouped else dispute.place, []).append(dispute)
    return Docket(article_id, list(groups.values()), hidden, seen.latest)


def rulings(
    store: Store, user: User, project_id: int, find: str = "", *, grouped: bool = True
) -> Iterator[tuple[Docket, list[Dispute]]]:
    """The project's, read an article at a time. `find` is part of a span or an article's name."""
    user.require_admin("adjudicate")
    find = find.strip().casefold()
    with store.reading() as db:
        spans = ruled_spans(db, project_id)
    wanted = {s.article_id: s.article for s in spans if find in f"{s.article}\n{s.text}".casefold()}
    for article_id, key in wanted.items():
        shown = docket(store, user, article_id, grouped=grouped, ruled=True)
        for group in shown.groups:
            if find in f"{key}\n{group[0].text}".casefold():
                yield shown, group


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
    side = Side(
        curator,
        tuple(each for each in said if each.outcome in GENES),
        tuple(each for each in said if each.outcome in GONE),
    )
    return side if side.decisions or is_complete(places[0].caption_id, states) else None


def _ruling(states: States) -> Side | None:
    last = max(states.values(), key=lambda decision: decision.id, default=None)
    return _side(last.curator, states, list(states)) if last else None


def _likeness(dispute: Dispute) -> object:
    """All that a card shows, so that a click on it settles nothing that it hides."""

    def said(decision: Decision) -> object:
        answer = decision.outcome, decision.identifiers, decision.family, decision.reason
        role = decision.role if decision.role_confirmed else ""
        start = decision.place.start - dispute.place.start
        return start, decision.text, decision.kind, answer, role, decision.variant, decision.note

    return dispute.text, tuple(
        (side.curator, tuple(said(d) for d in side.decisions if d.outcome in GENES or d.note))
        for side in (*dispute.sides, dispute.ruling)
        if side
    )
