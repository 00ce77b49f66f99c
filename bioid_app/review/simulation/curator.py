"""The simulated curator judges each mention by that mention's gold alone, and never looks ahead.

Only when it is asked for the article's organisms does it know the whole article.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from bioid_app.access.users import User
from bioid_app.review import events
from bioid_app.review.desk import SECOND_ORGANISM, Desk
from bioid_app.review.doubts import situation_of
from bioid_app.review.recording import record
from bioid_app.review.simulation.marking import organisms_of
from bioid_app.review.spreading import followers
from bioid_app.suggesting.answers import stored_answer
from bioid_app.suggesting.doubts.asking import Doubt
from bioid_app.suggesting.doubts.estimating import estimate
from bioid_app.suggesting.doubts.situation import UNDECIDED
from bioid_app.suggesting.linked_ids import entry_of, pick_for
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.matching import pair_up
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.identifiers import parse_identifier
from bioid_core.text.mentions import Mention
from db.queries.papers.articles import caption_digest
from db.records import GENES, GONE, Decision, Place

Entry = dict[str, Any]
"""One counted decision, as `--log` writes it."""
ACTIONS = "accept choose search reject add resize correct confirm organism bulk complete".split()


class SimulatedCurator:
    def __init__(
        self,
        desk: Desk,
        user: User,
        classes: Classes,
        gold: Sequence[Caption],
        count: Callable[[Entry], None],
        grouping: bool = True,
    ) -> None:
        self.desk, self.user, self.classes = desk, user, classes
        self.count, self.grouping = count, grouping
        by_digest = {caption_digest(caption): caption for caption in gold}
        self.gold = {
            at: sorted(by_digest[caption_digest(c)].annotations, key=lambda a: (a.start, -a.end))
            for at, c in desk.article.captions.items()
        }
        self.unreachable = 0
        self._read: set[int] = set()
        self._asked: set[Place] = set()

    def is_new(self, doubt: Doubt) -> bool:
        return doubt.place not in self._asked

    def answer(self, doubt: Doubt) -> None:
        """With one decision."""
        self._asked.add(place := doubt.place)
        if doubt.kind == "organism":
            return self._tell_organisms()
        gold = self.gold[place.caption_id]
        places = [each for each in self.desk.shown() if each.caption_id == place.caption_id]
        pairs = pair_up(gold, places)
        if doubt.kind != "missed":
            meant = (gold[at] for at, to in pairs.items() if places[to] == place)
            return self._judge(place, next(meant, None), asked=True)
        free = [each for at, each in enumerate(gold) if at not in pairs]
        meant = (free[at] for at in pair_up(free, [place]))
        return self._enter(place, next(meant, None))

    def accept_rest(self) -> bool:
        """False if nothing was left to accept."""
        situation = situation_of(self.desk)
        chances = estimate(situation).uses
        verdicts = [
            events.Verdict(
                span=self._span(use.place, use.mention.text, use.mention.kind),
                outcome="linked" if use.picks else "no_id",
                chosen=[events.SentEntry(key=pick.key or pick.identifier) for pick in use.picks],
                doubt=sum(chances[use.place]),
            )
            for use in situation.uses
            if use.standing == UNDECIDED
        ]
        return bool(verdicts) and self._send(events.AcceptAll, verdicts=verdicts)

    def _tell_organisms(self) -> None:
        kb, mentions = self.desk.pipeline.kb, (a for each in self.gold.values() for a in each)
        found = Counter(tax_id for each in mentions for tax_id in organisms_of(each, kb)[:1])
        told = [o for o, n in found.most_common() if n >= SECOND_ORGANISM * found.total()]
        self._send(events.SetOrganisms, organisms=told)
        self.count({"article": self.desk.article.key, "action": "organism", "key": "other"})

    def review(self, captions: Iterable[int]) -> None:
        """Put these captions right, and mark them complete in one step."""
        captions = list(captions)
        for caption_id in captions:
            self._review_caption(caption_id)
            self._read.add(caption_id)
        self._send(events.Complete, captions=captions)
        self.count({"article": self.desk.article.key, "action": "complete", "key": "other"})

    def _review_caption(self, caption_id: int) -> None:
        done: set[Place | int] = set()
        gold = self.gold[caption_id]
        while True:
            # A decision can add or hide later spans, so the caption is looked at anew each time.
            places = [place for place in self.desk.shown() if place.caption_id == caption_id]
            pairs = pair_up(gold, places)
            meant = {places[to]: at for at, to in pairs.items()}
            todo: list[tuple[int, int, Place | int]] = [(p.start, 0, p) for p in places]
            for at in set(range(len(gold))) - pairs.keys():
                # What covers a missed mention must be dealt with before it can be added.
                todo.append((gold[at].end - 1, 1, at))
            left = [each for each in todo if each[2] not in done]
            if not left:
                return
            item = min(left, key=lambda each: each[:2])[2]
            done.add(item)
            if isinstance(item, int):
                self._add(caption_id, gold[item])
            else:
                self._judge(item, gold[meant[item]] if item in meant else None)

    def _judge(self, place: Place, gold: Annotation | None, *, asked: bool = False) -> None:
        desk = self.desk
        held, mention = desk.states.get(place), desk.mentions[place]
        if held and self._is_right(held, gold):
            if not asked and (held.how == "direct" or place not in desk.disagreeing()):
                return
            action = "confirm"
        else:
            action = "correct" if held else ""
        span = self._span(place, mention.text, mention.kind)
        verdict, key = self._verdict(span, mention, gold)
        if action == "confirm":
            key = "enter"
        alone = action == "confirm" or not self.grouping
        also = [] if alone else self._followers(place, verdict.outcome, doubtful=asked)
        self._send(events.Decide, verdict=verdict, also=also)
        default = {"enter": "accept", "search": "search"}.get(key, "choose")
        self._count(span, action or ("reject" if gold is None else default), key, also)

    def _add(self, caption_id: int, gold: Annotation) -> None:
        desk = self.desk
        place = Place(caption_id, gold.start, gold.end)
        for other in desk.shown():
            held = desk.states.get(other)
            in_the_way = held and other.overlaps(place) and held.outcome not in GONE
            if held and in_the_way and not self._shrink(held, gold):
                self.unreachable += 1
                return
        self._enter(place, gold)

    def _enter(self, place: Place, gold: Annotation | None) -> None:
        """Decide a span that the desk does not show."""
        desk = self.desk
        mention = desk.rank_new(place)
        span = self._span(place, mention.text, gold.kind if gold else mention.kind, added=True)
        verdict, key = self._verdict(span, mention, gold)
        spreads = self.grouping and gold is not None
        free = desk.free_occurrences(place) if spreads else []
        also = self._followers(place, verdict.outcome) if spreads else []
        also += [self._span(other, mention.text, "protein", added=True) for other in free]
        self._send(events.Decide, verdict=verdict, also=also)
        self._count(span, "add" if gold else "reject", key, also)
        # In the captions already read, the curator had found these to be no mention.
        for other in (each for each in free if each.caption_id in self._read):
            if other in desk.mentions:
                self._judge(other, None)

    def _shrink(self, held: Decision, missed: Annotation) -> bool:
        """Resize a span that covers two mentions to the one it stands for."""
        caption_id = held.place.caption_id
        text = self.desk.article.captions[caption_id].text
        for gold in self.gold[caption_id]:
            place = Place(caption_id, gold.start, gold.end)
            apart = gold.end <= missed.start or missed.end <= gold.start
            if apart and place.overlaps(held.place) and self._is_right(held, gold):
                span = self._span(place, text[gold.start : gold.end], held.kind, added=True)
                chosen = [events.SentEntry(key=pick.identifier) for pick in held.picks]
                verdict = events.Verdict(span=span, outcome=held.outcome, chosen=chosen)
                old = self._span(held.place, held.text, held.kind)
                if self._send(events.Decide, verdict=verdict, replaces=old):
                    self._count(span, "resize", "other", [])
                    return True
        return False

    def _followers(self, place: Place, outcome: str, doubtful: bool = False) -> list[events.Span]:
        mentions = self.desk.mentions
        others = followers(self.desk, place, outcome, doubtful=doubtful)
        return [self._span(other, mentions[other].text, mentions[other].kind) for other in others]

    def _verdict(
        self, span: events.Span, mention: Mention, gold: Annotation | None
    ) -> tuple[events.Verdict, str]:
        """What the curator decides, and with which key."""
        shown = [(each.entry.key, min(1.0, each.score)) for each in mention.candidates]
        verdict = events.Verdict(
            span=span, outcome="no_id", shown=shown, no_id_score=min(1.0, mention.no_id_score)
        )
        if gold is None:
            return verdict.model_copy(update={"outcome": "rejected"}), "other"
        proposed = [pick.key for pick in stored_answer(self.desk.pipeline.kb, mention).picks]
        if not gold.identifiers:
            return verdict, "other" if proposed else "enter"
        wanted = self.classes.of(gold.identifiers)
        for rank, candidate in enumerate(mention.candidates):
            if wanted & self.classes.of(candidate.entry.identifiers):
                chosen = events.SentEntry(key=candidate.entry.key)
                key = "2-5" if rank else "enter" if proposed == [chosen.key] else "other"
                break
        else:
            valid = [each for each in gold.identifiers if _is_well_formed(each)]
            if not valid:
                self.unreachable += 1
                return verdict, "search"
            chosen, key = events.SentEntry(key=valid[0]), "search"
        return self._linked(verdict, chosen, wanted), key

    def _linked(
        self, verdict: events.Verdict, chosen: events.SentEntry, wanted: frozenset[str]
    ) -> events.Verdict:
        """Where the entry's usual identifier is not the gold's, set the kind and accession too."""
        kb, span = self.desk.pipeline.kb, verdict.span
        entry = entry_of(kb, chosen.key)
        if entry and not wanted & self.classes.of([pick_for(kb, chosen.key, span.kind).identifier]):
            right = (i for i in (chosen.key, *entry.identifiers) if wanted & self.classes.of([i]))
            provider, _, value = next(right).partition(":")
            is_protein = provider == "Uniprot"
            span = span.model_copy(update={"kind": "protein" if is_protein else "gene"})
            chosen = events.SentEntry(key=chosen.key, accession=value if is_protein else "")
        return verdict.model_copy(update={"outcome": "linked", "chosen": [chosen], "span": span})

    def _is_right(self, held: Decision, gold: Annotation | None) -> bool:
        if gold is None or held.outcome not in GENES:
            return gold is None and held.outcome == "rejected"
        wanted, given = self.classes.of(gold.identifiers), self.classes.of(held.identifiers)
        return bool(wanted & given) or not (wanted or given)

    def _span(self, place: Place, text: str, kind: Any, *, added: bool = False) -> events.Span:
        caption, start, end = place
        return events.Span(caption=caption, start=start, end=end, text=text, kind=kind, added=added)

    def _send(self, kind: Callable[..., events.Event], **fields: Any) -> bool:
        desk, pipeline = self.desk, self.desk.pipeline
        event = kind(number=1, article=desk.article.id, model=pipeline.version, **fields)
        client = f"simulation {desk.article.id} {desk.stacks.latest}"
        receipt = record(desk.store, pipeline.kb, self.user, client, [event])
        desk.reload()
        desk.rank()
        return not receipt.refusals

    def _count(self, span: events.Span, action: str, key: str, also: list[events.Span]) -> None:
        held = self.desk.states.get(span.place)
        self.count(
            {
                "article": self.desk.article.key,
                "caption": self.desk.article.captions[span.caption].id,
                "start": span.start,
                "end": span.end,
                "text": span.text,
                "action": action,
                "key": key,
                "outcome": held.outcome if held else "refused",
                "identifiers": list(held.identifiers) if held else [],
                "applied_to": len(also),
            }
        )


def _is_well_formed(identifier: str) -> bool:
    try:
        return parse_identifier(identifier) is not None
    except InputError:
        return False
