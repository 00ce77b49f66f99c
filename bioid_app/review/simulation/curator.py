"""The simulated curator knows the gold of the uses on the screen, and never looks ahead."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from bioid_app.access.users import User
from bioid_app.review import events
from bioid_app.review.desk import Desk
from bioid_app.review.gene_list import Gene, gene_list, offered_answer, ticked
from bioid_app.review.recording import record
from bioid_app.review.simulation.answers import accepting, correcting
from bioid_app.review.simulation.orders import Order, Question
from bioid_app.suggesting.answers import StoredAnswer, stored_answer
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.genes import GeneTally, GoldGenes
from bioid_core.evaluation.matching import Tally, pair_up, tally_links
from bioid_core.text.captions import Annotation, Caption, Kind
from bioid_core.text.mentions import Mention
from db.records import GENES, GONE, Decision, Place

LogLine = dict[str, Any]
"""One counted decision, as `--log` writes it."""
ACTIONS = "accept choose search reject add resize correct bulk complete".split()

_ACTION_OF_KEY = {"enter": "accept", "search": "search"}
_TOO_DOUBTFUL = StoredAnswer((), reason="too doubtful")


class SimulatedCurator:
    def __init__(
        self, desk: Desk, user: User, classes: Classes, gold: Sequence[Caption], log: list[LogLine]
    ) -> None:
        self.desk, self.user, self.classes, self.log = desk, user, classes, log
        by_text = {(caption.id, caption.text): caption for caption in gold}
        self._gold = {
            at: sorted(by_text[c.id, c.text].annotations, key=lambda a: (a.start, -a.end))
            for at, c in desk.article.captions.items()
        }
        self._gold_genes = GoldGenes(gold, classes)
        self._genes = gene_list(desk)
        self._read: set[Place] = set()
        self.unreachable = 0

    def question(self, order: Order) -> Question | None:
        waiting = [gene for gene in self._genes if not all(map(self.desk.is_decided, gene.places))]
        return order(self.desk, waiting) if waiting else None

    def answer(self, question: Question) -> None:
        """One decision: the answer that most of the ticked uses have. None is unticked."""
        meant, alike = self._meant(), defaultdict(list)
        for place in sorted(question.uses, key=lambda place: place != question.place):
            gold = meant.get(place)
            alike[gold and self.classes.of(gold.identifiers)].append(gold)
        commonest = max(alike.values(), key=len)[0]
        self._decide(question.gene, question.place, commonest, question.uses)

    def accept_rest(self) -> bool:
        """False if nothing was left to accept."""
        verdicts = [accepting(self._span(at), each) for at, each in self._offered().items()]
        return bool(verdicts) and self._send(events.AcceptAll, verdicts=verdicts)

    def read(self) -> None:
        """Put every caption right, and mark them complete in one step."""
        for caption_id in self._gold:
            self._read_caption(caption_id)
        self._send(events.Complete, captions=list(self._gold))
        self.count_step("complete")

    def count_step(self, action: str) -> None:
        self.log.append({"article": self.desk.article.key, "action": action, "key": "other"})

    def tally_genes(self) -> GeneTally:
        return self._gold_genes.tally([gene.row for gene in self._genes if gene.row])

    def tally_links(self, *, only_known: bool = False) -> Tally:
        """As it would stand if the rest were accepted now."""
        decided = {at: each for at, each in self.desk.states.items() if each.outcome in GENES}
        answers: dict[Place, Decision | StoredAnswer] = {**decided, **self._offered()}
        tallies = []
        for caption_id, gold in self._gold.items():
            places = [at for at in answers if at.caption_id == caption_id]
            wanted = [self.classes.of(each.identifiers) for each in gold]
            given = [self.classes.of(answers[at].identifiers) for at in places]
            tallies.append(tally_links(pair_up(gold, places), wanted, given, only_known=only_known))
        return Tally(*map(sum, zip(*tallies, strict=True)))

    def _offered(self) -> dict[Place, StoredAnswer]:
        return {
            place: _TOO_DOUBTFUL if gene.row.is_doubtful else offered_answer(self.desk, gene, place)
            for gene in self._genes
            if gene.row
            for place in gene.places
            if not self.desk.is_decided(place)
        }

    def _meant(self) -> dict[Place, Annotation]:
        shown = defaultdict(list)
        for place in self.desk.shown():
            shown[place.caption_id].append(place)
        return {
            places[to]: self._gold[caption_id][at]
            for caption_id, places in shown.items()
            for at, to in pair_up(self._gold[caption_id], places).items()
        }

    def _read_caption(self, caption_id: int) -> None:
        gold, looked_for = self._gold[caption_id], set[int]()
        while True:
            # A decision can add or hide later spans, so the caption is looked at anew each time.
            places = [place for place in self.desk.shown() if place.caption_id == caption_id]
            pairs = pair_up(gold, places)
            missed = sorted(set(range(len(gold))) - pairs.keys() - looked_for)
            if unread := [place for place in places if place not in self._read]:
                meant = (gold[at] for at, to in pairs.items() if places[to] == unread[0])
                self._check(unread[0], next(meant, None))
            elif missed:
                looked_for.add(missed[0])
                self._add(caption_id, gold[missed[0]])
            else:
                return

    def _check(self, place: Place, gold: Annotation | None) -> None:
        """Reading a mention that is right costs nothing. What was read is unticked."""
        self._read.add(place)
        if not self._is_right(self.desk.states.get(place), gold):
            gene = next(gene for gene in self._genes if place in gene.places)
            uses = [at for at in ticked(self.desk, gene, place) if at not in self._read]
            self._decide(gene, place, gold, uses)

    def _decide(
        self, gene: Gene, place: Place, gold: Annotation | None, uses: Sequence[Place]
    ) -> None:
        desk, span, was_decided = self.desk, self._span(place), self.desk.is_decided(place)
        offered = offered_answer(desk, gene, place)
        verdict, key = self._verdict(span, desk.mentions[place], offered, gold)
        also = [self._span(other) for other in uses if other != place]
        self._send(
            events.Decide, verdict=verdict, also=also, listed=any(map(desk.is_decided, uses))
        )
        action = _ACTION_OF_KEY.get(key, "choose") if gold else "reject"
        self._count(span, "correct" if was_decided else action, key, len(also))

    def _add(self, caption_id: int, gold: Annotation) -> None:
        desk, place = self.desk, Place(caption_id, gold.start, gold.end)
        for held in [each for at, each in desk.states.items() if at.overlaps(place)]:
            if held.outcome not in GONE and not self._shrink(held, gold):
                self.unreachable += 1
                return
        mention, span = desk.rank_new(place), self._span(place, gold.kind)
        verdict, key = self._verdict(span, mention, stored_answer(desk.pipeline.kb, mention), gold)
        ahead = list(self._gold)[list(self._gold).index(caption_id) :]
        free = (other for other in desk.free_occurrences(place) if other.caption_id in ahead)
        also = [self._span(other, gold.kind) for other in free]
        self._send(events.Decide, verdict=verdict, also=also)
        self._read.add(place)
        self._count(span, "add", key, len(also))

    def _shrink(self, held: Decision, missed: Annotation) -> bool:
        """Resize a span that covers two mentions to the one it stands for."""
        for gold in self._gold[held.place.caption_id]:
            place = Place(held.place.caption_id, gold.start, gold.end)
            apart = gold.end <= missed.start or missed.end <= gold.start
            if apart and place.overlaps(held.place) and self._is_right(held, gold):
                span = self._span(place, held.kind)
                verdict = accepting(span, StoredAnswer(held.picks, held.family, held.reason))
                if self._send(events.Decide, verdict=verdict, replaces=self._span(held.place)):
                    self._count(span, "resize", "other", 0)
                    return True
        return False

    def _verdict(
        self, span: events.Span, mention: Mention, offered: StoredAnswer, gold: Annotation | None
    ) -> tuple[events.Verdict, str]:
        """What the curator decides, and with which key."""
        if gold is None:
            return events.Verdict(span=span, outcome="rejected"), "other"
        if self._agree(offered.identifiers, gold) and len(offered.picks) <= len(gold.identifiers):
            return accepting(span, offered), "enter"
        verdict, key = correcting(span, mention, gold, self.classes, self.desk.pipeline.kb)
        self.unreachable += bool(gold.identifiers) and not verdict.chosen
        return verdict, key

    def _is_right(self, held: Decision | None, gold: Annotation | None) -> bool:
        if held and gold and held.outcome in GENES:
            return self._agree(held.identifiers, gold)
        return held is not None and gold is None and held.outcome == "rejected"

    def _agree(self, identifiers: Sequence[str], gold: Annotation) -> bool:
        wanted, given = self.classes.of(gold.identifiers), self.classes.of(identifiers)
        return bool(wanted & given) or wanted == given

    def _span(self, place: Place, new_kind: Kind | None = None) -> events.Span:
        """A span that the curator makes is given its kind."""
        return events.Span(
            caption=place.caption_id,
            start=place.start,
            end=place.end,
            text=self.desk.text(place),
            kind=new_kind or self.desk.mentions[place].kind,
            added=new_kind is not None,
        )

    def _send(self, kind: Callable[..., events.Event], **fields: Any) -> bool:
        desk, pipeline = self.desk, self.desk.pipeline
        event = kind(number=1, article=desk.article.id, model=pipeline.version, **fields)
        client = f"simulation {desk.article.id} {len(self.log)} {desk.stacks.latest}"
        receipt = record(desk.store, pipeline.kb, self.user, client, [event])
        desk.reload()
        self._genes = gene_list(desk)
        return not receipt.refusals

    def _count(self, span: events.Span, action: str, key: str, applied_to: int) -> None:
        held = self.desk.states.get(span.place)
        self.log.append(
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
                "applied_to": applied_to,
            }
        )
