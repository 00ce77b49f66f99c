"""How far two curators agree, on the captions that both marked complete."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from bioid_app.articles.resolving import answer, resolve
from bioid_app.articles.resources import current_knowledge_base
from bioid_core.kb import active_stamp
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.team import comparisons
from db.queries.team.comparisons import Shared
from db.queries.team.projects import curators
from db.records import ADJUDICATION, GENES, Place, States
from db.store import Store

__all__ = ["Agreement", "Pair", "Shared", "agreement"]


@dataclass
class Pair:
    curators: tuple[str, str]
    articles: int = 0
    captions: int = 0
    marked: int = 0
    """The one's gene and protein spans, plus the other's."""
    answers: Counter[tuple[str, str]] = field(default_factory=Counter)
    """What each said of the spans that both marked."""

    @property
    def common(self) -> int:
        return self.answers.total()

    @property
    def span_f1(self) -> float | None:
        return 2 * self.common / self.marked if self.marked else None

    @property
    def same_id(self) -> float | None:
        same = sum(times for (one, other), times in self.answers.items() if one == other)
        return same / self.common if self.common else None

    @property
    def kappa(self) -> float | None:
        """Cohen's. It is undefined where both gave one and the same answer throughout."""
        first, second = Counter[str](), Counter[str]()
        for (one, other), times in self.answers.items():
            first[one] += times
            second[other] += times
        alike = sum(times * second[label] for label, times in first.items())
        if self.same_id is None or alike == self.common**2:
            return None
        chance = alike / self.common**2
        return (self.same_id - chance) / (1 - chance)


@dataclass(frozen=True)
class Agreement:
    pairs: list[Pair]
    articles: list[Shared]
    """Those that several curators worked on."""

    @property
    def disputes(self) -> int:
        return sum(each.disputes for each in self.articles)

    @property
    def waiting(self) -> int:
        """Articles whose latest decisions are not yet counted."""
        return sum(not each.is_current for each in self.articles)


def agreement(store: Store, project_id: int, *, seconds: float = float("inf")) -> Agreement:
    """Compares the articles that changed, for at most `seconds`; a later call goes on."""
    stamp = active_stamp()
    with store.reading() as db:
        shared = comparisons.shared_articles(db, project_id, stamp)
        names = {at: name for name, at in curators(db).items()}
    deadline = time.monotonic() + seconds
    for at, each in enumerate(shared):
        if not each.is_current:
            shared[at] = _compare(store, each, stamp)
            if time.monotonic() > deadline:
                break
    pairs: dict[tuple[int, int], Pair] = {}
    for one, other, captions, marked, answers in (row for each in shared for row in each.pairs):
        if (one, other) not in pairs:
            pairs[one, other] = Pair((names[one], names[other]))
        pair = pairs[one, other]
        pair.articles += 1
        pair.captions += captions
        pair.marked += marked
        for first, second, times in answers:
            pair.answers[first, second] += times
    return Agreement(sorted(pairs.values(), key=lambda pair: pair.curators), shared)


def _compare(store: Store, article: Shared, stamp: str) -> Shared:
    article_id = article.article_id
    with store.reading() as db:
        layers, latest = log.read_layers(db, article_id), comparisons.latest_action(db, article_id)
    disputes, pairs = len(resolve(layers).disputed), list(_count_pairs(layers))
    article = article._replace(is_current=True, disputes=disputes, pairs=pairs)
    with store.writing() as db:
        if articles.lock_article(db, article_id):
            comparisons.write_comparison(db, article, latest, stamp)
    return article


def _count_pairs(layers: Mapping[int, States]) -> Iterator[list[Any]]:
    complete = {
        layer: {place.caption_id for place, d in states.items() if d.outcome == "complete"}
        for layer, states in layers.items()
    }
    for one, other in combinations(sorted(layers.keys() - {ADJUDICATION}), 2):
        if captions := complete[one] & complete[other]:
            first, second = _genes(layers[one], captions), _genes(layers[other], captions)
            answers = Counter((first[place], second[place]) for place in first.keys() & second)
            counted = [[*said, times] for said, times in sorted(answers.items())]
            yield [one, other, len(captions), len(first) + len(second), counted]


def _genes(states: States, captions: set[int]) -> dict[Place, str]:
    kb = current_knowledge_base()
    return {
        place: answer(decision, kb)
        for place, decision in states.items()
        if place.caption_id in captions and decision.outcome in GENES
    }
