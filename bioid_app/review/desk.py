"""One article as one curator sees it: their decisions, and ranked suggestions for the rest."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from bioid_app.articles.resolving import is_complete, rulings_on, with_rulings
from bioid_app.review.passages import passages_of
from bioid_app.review.precedents import precedents_for
from bioid_app.review.rulings import adjudicators_states
from bioid_app.suggesting.answers import StoredAnswer, stored_answer
from bioid_app.suggesting.storing import suggest
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.linker.evidence import Evidence, LocalOrganisms
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.linker.names.precedents import apply_precedents
from bioid_core.recognizer.spans import FoundSpan, add_free, occurrences
from bioid_core.support.errors import InputError
from bioid_core.text.captions import MAX_CAPTION_LENGTH, ROLES, Caption
from bioid_core.text.folding import fold
from bioid_core.text.mentions import Mention
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.papers.suggestions import read_suggestions
from db.records import ADJUDICATION, GENES, GONE, Place, States, Stretch, organisms_place
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

# Beyond this many mentions, ranking and listing again after a confirmation is not worth its time.
_MANY_MENTIONS = 500
# So many different names make a list and no paper. Ranking it takes seconds, which no answer costs.
_MANY_NAMES = 500
_SYMBOL = re.compile(r"\b[A-Za-z][A-Za-z-]{1,9}[0-9]\w{0,8}\b|\b[A-Z]{4,8}\b")


class Desk:
    """Call `reload` after recording events, and `rank` when there is time to spare."""

    def __init__(self, store: Store, pipeline: "Pipeline", article_id: int, layer: int) -> None:
        self.store, self.pipeline, self.layer = store, pipeline, layer
        suggest(store, pipeline, article_id)
        with store.reading() as db:
            if (article := articles.read_article(db, article_id)) is None:
                raise InputError("This article has been deleted.")
            self.article = article
            stored = read_suggestions(db, article_id)
            self.precedents = precedents_for(db, pipeline.kb, article, layer, stored)
        self.given = {s.place: tuple(s.identifiers) for s in stored if s.origin == "file"}
        self.doubtful = [each for each in stored if each.origin == "doubtful"]
        spans: dict[tuple[int, str], list[FoundSpan]] = defaultdict(list)
        for each in stored:
            role = each.role if each.role in ROLES else None
            span = FoundSpan(each.start, each.end, each.kind, each.confidence, role)
            spans[each.caption_id, each.origin].append(span)
        self._suggested = {
            at: add_free(
                spans[at, "file"],
                apply_precedents(caption.text, spans[at, "model"], self.precedents),
            )
            for at, caption in article.captions.items()
        }
        self._suggested_places = {
            Place(at, span.start, span.end) for at, row in self._suggested.items() for span in row
        }
        self._own: States = {}
        self.states: States = {}
        """The curator's own, but for what an admin has overruled."""
        self.ruled: set[Place] = set()
        self.mentions: dict[Place, Mention] = {}
        """Every span that the desk may show, in reading order."""
        self.organisms: tuple[tuple[int, float], ...] = ()
        self.named_organisms: tuple[int, ...] = ()
        self.evidence = Evidence()
        """What the present ranking was made with."""
        self.ranking_id = ""
        self._ranked_spans: object = None
        self._ranked_states: States = {}
        self.reload()
        self.passages = passages_of(article.paper, self.states.values())
        self.rank()

    def reload(self) -> None:
        at = self.article.id
        with self.store.reading() as db:
            self.stacks = log.stacks(db, at, self.layer)
            if self.layer == ADJUDICATION:
                self.states = adjudicators_states(db, at)
                return
            self._own = log.read_states(db, at, self.layer, known=self._own)
            rulings = log.read_states(db, at, ADJUDICATION)
        self.states = with_rulings(self._own, rulings) if rulings else self._own
        self.ruled = set(rulings_on(self._own, rulings)) if rulings else set()

    def is_outdated(self) -> bool:
        """Whether the article has changed since: its captions, images, text or blindness."""
        with self.store.reading() as db:
            now = articles.read_article(db, self.article.id)
        # Captions compare equal whatever their paper holds.
        return now is None or (now, now.paper) != (self.article, self.article.paper)

    @property
    def told(self) -> tuple[int, ...]:
        """The organisms that the curator set, or else those that the file stated."""
        if decision := self.states.get(Place()):
            return tuple(pick.tax_id for pick in decision.picks)
        return self.stated

    @cached_property
    def stated(self) -> tuple[int, ...]:
        return self.pipeline.stated_organisms(self.article.paper)

    def told_at(self, place: Place) -> tuple[int, ...]:
        """The organisms that are set for a span: its panel's, its figure's or the article's."""
        around = (s for s in self._stretches(place.caption_id) if s.start <= place.start < s.end)
        return [self.told, *(each.tax_ids for each in around)][-1]

    def likely_at(self, place: Place) -> tuple[int, ...]:
        return self.told_at(place) or tuple(tax_id for tax_id, _ in self.organisms[:1])

    def rank(self) -> None:
        """Rank again if the spans, the organisms or the choices changed."""
        if self.ranking_id and not self.has_changed(self._ranked_states):
            return
        evidence, spans = self._evidence(), self._spans()
        is_list = len({each.text for each in self.mentions.values()}) > _MANY_NAMES
        compared = replace(evidence, choices=self.evidence.choices) if is_list else evidence
        if (compared, spans) != (self.evidence, self._ranked_spans):
            self._rank(evidence, spans)
        self._ranked_states = self.states

    def _rank(self, evidence: Evidence, spans: dict[int, list[FoundSpan]]) -> None:
        captions = self.article.captions
        linked = self.pipeline.link(self.article.paper, [spans[at] for at in captions], evidence)
        self.mentions = {
            Place(at, mention.start, mention.end): mention
            for at, each in zip(captions, linked, strict=True)
            for mention in each.mentions
        }
        self.mentions |= self._link_passages({at: s for at, s in spans.items() if at < 0})
        self.organisms, self.named_organisms = linked[0].organisms, linked[0].named_organisms
        self.evidence, self._ranked_spans, self.ranking_id = evidence, spans, uuid.uuid4().hex

    def rank_new(self, place: Place) -> Mention:
        """Candidates for a span that the curator is about to add."""
        span = FoundSpan(place.start, place.end, "protein")
        if place.in_passage:
            return self._link_passages({place.caption_id: [span]})[place]
        spans, ids = self._spans(), list(self.article.captions)
        spans[place.caption_id].insert(0, span)
        linked = self.pipeline.link(self.article.paper, [spans[at] for at in ids], self._evidence())
        return linked[ids.index(place.caption_id)].mentions[0]

    @cached_property
    def headlined(self) -> dict[Place, Mention]:
        """What the models find in the title and in the figures' lettering."""
        ids = [
            at
            for at, each in self.passages.items()
            if (each.kind == "lettering" or each.text == self.article.title)
            and len(each.text) <= MAX_CAPTION_LENGTH
        ]
        found = self.pipeline.find(replace(self.article.paper, captions=(*map(self.source, ids),)))
        spans = zip(ids, (each.spans for each in found), strict=True)
        return self._link_passages({at: add_free(own, self._symbols(at)) for at, own in spans})

    def _symbols(self, at: int) -> Iterator[FoundSpan]:
        """Lettering is no sentence, so the recognizer misses even the organism's own symbols."""
        organisms = self.likely_at(Place(at))
        for word in _SYMBOL.finditer(self.passages[at].text):
            entries = (each.entry for each in self.pipeline.kb.named(word[0]))
            if any(e.tax_id in organisms and fold(e.symbol) == fold(word[0]) for e in entries):
                yield FoundSpan(*word.span(), "gene")

    def free_occurrences(self, place: Place) -> list[Place]:
        """Where else a new span's text stands unmarked, in captions that are not complete."""
        captions, name = self.article.captions, self.text(place)
        taken = {character for each in (place, *self.shown()) for character in each.characters()}
        return [
            other
            for at, caption in captions.items()
            if not self.is_complete(at)
            for other in (Place(at, *found) for found in occurrences(name, caption.text))
            if taken.isdisjoint(other.characters())
            if self.told_at(other) == self.told_at(place)
        ]

    def source(self, at: int) -> Caption:
        """The caption of this id, or the passage as one."""
        if at in self.article.captions:
            return self.article.captions[at]
        if at not in self.passages:  # Another tab has a passage that this desk never saw.
            self.passages = passages_of(self.article.paper, self.states.values())
        passage = self.passages[at]
        return Caption(id=passage.where, article=self.article.key, text=passage.text)

    def text(self, place: Place) -> str:
        return self.source(place.caption_id).text[place.start : place.end]

    def is_suggested(self, place: Place) -> bool:
        return place in self._suggested_places

    def proposal(self, place: Place) -> StoredAnswer:
        """For the kind that the curator gave the span, if any."""
        mention, held = self.mentions[place], self.states.get(place)
        mention = replace(mention, kind=held.kind) if held else mention
        return stored_answer(self.pipeline.kb, mention, self.given.get(place, ()))

    def is_decided(self, place: Place) -> bool:
        return place in self.states and self.states[place].outcome != "open"

    def is_complete(self, caption_id: int) -> bool:
        return is_complete(caption_id, self.states)

    def has_changed(self, since: States) -> bool:
        """In a huge article, a proposal that was confirmed does not count."""
        changed = (at for at in {*since, *self.states} if since.get(at) != self.states.get(at))
        is_huge = len(self.mentions) > _MANY_MENTIONS
        return not all(is_huge and at not in since and self._is_confirmed(at) for at in changed)

    def _is_confirmed(self, place: Place) -> bool:
        if place not in self.mentions or self.states[place].outcome not in GENES:
            return False
        return self.states[place].identifiers == self.proposal(place).identifiers

    def _link_passages(self, spans: Mapping[int, Sequence[FoundSpan]]) -> dict[Place, Mention]:
        """Apart from the legends, whose candidates a mention here should not move by its prose."""
        if not (spans := {at: found for at, found in spans.items() if found}):
            return {}
        article = replace(self.article.paper, captions=(*map(self.source, spans),))
        evidence = replace(self._evidence(), local_organisms=())
        linked = self.pipeline.link(article, list(spans.values()), evidence)
        return {
            Place(at, mention.start, mention.end): mention
            for at, each in zip(spans, linked, strict=True)
            for mention in each.mentions
        }

    def _evidence(self) -> Evidence:
        decisions = sorted(self.states.values(), key=lambda decision: decision.id)
        named = {
            (self._name(each.place), pick.key): None
            for each in decisions
            if each.outcome == "linked" and each.how in ("direct", "imported")
            for pick in each.picks
        }
        kb = self.pipeline.kb
        choices = tuple((name, entry) for name, key in named if (entry := entry_of(kb, key)))
        local = tuple(
            LocalOrganisms(position, *stretch)
            for position, at in enumerate(self.article.captions)
            for stretch in self._stretches(at)
        )
        return Evidence(
            organisms=self.told, local_organisms=local, choices=choices, precedents=self.precedents
        )

    def _name(self, place: Place) -> str:
        return read_name(self.source(place.caption_id), place.start, place.end).name

    def _stretches(self, caption_id: int) -> tuple[Stretch, ...]:
        decision = self.states.get(organisms_place(caption_id))
        return decision.stretches if decision else ()

    def _spans(self) -> dict[int, list[FoundSpan]]:
        """The suggested spans and the curator's own. The desk hides those that give way."""
        spans = {
            at: {(span.start, span.end): span for span in suggested}
            for at, suggested in self._suggested.items()
        }
        for place, decision in self.states.items():
            is_here = place.in_passage or place.caption_id in spans
            if place.is_span and decision.outcome != "replaced" and is_here:
                own = FoundSpan(place.start, place.end, "protein")
                spans.setdefault(place.caption_id, {}).setdefault((place.start, place.end), own)
        return {at: sorted(found.values()) for at, found in spans.items()}

    def shown(self) -> list[Place]:
        """What is on the screen: decided spans, and the suggestions that they leave room for."""
        standing = (place for place, each in self.states.items() if each.outcome not in GONE)
        taken = {character for place in standing for character in place.characters()}

        def is_shown(place: Place) -> bool:
            decision = self.states.get(place)
            if decision and decision.outcome != "rejected":
                return decision.outcome != "replaced"
            is_wanted = self.is_suggested(place) and not self.is_complete(place.caption_id)
            return (is_wanted or decision is not None) and taken.isdisjoint(place.characters())

        return list(filter(is_shown, self.mentions))
