"""Runs a simulated curator over a corpus, and counts."""

import heapq
import math
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bioid_app.access.users import user_named
from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.adding import add_captions
from bioid_app.review.desk import Desk
from bioid_app.review.doubts import situation_of
from bioid_app.review.simulation.curator import ACTIONS, Entry, SimulatedCurator
from bioid_app.review.simulation.marking import mark
from bioid_app.review.simulation.orders import ORDERS, Order
from bioid_app.suggesting.doubts.asking import WORTH_ASKING, Doubt
from bioid_app.suggesting.doubts.estimating import estimate
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.matching import Tally
from bioid_core.pipeline import Pipeline
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.captions import Caption, by_article
from db.store import Store


@dataclass
class Simulation:
    log: list[Entry] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    """With the annotations that the curator ended with."""
    mentions: int = 0
    unreachable: int = 0
    """Gold mentions that the desk refuses: a malformed ID, or a span inside another."""
    curve: list[dict[str, float]] = field(default_factory=list)
    """With a budget: how it stood at each whole rate of decisions, and at the end."""
    accepting_steps: int = 0
    """With a budget: those that accepted the rest, once it was spent."""

    def figures(self) -> dict[str, Any]:
        keys = Counter(entry["key"] for entry in self.log)
        actions = Counter(entry["action"] for entry in self.log)
        figures = {
            "decisions_per_100_mentions": 100 * len(self.log) / max(1, self.mentions),
            "decisions": len(self.log),
            "mentions": self.mentions,
            "unreachable_mentions": self.unreachable,
            "actions": {name: actions[name] for name in ACTIONS},
            "shares": {k: keys[k] / max(1, len(self.log)) for k in ("enter", "2-5", "search")},
        }
        if self.curve:
            figures |= self.curve[-1] | {
                "accepting_steps": self.accepting_steps,
                "curve": self.curve,
            }
        return figures


def simulate(
    pipeline: Pipeline,
    gold: Sequence[Caption],
    classes: Classes,
    *,
    grouping: bool = True,
    order: str = "doubtful",
    budget: float | None = None,
    progress: Progress = silent,
) -> Simulation:
    """`budget` is decisions for 100 gold mentions. Without one, it goes on until all is right."""
    result = Simulation(mentions=sum(len(caption.annotations) for caption in gold))
    if not result.mentions:
        raise InputError("The gold has no gene or protein annotations to replay.")
    if budget is None and order == "random":
        raise InputError("The random order needs a budget.")
    step = f"Simulating a curator {'with' if grouping else 'without'} grouping"
    with project_of(pipeline, gold, classes, result.log.append, grouping) as project:
        if budget is not None:
            _spend(
                list(project.curators(progress, "Reading")), ORDERS[order], budget, result, progress
            )
        else:
            for curator in project.curators(progress, step):
                if grouping and order == "doubtful":
                    _answer_doubts(curator)
                curator.review(curator.desk.article.captions)
                result.unreachable += curator.unreachable
        result.captions = list(exported_captions(project.store, project.id))
    return result


class Project(NamedTuple):
    store: Store
    id: int
    curators: Callable[[Progress, str], Iterator[SimulatedCurator]]
    """One for each article. Its desk opens in its turn, and knows what was decided before."""


@contextmanager
def project_of(
    pipeline: Pipeline,
    gold: Sequence[Caption],
    classes: Classes,
    count: Callable[[Entry], None],
    grouping: bool = True,
) -> Iterator[Project]:
    """The gold's bare captions, in a store of their own."""
    with tempfile.TemporaryDirectory() as folder, Store(f"sqlite:///{Path(folder, 's')}") as store:
        user = user_named(store, "simulated curator")
        bare = (replace(caption, annotations=(), other_entities=()) for caption in gold)
        imported = add_captions(store, pipeline.kb, "Simulation", bare)

        def curators(progress: Progress, step: str) -> Iterator[SimulatedCurator]:
            articles = zip(imported.article_ids, by_article(gold), strict=True)
            for done, (article_id, article) in enumerate(articles):
                progress(step, done / len(imported.article_ids))
                desk = Desk(store, pipeline, article_id, user.id)
                yield SimulatedCurator(desk, user, classes, article, count, grouping)

        yield Project(store, imported.project_id, curators)


class _Standing(NamedTuple):
    question: Doubt | None
    sums: np.ndarray
    """Estimated errors, true errors, and the tallies of links."""


def _look(curator: SimulatedCurator, order: Order) -> _Standing:
    situation = situation_of(curator.desk)
    found = estimate(situation)
    marks = mark(situation, curator.gold, curator.classes, curator.desk.pipeline.kb)
    question = next(filter(curator.is_new, order(situation, found)), None)
    return _Standing(question, np.array([found.total, marks.errors, *np.sum(marks.tallies, 0)]))


def _answer_doubts(curator: SimulatedCurator) -> None:
    while (doubt := _look(curator, ORDERS["doubtful"]).question) and doubt.worth >= WORTH_ASKING:
        curator.answer(doubt)
    if curator.accept_rest():
        curator.count({"article": curator.desk.article.key, "action": "bulk", "key": "other"})


def _spend(
    curators: Sequence[SimulatedCurator],
    order: Order,
    budget: float,
    result: Simulation,
    progress: Progress,
) -> None:
    """The best question of all comes next, as if each article were left at the same doubt."""
    standings = [_look(curator, order) for curator in curators]
    waiting = [
        (-each.question.worth, at, each.question)
        for at, each in enumerate(standings)
        if each.question
    ]
    heapq.heapify(waiting)

    def spend_up_to(rate: float) -> None:
        while waiting and len(result.log) < math.floor(rate * result.mentions / 100):
            progress("Simulating a curator", 100 * len(result.log) / result.mentions / budget)
            _, at, question = heapq.heappop(waiting)
            curators[at].answer(question)
            standings[at] = _look(curators[at], order)
            if following := standings[at].question:
                heapq.heappush(waiting, (-following.worth, at, following))

    for rate in (*range(math.ceil(budget)), budget):
        spend_up_to(rate)
        estimated, true, *links = np.sum([each.sums for each in standings], axis=0).tolist()
        result.curve.append(
            {
                "decisions_per_100_mentions": 100 * len(result.log) / result.mentions,
                "linked_f1": Tally(*links[:3]).scores()["f1"],
                "linked_known_f1": Tally(*links[3:]).scores()["f1"],
                "estimated_errors": estimated,
                "true_errors": int(true),
            }
        )
        if not waiting:
            break
    result.accepting_steps = sum(curator.accept_rest() for curator in curators)
    result.unreachable = sum(curator.unreachable for curator in curators)
