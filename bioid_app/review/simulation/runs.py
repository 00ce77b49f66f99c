"""Runs a simulated curator over a corpus, and counts."""

import itertools
import math
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bioid_app.access.users import user_named
from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.adding import add_captions
from bioid_app.review.desk import Desk
from bioid_app.review.simulation.curator import ACTIONS, LogLine, SimulatedCurator
from bioid_app.review.simulation.orders import ORDERS, Order
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.genes import GeneTally
from bioid_core.evaluation.matching import Tally
from bioid_core.pipeline import Pipeline
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.captions import Caption, by_article
from db.store import Store

_STEP = "Simulating a curator"


@dataclass
class Simulation:
    papers: int
    mentions: int
    log: list[LogLine] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    """With the annotations that the curator ended with."""
    unreachable: int = 0
    """Gold mentions that the desk refuses: a malformed ID, or a span inside another."""
    curve: list[dict[str, float]] = field(default_factory=list)
    """How it stood while the genes were answered, and at the end."""
    accepting_steps: int = 0
    """With a limit: those that accepted the rest, once it was reached."""

    def figures(self) -> dict[str, Any]:
        keys = Counter(line["key"] for line in self.log)
        actions = Counter(line["action"] for line in self.log)
        return self.curve[-1] | {
            "decisions": len(self.log),
            "papers": self.papers,
            "mentions": self.mentions,
            "unreachable_mentions": self.unreachable,
            "actions": {name: actions[name] for name in ACTIONS},
            "shares": {k: keys[k] / max(1, len(self.log)) for k in ("enter", "2-5", "search")},
            "accepting_steps": self.accepting_steps,
            "curve": self.curve,
        }

    def add_point(self, curators: Sequence[SimulatedCurator]) -> None:
        def linked(only_known: bool) -> float:
            tallies = (each.tally_links(only_known=only_known) for each in curators)
            return Tally(*map(sum, zip(*tallies, strict=True))).scores()["f1"]

        genes = GeneTally.total(each.tally_genes() for each in curators).scores()
        self.curve.append(
            {
                "decisions_per_paper": len(self.log) / self.papers,
                "decisions_per_100_mentions": 100 * len(self.log) / self.mentions,
                "gene_table_precision": genes["p"],
                "gene_table_recall": genes["r"],
                "gene_table_f1": genes["f1"],
                "linked_f1": linked(False),
                "linked_known_f1": linked(True),
            }
        )


def simulate(
    pipeline: Pipeline,
    gold: Sequence[Caption],
    classes: Classes,
    *,
    order: str = "doubtful",
    per_paper: int | None = None,
    budget: float | None = None,
    progress: Progress = silent,
) -> Simulation:
    """With at most `per_paper` decisions in each paper, or a `budget` for 100 gold mentions.

    Without either, the curator checks what the desk asks, and then reads until all is right.
    """
    papers = by_article(gold)
    result = Simulation(len(papers), sum(len(caption.annotations) for caption in gold))
    if not result.mentions:
        raise InputError("The gold has no gene or protein annotations to replay.")
    if per_paper is not None and budget is not None:
        raise InputError("Give a number of decisions a paper or a budget, not both.")
    with tempfile.TemporaryDirectory() as folder, Store(f"sqlite:///{Path(folder, 's')}") as store:
        user, curators = user_named(store, "simulated curator"), list[SimulatedCurator]()
        bare = [[replace(c, annotations=(), other_entities=()) for c in each] for each in papers]
        added = add_captions(store, pipeline.kb, "Simulation", itertools.chain(*bare))
        for article_id, paper in zip(added.article_ids, papers, strict=True):
            progress("Reading", len(curators) / len(papers))
            desk = Desk(store, pipeline, article_id, user.id)
            curators.append(SimulatedCurator(desk, user, classes, paper, result.log))
        result.add_point(curators)
        for _ in (
            _by_rounds(curators, ORDERS[order], per_paper, progress)
            if budget is None
            else _by_urgency(curators, ORDERS[order], budget, result, progress)
        ):
            result.add_point(curators)
        if per_paper is None and budget is None:
            _read_all(curators, progress)
            result.add_point(curators)
        else:
            result.accepting_steps = sum(curator.accept_rest() for curator in curators)
        result.unreachable = sum(curator.unreachable for curator in curators)
        result.captions = list(exported_captions(store, added.project_id))
    return result


def _by_rounds(
    curators: Sequence[SimulatedCurator], order: Order, limit: int | None, progress: Progress
) -> Iterator[None]:
    """Pauses after each round, in which every paper gets one decision."""
    for number in itertools.count(1) if limit is None else range(1, limit + 1):
        asked = [(each, each.question(order)) for each in curators]
        waiting = [(each, q) for each, q in asked if q and (limit or q.is_needed)]
        if not waiting:
            return
        for done, (curator, question) in enumerate(waiting):
            progress(f"{_STEP}: decision {number} of each paper", done / len(waiting))
            curator.answer(question)
        yield


def _by_urgency(
    curators: Sequence[SimulatedCurator],
    order: Order,
    budget: float,
    result: Simulation,
    progress: Progress,
) -> Iterator[None]:
    """As if each paper were left at the same doubt. Pauses at each whole rate of decisions."""
    waiting = {each: question for each in curators if (question := each.question(order))}
    for rate in (min(budget, whole) for whole in range(1, math.ceil(budget) + 1)):
        while waiting and len(result.log) < math.floor(rate * result.mentions / 100):
            progress(_STEP, 100 * len(result.log) / result.mentions / budget)
            curator = max(waiting, key=lambda each: waiting[each].urgency)
            curator.answer(waiting.pop(curator))
            if following := curator.question(order):
                waiting[curator] = following
        yield
        if not waiting:
            return


def _read_all(curators: Sequence[SimulatedCurator], progress: Progress) -> None:
    for done, curator in enumerate(curators):
        progress(f"{_STEP}: reading the captions", done / len(curators))
        if curator.accept_rest():
            curator.count_step("bulk")
        curator.read()
