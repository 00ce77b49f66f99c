"""Turns events into decisions: exactly once, in order, and never over another tab's work."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from bioid_app.access.users import AccessError, User
from bioid_app.articles.resolving import answer, is_complete
from bioid_app.review import events
from bioid_app.review.audits import AUDIT
from bioid_app.review.events import Event, Span, Unreadable, Verdict
from bioid_app.review.rulings import adjudicators_states
from bioid_app.review.spreading import SPREADING, UNSEEN, standing
from bioid_app.suggesting.linked_ids import pick_for
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError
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
    Place,
    States,
    Stretch,
    organisms_place,
)
from db.store import Store

TAXON = "NCBI taxon:"

# A curator should hear of a locked database soon; the desk keeps the events and tries again.
_WAIT_SECONDS = 3.0
_REACHED = {held for rule in SPREADING.values() for held in rule}


@dataclass
class Receipt:
    last_number: int
    """Every event up to this one is on disk, or refused for good."""
    refusals: dict[int, str] = field(default_factory=dict)
    changed: list[Place] = field(default_factory=list)
    """What the last undo or redo changed."""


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
                receipt.changed = _Recorder(db, kb, user, client, event).apply()
            except (InputError, AccessError) as error:
                receipt.refusals[event.number] = str(error)
        log.set_last_number(db, client, user.id, receipt.last_number)
    return receipt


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

    def apply(self) -> list[Place]:
        match event := self.event:
            case events.Step():
                if self.elsewhere:
                    raise InputError(
                        f"Another tab changed this article, so {event.type} was not done."
                    )
                return log.step(self.db, self.author, event.type) or []
            case events.Decide():
                decisions = self._decide(event)
            case events.AcceptAll():
                states = self._states([verdict.span for verdict in event.verdicts])
                decisions = [
                    self._decision(verdict, verdict.span, "bulk", states.get(verdict.span.place))
                    for verdict in event.verdicts
                    if self._is_free(verdict.span.place, states, ["undecided"])
                ]
            case events.Complete():
                self._texts(set(event.captions))
                done = event.done
                decisions = [
                    Decision(place=Place(caption), outcome="complete" if done else "reopened")
                    for caption in event.captions
                ]
            case events.SetOrganisms():
                self._refuse_if_changed(Place(), "The organism")
                label, tax_ids = self.kb.organisms.label, self._tax_ids(event.organisms)
                picks = tuple(LinkedId(f"{TAXON}{each}", label(each), each) for each in tax_ids)
                decisions = [Decision(place=Place(), outcome="organisms", picks=picks)]
            case events.SetLocalOrganisms():
                decisions = [self._local_organisms(event)]
            case events.SetRole():
                decisions = [self._role(event.span)]
        # Even an action that changes nothing is logged, so that undo counts as the desk does.
        log.append(self.db, self.author, event.type, decisions)
        return []

    def _decide(self, event: events.Decide) -> list[Decision]:
        verdict, old = event.verdict, event.replaces
        span = verdict.span
        states = self._states([span, *event.also, *event.reopens, *([old] if old else [])])
        self._refuse_if_changed(span.place, f'"{span.text}"')
        held = states.get((old or span).place)
        if held and held.how == "bulk" and event.strategy == AUDIT:
            held = replace(held, audited=answer(held))
        decisions = [self._decision(verdict, span, "direct", held)]
        if old and old.place != span.place:
            self._refuse_if_changed(old.place, f'"{old.text}"')
            decisions.append(Decision(place=old.place, outcome="replaced", text=old.text))
            states.pop(old.place, None)
        # A file may have brought overlapping spans; only a new span must stand free.
        is_new = span.place not in states or states[span.place].outcome in GONE
        if is_new and verdict.outcome != "rejected" and (other := _in_the_way(span.place, states)):
            raise InputError(f'"{span.text}" overlaps "{other.text}". Resize or reject that first.')
        states[span.place] = decisions[0]
        how: How = "listed" if event.listed else "applied"
        for each in event.also:
            if event.listed:
                self._refuse_if_changed(each.place, f'A ticked "{each.text}"')
            held = states.get(each.place)
            if self._is_free(each.place, states, [standing(held)] if event.listed else _REACHED):
                states[each.place] = self._decision(verdict, each, how, held)
                decisions.append(states[each.place])
        for each in event.reopens:
            if self._is_free(each.place, states, UNSEEN):
                undecided = Verdict(span=each, outcome="open")
                decisions.append(self._decision(undecided, each, "direct", states[each.place]))
        # No caption stays complete around a span that waits for its link.
        waiting = {each.place.caption_id for each in decisions if each.outcome == "open"}
        reopened = (Place(at) for at in sorted(waiting) if is_complete(at, states))
        return decisions + [Decision(place=place, outcome="reopened") for place in reopened]

    def _role(self, span: Span) -> Decision:
        """The answer stays as it is, and so does the way that it came about."""
        states = self._states([span])
        if self.event.adjudicating:
            states = adjudicators_states(self.db, self.author.article_id)
        self._refuse_if_changed(span.place, f'"{span.text}"')
        held = states.get(span.place)
        if held is None or held.outcome == "open":
            held = self._decision(Verdict(span=span, outcome="open"), span, "direct", None)
        return replace(held, role=span.role, role_confirmed=bool(span.role))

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
        organisms = self.kb.organisms
        found = (organisms.get(at) or organisms.described(at) or organisms.find(at) for at in sent)
        return tuple(dict.fromkeys(each.tax_id for each in found))

    def _is_free(self, place: Place, states: States, takeable: Collection[str]) -> bool:
        """Whether a decision that the curator did not make here directly may land here."""
        is_takeable = standing(states.get(place)) in takeable
        return is_takeable and place not in self.elsewhere and not _in_the_way(place, states)

    def _refuse_if_changed(self, place: Place, what: str) -> None:
        if place in self.elsewhere:
            raise InputError(f"{what} was changed in another tab, and that change stands.")

    def _states(self, spans: Sequence[Span]) -> States:
        texts = self._texts({span.caption for span in spans})
        for span in spans:
            text = texts[span.caption]
            inside = span.start < span.end <= len(text)
            if not inside or text[span.start : span.end] != span.text or not span.text.strip():
                raise InputError(
                    f'The caption does not have "{span.text}" from {span.start} to {span.end}.'
                )
        states = log.read_states(self.db, self.author.article_id, self.author.layer, captions=texts)
        if self.event.adjudicating:  # A ruling that was taken back is in nobody's way.
            here = {span.place for span in spans}
            return {at: d for at, d in states.items() if d.outcome != "open" or at in here}
        return states

    def _texts(self, captions: set[int]) -> dict[int, str]:
        texts = articles.caption_texts(self.db, self.author.article_id, captions)
        if missing := captions - texts.keys():
            raise InputError(f"The article has no caption {min(missing)}.")
        return texts

    def _decision(self, verdict: Verdict, span: Span, how: How, held: Decision | None) -> Decision:
        if (verdict.outcome == "linked") != bool(verdict.chosen) and verdict.outcome != "flagged":
            raise InputError("A linked mention needs an identifier, and no other takes one.")
        picks = tuple(dict.fromkeys(self._pick(chosen, span) for chosen in verdict.chosen))
        confirmed = held.role if held and held.role_confirmed else ""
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
            audited=held.audited if held else "",
        )
        if how in ("applied", "listed") or verdict.no_id_score is None:
            return decision
        best = max((score for _, score in verdict.shown[:1]), default=0.0)
        keys = {pick.key for pick in picks}
        ranks = [rank for rank, (key, _) in enumerate(verdict.shown, 1) if key in keys]
        if verdict.outcome == "no_id" and verdict.no_id_score > best:
            ranks = [0]
        rank = ranks[0] if ranks and verdict.outcome in GENES else None
        score = max(best, verdict.no_id_score)
        return replace(decision, shown=tuple(verdict.shown), rank=rank, score=score)

    def _pick(self, chosen: events.SentEntry, span: Span) -> LinkedId:
        accession = parse_identifier(UNIPROT + chosen.accession) if chosen.accession else ""
        if (key := parse_identifier(chosen.key)) is None:
            raise InputError(f'"{chosen.key}" is neither a GeneID nor a UniProt accession.')
        pick = pick_for(self.kb, key, span.kind, (accession or "").removeprefix(UNIPROT))
        return pick if pick.key else pick._replace(symbol=chosen.symbol, tax_id=chosen.tax_id)


def _in_the_way(place: Place, states: States) -> Decision | None:
    others = (d for at, d in states.items() if at != place and at.overlaps(place))
    return next((decision for decision in others if decision.outcome not in GONE), None)
