"""Quality by decisions spent, for each order of the queue.

Run `python -m benchmarks.learning_curves GOLD --results FILE`. Each seed splits some articles into
a pool and a held-out third. A simulated curator completes the captions that the queue serves from
the pool; at each budget the models are retrained, scored on the held-out third, and put to use.
Finished runs are kept in FILE, so the command can be stopped and run again.

The shipped models were trained on the same corpus, and have little left to learn from a pool of
this size. `--weak-start TRAIN` starts instead from small models trained on 25 articles of TRAIN.
"""

import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import plotly.graph_objects as go
import typer
from plotly.subplots import make_subplots

import bioid_core
from benchmarks.lab import save_plot
from bioid_app.access.users import user_named
from bioid_app.articles.importing import add_captions
from bioid_app.articles.suggesting import suggest_stale
from bioid_app.cli.console import print_table, say
from bioid_app.learning import charts, gate
from bioid_app.learning.material import reviewed_articles
from bioid_app.review.desk import Desk
from bioid_app.review.queue import STRATEGIES, next_item
from bioid_app.review.simulation import SimulatedCurator
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.report import summarize
from bioid_core.evaluation.scoring import ArticleScore, Scorer
from bioid_core.formats import read_captions
from bioid_core.kb import open_knowledge_base
from bioid_core.models import versions
from bioid_core.models.fitting import TrainingMonitor
from bioid_core.models.linker.answers import Link
from bioid_core.models.linker.linker import Linked, Linker
from bioid_core.models.settings import Settings
from bioid_core.pipeline import Pipeline
from bioid_core.support.home import home
from bioid_core.text.captions import Caption, by_article
from bioid_core.training import full as training
from bioid_core.training.finetuning import Examples, Recipe, fine_tune
from db.store import Store

Articles = Sequence[Sequence[Caption]]
Point = dict[str, Any]

_WEAK_ARTICLES = 25
_WEAK_SETTINGS = (
    "recognizer.epochs=6",
    "recognizer.batch_captions=16",
    "recognizer.hidden_width=48",
    "recognizer.word_width=32",
    "recognizer.whole_word_width=16",
    "recognizer.character_width=48",
    "linker.epochs=3",
    "linker.batch_mentions=100",
    "linker.embedding_steps=20",
)
_COLOURS = {"informative": charts.TEAL, "uncertain": charts.AMBER, "random": "#333a45"}


class _NoCandidates(Linker):
    """The ranking decides which key the curator presses, not what is decided; so it is spared."""

    def link(self, captions: Any, places: Sequence[Any], evidence: Any) -> Linked:
        return Linked([Link((), 1.0)] * len(places))


def main(
    gold: Path,
    results: Annotated[Path, typer.Option()],
    weak_start: Path | None = None,
    budgets: str = "250,500,1000",
    seeds: int = 3,
    size: Annotated[int, typer.Option(min=3, help="How many articles each seed draws.")] = 114,
    orders: str = "random,informative,uncertain",
    plot: Path | None = None,
) -> None:
    articles = by_article(read_captions([str(gold)]))
    size = min(size, len(articles))
    start = bioid_core.load(_weak_model(weak_start) if weak_start else versions.SHIPPED_FOLDER)
    steps = sorted(map(int, budgets.split(",")))
    about = {"format": 1, "model": start.version, "articles": size, "budgets": steps}
    kept: dict[str, Any] = {"about": about, "points": []}
    if results.exists():
        kept = json.loads(results.read_text())
    if kept["about"] != about:
        raise typer.BadParameter(f"{results} holds runs with other settings: {kept['about']}")
    for seed in range(1, seeds + 1):
        shuffled = random.Random(seed).sample(articles, size)
        held_out, pool = shuffled[: size // 3], shuffled[size // 3 :]
        done = {point["order"] for point in kept["points"] if point["seed"] == seed}
        todo = [order for order in orders.split(",") if order not in done]
        with tempfile.TemporaryDirectory() as folder:
            if todo:
                first = {"budget": 0, "decisions": 0, "captions": 0} | _scores(start, held_out)
                _fill(Path(folder, "pool"), start, pool)
            for order in todo:
                say(f"Seed {seed}, {order}")
                with Store(f"sqlite:///{Path(folder, 'pool')}") as filled:
                    filled.copy_to(Path(folder, order))
                with Store(f"sqlite:///{Path(folder, order)}") as store:
                    points = [first, *_curve(store, start, pool, held_out, order, steps, seed)]
                kept["points"] += [{"seed": seed, "order": order} | point for point in points]
                results.write_text(json.dumps(kept, separators=(",", ":")) + "\n")
    table = pd.DataFrame(kept["points"])
    _report(table)
    if plot:
        save_plot(_figure(table), plot)


def _weak_model(train: Path) -> Path:
    folder = home() / "benchmarks" / "weak-model"
    if not (folder / versions.CARD).exists():
        articles = random.Random(0).sample(by_article(read_captions([str(train)])), _WEAK_ARTICLES)
        captions = [caption for article in articles for caption in article]
        settings = Settings().changed(_WEAK_SETTINGS)
        training.train(captions, open_knowledge_base(), settings, folder, TrainingMonitor())
    return folder


def _fill(path: Path, start: Pipeline, pool: Articles) -> None:
    bare = (replace(c, annotations=(), other_entities=()) for article in pool for c in article)
    with Store(f"sqlite:///{path}") as store:
        add_captions(store, start.kb, None, bare)
        suggest_stale(store, start)


def _curve(
    store: Store,
    start: Pipeline,
    pool: Articles,
    held_out: Articles,
    order: str,
    budgets: Sequence[int],
    seed: int,
) -> Iterator[Point]:
    user, same = user_named(store, "simulated curator"), Classes(kb=start.kb)
    gold, chance = {article[0].article: article for article in pool}, random.Random(seed)
    model, log = start, list[Any]()
    for budget in budgets:
        # Only the uncertainty orders need all suggestions fresh; a desk refreshes its own.
        if order in ("informative", "uncertain"):
            suggest_stale(store, model)
        at_desk = replace(model, linker=_NoCandidates(model.linker.builder, model.linker.network))
        while len(log) < budget and (
            item := next_item(store, user, 1, strategy=order, chance=chance)
        ):
            desk = Desk(store, at_desk, item.article_id, user.id)
            curator = SimulatedCurator(desk, user, same, gold[desk.article.key], log.append)
            curator.review([item.caption_id])
        reviewed = list(reviewed_articles(store))
        examples = Examples(
            [each.annotated() for article in reviewed for each in article if each.complete],
            [[each.annotated() for each in article] for article in reviewed],
        )
        model = replace(
            fine_tune(start, examples, Recipe(seed=seed), TrainingMonitor()), version=f"{budget}"
        )
        spent = {"budget": budget, "decisions": len(log), "captions": len(examples.complete)}
        yield spent | _scores(model, held_out)


def _scores(model: Pipeline, held_out: Articles) -> dict[str, float]:
    """The gate's two measures, without the second pass that top-1 would take."""
    scorer, score = Scorer(model, Classes(kb=model.kb)), ArticleScore()
    for each in model.annotate_all(caption for article in held_out for caption in article):
        scorer.end_to_end(score, each.caption, each.mentions)
    figures = summarize([score])
    return {name: round(figures[name]["f1"], 4) for name in gate.GUARDED}


def _report(table: pd.DataFrame) -> None:
    """A lead is over random on the same split; its range is that of the seeds."""
    table = table.assign(mean=table[list(gate.GUARDED)].mean(axis=1))
    drawn = table[table["order"] == "random"].set_index(["seed", "budget"])["mean"]
    table["lead"] = 100 * (table["mean"] - table.join(drawn.rename("r"), ["seed", "budget"])["r"])
    rows = []
    for (order, budget), runs in table.groupby(["order", "budget"], sort=False):
        lead = "{:+.2f} ({:+.2f} to {:+.2f})".format(*runs["lead"].agg(["mean", "min", "max"]))
        means = runs[[*gate.GUARDED, "mean"]].mean()
        rows.append((order, budget, round(runs["captions"].mean()), *means, lead))
    print_table(("order", "decisions", "captions", *gate.GUARDED, "mean", "lead in points"), rows)


def _figure(table: pd.DataFrame) -> go.Figure:
    figure = make_subplots(1, 2, subplot_titles=[gate.MEASURES[name] for name in gate.GUARDED])
    for column, name in enumerate(gate.GUARDED, 1):
        # The splits differ more than the orders do, so each seed's gain over its start is drawn.
        gain = 100 * (table[name] - table.groupby(["order", "seed"])[name].transform("first"))
        for order, runs in table.assign(gain=gain).groupby("order", sort=False):
            gains = runs.groupby("budget")["gain"]
            mean = gains.mean()
            line = go.Scatter(
                x=runs.groupby("budget")["decisions"].mean(),
                y=mean,
                error_y={
                    "array": gains.max() - mean,
                    "arrayminus": mean - gains.min(),
                    "thickness": 1,
                },
                name=STRATEGIES[str(order)],
                line={"color": _COLOURS.get(str(order), charts.GRAY)},
                showlegend=column == 1,
            )
            figure.add_trace(line, 1, column)
    figure.update_xaxes(title="Decisions")
    figure.update_yaxes(title="Points gained (mean and range of the seeds)", col=1)
    legend = {"orientation": "h", "y": -0.2}
    return figure.update_layout(margin={"l": 60, "r": 10, "t": 30, "b": 30}, legend=legend)


if __name__ == "__main__":
    typer.run(main)
