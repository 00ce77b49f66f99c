"""A simulated curator who answers what the queue serves from a pool of articles."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_app.learning.training_sets import Reviewed, reviewed_articles
from bioid_app.review.desk import Desk
from bioid_app.review.doubts import situation_of
from bioid_app.review.name_queue import Desks
from bioid_app.review.queue import Filters, Item, next_item
from bioid_app.review.simulation import SimulatedCurator
from bioid_app.review.simulation.marking import mark
from bioid_app.suggesting.doubts.asking import Doubt
from bioid_app.suggesting.storing import suggest_stale
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.matching import Tally
from bioid_core.linker.evidence import Evidence
from bioid_core.models.finetuning import Examples, Recipe, fine_tune
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.pipeline import Pipeline
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, Entity
from db.queries.papers import articles
from db.records import Place
from db.store import Store

Articles = Sequence[Sequence[Caption]]

POOL, OUTSIDE = "pool", "outside"
_PROJECT = 1


@dataclass(frozen=True)
class Remembering(Pipeline):
    """Gives the same answers, but works each out only once."""

    found: dict[Any, Any] = field(default_factory=dict)
    linked: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, plain: Pipeline) -> "Remembering":
        return cls(plain.recognizer, plain.linker, plain.kb, plain.version)

    def find(self, article: Article) -> Any:
        if (key := _texts(article.captions)) not in self.found:
            self.found[key] = super().find(article)
        return self.found[key]

    def link(self, article: Article, spans: Sequence[Any], evidence: Evidence) -> Any:
        precedents = tuple(sorted(evidence.precedents.items()))
        key = (
            _texts(article.captions),
            tuple(map(tuple, spans)),
            replace(evidence, precedents={}),
            precedents,
        )
        if key not in self.linked:
            self.linked[key] = super().link(article, spans, evidence)
        return self.linked[key]


def _texts(captions: Sequence[Caption]) -> tuple[str, ...]:
    return tuple(caption.text for caption in captions)


def divide(corpus: Articles, size: int, seed: int) -> dict[str, list[Caption]]:
    """Each key begins with the article's side, so that a filter keeps the queue in the pool."""
    sides = {}
    for at, article in enumerate(random.Random(seed).sample(corpus, len(corpus))):
        key = f"{POOL if at < size else OUTSIDE} {at}"
        sides[key] = [replace(caption, article=key) for caption in article]
    return sides


def fill(store: Store, pipeline: Pipeline, gold: dict[str, list[Caption]]) -> None:
    """The store, and so the queue, gets the bare captions."""
    bare = (replace(c, annotations=(), other_entities=()) for each in gold.values() for c in each)
    add_captions(store, pipeline.kb, None, bare)
    suggest_stale(store, pipeline)


class Run:
    def __init__(self, store: Store, pipeline: Pipeline, gold: dict[str, list[Caption]]) -> None:
        self.store, self.pipeline, self.gold = store, pipeline, gold
        self.user, self.classes = user_named(store, "simulated curator"), Classes(kb=pipeline.kb)
        self.desks = Desks(store, pipeline, self.user.id)
        self.log: list[dict[str, Any]] = []
        with store.reading() as db:
            self.keys = articles.article_keys(db, _PROJECT)

    def served(self, order: str, seed: int) -> Iterator[Item]:
        chance, passed = random.Random(seed), list[Item]()
        while item := next_item(
            self.store,
            self.user,
            _PROJECT,
            strategy=order,
            filters=Filters(article=POOL),
            passed=passed[-1:],
            chance=chance,
            desks=self.desks,
        ):
            passed.append(item)
            yield item

    def disputed(self, rival: Pipeline) -> Iterator[Item]:
        """The captions on whose mentions two models differ most, for the names that they hold."""
        ranked = []
        for article_id in (at for at, key in self.keys.items() if key.startswith(POOL)):
            captions = self.desks.at(article_id).article.captions
            ours, theirs = (each.annotate_all(captions.values()) for each in (self.pipeline, rival))
            for at, *both in zip(captions, ours, theirs, strict=True):
                one, other = (
                    {(m.text, self.classes.of(m.identifiers)) for m in each.mentions}
                    for each in both
                )
                share = len({text for text, _ in one ^ other}) / (1 + len(one))
                ranked.append((-share, articles.draw("rival", str(at)), article_id, at))
        return (Item(article_id, at, "disagreement") for *_, article_id, at in sorted(ranked))

    def spend(self, items: Iterator[Item], budget: int) -> None:
        """A caption that was begun is finished, so its order may overspend a little."""
        while len(self.log) < budget and (item := next(items, None)):
            curator = self._curator(self.desks.at(item.article_id))
            if item.name:
                place = Place(item.caption_id, *item.span)
                is_shown = place in curator.desk.shown()
                curator.answer(Doubt("name" if is_shown else "missed", place, 0, 0))
            elif item.strategy == "reading":
                curator.review(curator.desk.article.captions)
            else:
                curator.review([item.caption_id])

    def scores(self) -> dict[str, float]:
        """Linked F1 of what the desks show: the decisions, and the proposals for the rest."""
        tallies: dict[str, list[list[float]]] = {POOL: [], OUTSIDE: []}
        for article_id, key in self.keys.items():
            curator = self._curator(Desk(self.store, self.pipeline, article_id, self.user.id))
            marks = mark(situation_of(curator.desk), curator.gold, self.classes, self.pipeline.kb)
            tallies[key.split()[0]] += marks.tallies
        return {
            f"{side}{suffix}": round(Tally(*np.sum(rows, 0)[columns].tolist()).scores()["f1"], 4)
            for side, rows in tallies.items()
            for suffix, columns in (("", slice(3, 6)), (" all", slice(0, 3)))
        }

    def retrained(self, seed: int, *, partly: bool) -> Pipeline:
        """With `partly`, the recognizer also learns from the decided spans of other captions."""
        reviewed = list(reviewed_articles(self.store))
        every = [each for article in reviewed for each in article]
        captions = [each.annotated() for each in every if each.complete]
        start, recipe = self.pipeline, Recipe(seed=seed)
        if partly:
            captions += [_partial(each) for each in every if each.decisions and not each.complete]
            settings = start.recognizer.settings.model_copy(update={"incomplete_captions": True})
            start = replace(start, recognizer=start.recognizer.with_settings(settings))
            # Undecided genes would count as the model's errors, and make familiar text seem new.
            recipe = recipe.model_copy(update={"familiar_f1": (-2.0, -1.0)})
        examples = Examples(captions, [[each.annotated() for each in one] for one in reviewed])
        plain = Pipeline(start.recognizer, start.linker, start.kb, "retrained")
        return Remembering.of(fine_tune(plain, examples, recipe, TrainingMonitor()))

    def _curator(self, desk: Desk) -> SimulatedCurator:
        gold = self.gold[desk.article.key]
        return SimulatedCurator(desk, self.user, self.classes, gold, self.log.append)


def _partial(reviewed: Reviewed) -> Caption:
    """The loss takes a span of another kind for no gene, and sums over the undecided tokens."""
    rejected = (each.place for each in reviewed.decisions if each.outcome == "rejected")
    others = tuple(Entity(place.start, place.end, "rejected") for place in rejected)
    return replace(reviewed.annotated(), complete=False, other_entities=others)
