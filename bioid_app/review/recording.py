"""Turns events into decisions: exactly once, in order, and never over another tab's work."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from bioid_app.access.users import AccessError, User
from bioid_app.articles.resolving import is_complete
from bioid_app.review import events
from bioid_app.review.audits import AUDIT, under_audit
from bioid_app.review.events import Event, Span, Unreadable, Verdict
from bioid_app.review.passages import passages_of
from bioid_app.review.rulings import adjudicators_states
from bioid_app.suggesting.linked_ids import linked_id
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError
from bioid_core.text.article import Passage
from bioid_core.text.identifiers import UNIPROT, parse_identifier
from db.queries.decisions import log
from db.queries.papers import articles
from db.records import (
    ADJUDICATION,
    GENES,
    GONE,
    Author,
    Decision,
    How,
    LinkedId,
    Outcome,
    Place,
    States,
    Stretch,
    organisms_place,
)
from db.store import Store

TAXON = "NCBI taxon:"

# A curator should hear of a locked database soon; the desk keeps the events and tries again.
_WAIT_SECONDS = 3.0
_UNSEEN = ("applied", "bulk")


@dataclass
class Receipt:
    last_number: int
    """Every event up to this one is on disk, or refused for good."""
    refusals: dict[int, str] = field(default_factory=dict)


def record(
    store: Store,
    kb: KnowledgeBase,
    user: User,
    client: str,
    sent: Sequence[Event | Unreadable],
    *,
    wait: float = _WAIT_SECONDS,
) -> Receipt:
    """One transaction holds the decisions and the client's last number. May raise StoreError."""
    user.require_access()
    with store.writing(wait=wait) as db:
        receipt = Receipt(log.last_number(db, client, user.id))
        # Taking the articles' locks in one order keeps two writers from waiting on each other.
        there = {at for at in sorted({e.article for e in sent}) if articles.lock_article(db, at)}
        for event in sorted(sent, key=lambda event: event.number):
            if event.number <= receipt.last_number:
                continue
            receipt.last_number = event.number
            try:
                if isinstance(event, Unreadable):
                    raise InputError(event.cause)
                if event.article not in there:
                    raise InputError("Its article has been deleted.")
                _Recorder(db, kb, user, client, event).apply()
            except (InputError, AccessError) as error:
                receipt.refusals[event.number] = str(error)
        log.set_last_number(db, client, user.id, receipt.last_number)
    return receipt


def _kind(source: int) -> str:
    return "passage" if Place(source).in_passage else "caption"


class _Recorder:
    """Checks one event fully, and only then writes."""

    def __init__(
        self, db: Connection, kb: KnowledgeBase, user: User, client: str, event: Event
    ) -> None:
        if event.adjudicating:
            user.require_admin("adjudicate")
        self.db, self.kb, self.event = db, kb, event
        self.author = Author(
            article_id=event.article,
            curator_id=user.id,
            layer=ADJUDICATION if event.adjudicating else user.id,
            client=client,
            seconds=event.seconds,
            strategy=event.strategy,
        )
        self.elsewhere = log.changed_elsewhere(db, self.author, event.seen)
        self.passages: dict[int, Passage] = {}
        self.states: States = {}
        self._covered: dict[tuple[int, int], Decision] = {}

    def apply(self) -> None:
        match event := self.event:
            case events.Step():
                self._step(event)
                return
            case events.Decide():
                decisions = self._reopening(self._decide(event))
            case events.AcceptAll():
                self._read([verdict.span for verdict in event.verdicts])
                decisions = [
                    self._decision(verdict, verdict.span, "bulk")
                    for verdict in event.verdicts
                    if self._is_free(verdict.span.place, ["undecided"])
                ]
                decisions += self._complete(event, "complete", "bulk")
            case events.TakeBack():
                self._read(event.spans)
                decisions = self._reopening(self._undecided(event.spans, ["bulk"]))
                decisions += self._complete(event, "reopened")
            case events.Complete():
                decisions = self._complete(event, "complete" if event.done else "reopened")
            case events.SetOrganisms():
                self._refuse_if_changed(Place(), "The organism")
                label, tax_ids = self.kb.organisms.label, self._tax_ids(event.organisms)
                picks = tuple(LinkedId(f"{TAXON}{each}", label(each), each) for each in tax_ids)
                decisions = [Decision(place=Place(), outcome="organisms", picks=picks)]
            case events.SetLocalOrganisms():
                decisions = [self._local_organisms(event)]
            case events.SetRole():
                decisions = self._edit(
                    [events.Change(span=event.span, role=event.span.role or None)]
                )
            case events.Edit():
                decisions = self._edit(event.changes)
        # Even an action that changes nothing is logged, so that undo counts as the desk does.
        log.append(self.db, self.author, event.type, decisions)

    def _step(self, event: events.Step) -> None:
        if self.elsewhere:
            raise InputError(f"Another tab changed this article, so {event.type} was not done.")
        places = event.at and log.next_places(self.db, self.author, event.type)
        if places and event.at not in places:
            raise InputError(f"The step that it was to {event.type} is not the last one.")
        log.step(self.db, self.author, event.type)

    def _decide(self, event: events.Decide) -> list[Decision]:
        verdict, old = event.verdict, event.replaces
        span = verdict.span
        self._read([span, *event.also, *event.reopens, *([old] if old else [])])
        self._refuse_if_changed(span.place, f'"{span.text}"')
        held, is_resized = self.states.get((old or span).place), old and old.place != span.place
        if held and event.strategy == AUDIT:
            held = under_audit(held, is_resized=bool(is_resized))
        decisions = [self._decision(verdict, span, "direct", held)]
        if old and is_resized:
            self._refuse_if_changed(old.place, f'"{old.text}"')
            passage = self.passages.get(old.caption)
            gone = Decision(place=old.place, outcome="replaced", text=old.text, passage=passage)
            decisions.append(self._put(gone))
        if verdict.outcome != "rejected" and (other := self._in_the_way(span.place)):
            raise InputError(f'"{span.text}" overlaps "{other.text}". Resize or reject that first.')
        self._put(decisions[0])
        # An audit's answer stands alone, or it would mend what the audit has yet to count.
        for each in () if event.strategy == AUDIT else event.also:
            if event.listed:
                self._refuse_if_changed(each.place, f'A ticked "{each.text}"')
            takeable = [self._standing(each.place)] if event.listed else ["undecided", *_UNSEEN]
            if self._is_free(each.place, takeable):
                how: How = "listed" if event.listed else "applied"
                decisions.append(self._put(self._decision(verdict, each, how)))
        return decisions + self._undecided(event.reopens, _UNSEEN)

    def _undecided(self, spans: Iterable[Span], takeable: Collection[str]) -> list[Decision]:
        return [self._open(span) for span in spans if self._is_free(span.place, takeable)]

    def _open(self, span: Span) -> Decision:
        return self._decision(Verdict(span=span, outcome="open"), span, "direct")

    def _reopening(self, decisions: list[Decision]) -> list[Decision]:
        """No caption stays complete around a span that waits for its link."""
        waiting = {each.place.caption_id for each in decisions if each.outcome == "open"}
        reopened = (Place(at) for at in sorted(waiting) if is_complete(at, self.states))
        return decisions + [Decision(place=place, outcome="reopened") for place in reopened]

    def _complete(
        self,
        event: events.Complete | events.AcceptAll | events.TakeBack,
        outcome: Outcome,
        how: How = "direct",
    ) -> list[Decision]:
        """A complete caption hides what is undecided, so a lost decision would lose its gene."""
        self._load(self._texts(set(event.captions)), with_agreed=True)
        seen = () if isinstance(event, events.TakeBack) else event.decided
        if any(self._standing(Place(*each)) == "undecided" for each in seen):
            raise InputError("A mention that was shown as decided is not. Decide it first.")
        return [Decision(place=Place(at), outcome=outcome, how=how) for at in event.captions]

    def _edit(self, changes: Sequence[events.Change]) -> list[Decision]:
        """The answers stay as they are, and so does the way that each came about."""
        self._read([each.span for each in changes], with_agreed=True)
        decisions = []
        for change in changes:
            span = change.span
            self._refuse_if_changed(span.place, f'"{span.text}"')
            is_open = self._standing(span.place) == "undecided"
            held = self._open(span) if is_open else self.states[span.place]
            if held.kind != span.kind and isinstance(self.event, events.Edit):
                picks = (linked_id(self.kb, p.key, span.kind) if p.key else p for p in held.picks)
                held = replace(held, kind=span.kind, picks=tuple(picks))
            if change.role:
                held = replace(held, role=change.role, role_confirmed=True)
            variant = held.variant if change.variant is None else change.variant.strip()
            decisions.append(replace(held, use=change.use or held.use, variant=variant))
        return decisions

    def _local_organisms(self, event: events.SetLocalOrganisms) -> Decision:
        length = len(self._texts({event.caption})[event.caption])
        if not all(start < end <= length for start, end, _ in event.stretches):
            raise InputError("The panel is not inside its caption.")
        place = organisms_place(event.caption)
        self._refuse_if_changed(place, "The figure's organism")
        stretches = (Stretch(start, end, self._tax_ids(ids)) for start, end, ids in event.stretches)
        return Decision(place=place, outcome="organisms", stretches=tuple(stretches))

    def _tax_ids(self, sent: Sequence[int]) -> tuple[int, ...]:
        """An organism may be stated before its genes are fetched."""
        if 0 in sent:
            raise InputError("No organism has the taxonomy ID 0.")
        return tuple(dict.fromkeys(o.tax_id for o in map(self.kb.organisms.meant, sent) if o))

    def _standing(self, place: Place) -> str:
        held = self.states.get(place)
        return "undecided" if held is None or held.outcome == "open" else held.how

    def _is_free(self, place: Place, takeable: Collection[str]) -> bool:
        """Whether a decision that the curator did not make here directly may land here."""
        is_takeable = self._standing(place) in takeable
        return is_takeable and place not in self.elsewhere and not self._in_the_way(place)

    def _in_the_way(self, place: Place) -> Decision | None:
        """A file may have brought overlapping spans; only a new span must stand free."""
        if place in self.states and self.states[place].outcome not in GONE:
            return None
        others = filter(None, map(self._covered.get, place.characters()))
        return next((each for each in others if self.states[each.place].outcome not in GONE), None)

    def _put(self, decision: Decision) -> Decision:
        self.states[decision.place] = decision
        if decision.outcome not in GONE:
            self._covered |= dict.fromkeys(decision.place.characters(), decision)
        return decision

    def _refuse_if_changed(self, place: Place, what: str) -> None:
        if place in self.elsewhere:
            raise InputError(f"{what} was changed in another tab, and that change stands.")

    def _read(self, spans: Sequence[Span], *, with_agreed: bool = False) -> None:
        """Check the spans, and read what stands around them."""
        texts = self._texts({span.caption for span in spans})
        for span in spans:
            text = texts[span.caption]
            inside = span.start < span.end <= len(text)
            if not inside or text[span.start : span.end] != span.text or not span.text.strip():
                where = f'"{span.text}" from {span.start} to {span.end}'
                raise InputError(f"The {_kind(span.caption)} does not have {where}.")
        self._load(texts, {span.place for span in spans}, with_agreed=with_agreed)

    def _load(
        self, captions: Iterable[int], named: Collection[Place] = (), *, with_agreed: bool
    ) -> None:
        """An adjudicator also sees what the curators agree on, which is in no layer of theirs."""
        article_id, is_ruling = self.author.article_id, self.event.adjudicating
        if is_ruling and with_agreed:
            states = adjudicators_states(self.db, article_id)
        else:
            states = log.read_states(self.db, article_id, self.author.layer, captions=captions)
        for place, decision in states.items():
            # A ruling that was taken back is in nobody's way.
            if not is_ruling or decision.outcome != "open" or place in named:
                self._put(decision)

    def _texts(self, sources: set[int]) -> dict[int, str]:
        article_id = self.author.article_id
        texts = articles.caption_texts(self.db, article_id, sources)
        if min(sources, default=0) < 0 and (article := articles.read_article(self.db, article_id)):
            layers = log.read_layers(self.db, article_id).values()
            self.passages = passages_of(article.paper, (d for s in layers for d in s.values()))
            texts |= {at: self.passages[at].text for at in sources & self.passages.keys()}
        if missing := sources - texts.keys():
            raise InputError(f"The article has no {_kind(min(missing))} {min(missing)}.")
        return texts

    def _decision(
        self, verdict: Verdict, span: Span, how: How, held: Decision | None = None
    ) -> Decision:
        """What the curator has said of the span itself, as against its answer, stays."""
        held = held or self.states.get(span.place) or Decision(place=span.place, outcome="open")
        if (verdict.outcome == "linked") != bool(verdict.chosen) and verdict.outcome != "flagged":
            raise InputError("A linked mention needs an identifier, and no other takes one.")
        picks = tuple(dict.fromkeys(self._pick(chosen, span) for chosen in verdict.chosen))
        confirmed = held.role if held.role_confirmed else ""
        decision = Decision(
            place=span.place,
            outcome=verdict.outcome,
            text=span.text,
            kind=span.kind,
            picks=picks,
            family=verdict.family,
            role=confirmed or span.role,
            role_confirmed=bool(confirmed),
            reason=verdict.reason,
            note=verdict.note,
            how=how,
            added=span.added,
            model=self.event.model,
            knowledge_base=self.event.knowledge_base,
            doubt=verdict.doubt if how == "bulk" else None,
            audited=held.audited,
            variant=held.variant,
            use=held.use,
            gene=verdict.gene.strip(),
            passage=self.passages.get(span.caption),
        )
        if how in ("applied", "listed") or verdict.no_id_score is None:
            return decision
        best = max((score for _, score in verdict.shown[:1]), default=0.0)
        keys = {pick.key for pick in picks}
        ranks = [rank for rank, (key, _) in enumerate(verdict.shown, 1) if key in keys]
        if verdict.outcome == "no_id" and verdict.no_id_score > best:
            ranks = [0]
        rank = ranks[0] if ranks and verdict.outcome in GENES else None
        score = max(best, verdict.no_id_score) if verdict.score is None else verdict.score
        shown, as_proposed = tuple(verdict.shown), verdict.as_proposed
        return replace(decision, shown=shown, rank=rank, score=score, as_proposed=as_proposed)

    def _pick(self, chosen: events.SentEntry, span: Span) -> LinkedId:
        accession = parse_identifier(UNIPROT + chosen.accession) if chosen.accession else ""
        if (key := parse_identifier(chosen.key)) is None:
            raise InputError(f'"{chosen.key}" is neither a GeneID nor a UniProt accession.')
        pick = linked_id(self.kb, key, span.kind, (accession or "").removeprefix(UNIPROT))
        return pick if pick.key else pick._replace(symbol=chosen.symbol, tax_id=chosen.tax_id)
