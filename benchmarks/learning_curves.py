"""Linked F1 by decisions spent, for each order of the queue.

Run `python -m benchmarks.learning_curves GOLD names:400 random:400,1000 --results FILE`. Each seed
draws a pool from the curated captions of GOLD's articles. The others stay outside: they are in the
same project, but never served. An `r` after a budget also scores models retrained at that point.
Finished runs are kept in FILE, so the command can be stopped and run again.
"""

import gc
import json
import lzma
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import plotly.graph_objects as go
import typer
from plotly.subplots import make_subplots

import bioid_core
from benchmarks.lab import save_plot
from benchmarks.pool import OUTSIDE, POOL, Articles, Remembering, Run, divide, fill
from bioid_app.cli.console import say
from bioid_app.learning import charts
from bioid_app.review.queue import STRATEGIES
from bioid_core.formats import read_captions
from bioid_core.models import versions
from bioid_core.text.captions import by_article
from db.store import Store

Point = dict[str, Any]

_PLAN = re.compile(r"(\w+):(\d+r?(?:,\d+r?)*)")
_SCORES = [POOL, OUTSIDE, f"{POOL} all", f"{OUTSIDE} all"]
_COLOURS = {"names": charts.TEAL, "random": "#333a45", "uncertain": charts.AMBER}


def main(
    gold: Path,
    plans: Annotated[list[str], typer.Argument(help="Each is an order and its budgets.")],
    results: Annotated[Path, typer.Option()],
    seeds: str = "1,2,3,4,5",
    size: Annotated[int, typer.Option(min=1, help="How many articles the pool has.")] = 100,
    rival: Annotated[Path | None, typer.Option(help='The second model of "disagreement".')] = None,
    plot: Path | None = None,
) -> None:
    gc.set_threshold(200_000)  # Collecting among all that is remembered is slow.
    orders = dict(_parse(plan, rival) for plan in plans)
    start, corpus = Remembering.of(bioid_core.load(versions.SHIPPED_FOLDER)), _unseen(gold)
    if size >= len(corpus):
        raise typer.BadParameter(f"{gold} has {len(corpus)} articles, and some must stay outside.")
    about = {"format": 2, "model": start.version, "pool": size}
    kept: dict[str, Any] = {"about": about, "points": []}
    if results.exists():
        kept = json.loads(results.read_text())
    if kept["about"] != about:
        raise typer.BadParameter(f"{results} holds runs with other settings: {kept['about']}")
    for seed in map(int, seeds.split(",")):
        run = {"corpus": gold.name, "seed": seed}
        done = {point["order"] for point in kept["points"] if run.items() <= point.items()}
        todo = {order: budgets for order, budgets in orders.items() if order not in done}
        for order, points in _curves(start, corpus, size, seed, todo, rival) if todo else ():
            kept["points"] += [run | {"order": order} | point for point in points]
            results.write_text(json.dumps(kept, separators=(",", ":")) + "\n")
    table = pd.DataFrame(kept["points"]).query("corpus == @gold.name")
    _report(table)
    if plot:
        save_plot(_figure(table[~table["retrained"]]), plot)


def _parse(plan: str, rival: Path | None) -> tuple[str, list[str]]:
    orders = [*STRATEGIES, *["disagreement"] * bool(rival)]
    if not (found := _PLAN.fullmatch(plan)) or found[1] not in orders:
        raise typer.BadParameter(f"{plan} is not like random:400,1000r, with one of {orders}.")
    return found[1], found[2].split(",")


def _unseen(gold: Path) -> Articles:
    """Without the articles that SourceData shares with Bio-ID, and captions that have no gold."""
    shared = set()
    if gold.name.endswith(".jsonl.xz"):
        with lzma.open(gold) as file:
            shared = {row["article"] for row in map(json.loads, file) if row.get("in_bioid")}
    captions = read_captions([str(gold)])
    curated = (c for c in captions if c.complete is not False and c.article not in shared)
    return [each for each in by_article(curated) if any(c.annotations for c in each)]


def _curves(
    start: Remembering,
    corpus: Articles,
    size: int,
    seed: int,
    orders: dict[str, list[str]],
    rival: Path | None,
) -> Iterator[tuple[str, list[Point]]]:
    gold = divide(corpus, size, seed)
    for key in [key for key in start.linked if key[2].choices or key[3]]:
        del start.linked[key]
    with tempfile.TemporaryDirectory() as name, Store(f"sqlite:///{name}/filled") as filled:
        fill(filled, start, gold)
        first = _point(0, untouched := Run(filled, start, gold)) | untouched.scores()
        for order, budgets in orders.items():
            filled.copy_to(Path(name, order))
            with Store(f"sqlite:///{name}/{order}") as store:
                run, points = Run(store, start, gold), [first]
                if rival and order == "disagreement":
                    items = run.disputed(bioid_core.load(rival))
                else:
                    items = run.served(order, seed)
                for step in budgets:
                    run.spend(items, budget := int(step.removesuffix("r")))
                    points.append(_point(budget, run) | run.scores())
                    say(f"Seed {seed}, {order}: {points[-1]}")
                    if step.endswith("r"):
                        # New suggestions would change what the run serves next, so it is copied.
                        store.copy_to(copy := Path(name, f"{order}-{step}"))
                        with Store(f"sqlite:///{copy}") as other:
                            model = run.retrained(seed, partly=order == "names")
                            scores = Run(other, model, gold).scores()
                        points.append(points[-1] | scores | {"retrained": True})
            yield order, points


def _point(budget: int, run: Run) -> Point:
    captions = sum(entry["action"] == "complete" for entry in run.log)
    return {"budget": budget, "decisions": len(run.log), "captions": captions, "retrained": False}


def _report(table: pd.DataFrame) -> None:
    """The plain scores leave out predictions on gold mentions without an ID; "all" count them."""
    rows = []
    for (order, budget, retrained), runs in table.groupby(["order", "budget", "retrained"]):
        run = order, budget, "yes" * bool(retrained), len(runs), round(runs["captions"].mean())
        spread = "{:.3f} to {:.3f}".format(*runs[POOL].agg(["min", "max"]))
        rows.append((*run, *runs[_SCORES].mean(), spread))
    heads = "order", "decisions", "retrained", "seeds", "captions", *_SCORES, "pool's range"
    say(pd.DataFrame(rows, columns=heads).to_string(index=False, float_format="{:.3f}".format))


def _figure(table: pd.DataFrame) -> go.Figure:
    figure = make_subplots(1, 2, shared_yaxes=True, subplot_titles=["In the pool", "Outside it"])
    for column, side in enumerate((POOL, OUTSIDE), 1):
        # The pools differ more than the orders do, so each seed's gain over its start is drawn.
        gain = 100 * (table[side] - table.groupby(["order", "seed"])[side].transform("first"))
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
                name=STRATEGIES.get(str(order), str(order)),
                line={"color": _COLOURS.get(str(order), charts.GRAY)},
                showlegend=column == 1,
            )
            figure.add_trace(line, 1, column)
    figure.update_xaxes(title="Decisions")
    figure.update_yaxes(title="Points of linked F1 gained (mean and range)", col=1)
    legend = {"orientation": "h", "y": -0.2}
    return figure.update_layout(margin={"l": 60, "r": 10, "t": 30, "b": 30}, legend=legend)


if __name__ == "__main__":
    typer.run(main)
