"""Commands that start the app, or play its curator."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from bioid_app.cli.console import load_pipeline, output, print_table, progress_bar, say
from bioid_app.cli.options import AsJson, ClassesFile, Gold, Model

commands = typer.Typer()


class Order(StrEnum):
    DOUBTFUL = "doubtful"
    READING = "reading"
    RANDOM = "random"


@commands.command()
def app(
    host: Annotated[str, typer.Option(help="Any other address needs sign-in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Start the app."""
    from bioid_core.kb.index.early_indexing import index_meanwhile

    index_meanwhile()
    from bioid_app.web.server import serve

    serve(host, port, open_browser=browser)


@commands.command()
def simulate(
    gold: Gold,
    classes: ClassesFile = None,
    as_json: AsJson = False,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a JSON line for each decision.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write the final annotations as BioC.")
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(
            min=0, max=1000, help="Stop after so many decisions for 100 mentions; accept the rest."
        ),
    ] = None,
    order: Annotated[Order, typer.Option(help="Which name comes next.")] = Order.DOUBTFUL,
    baseline: Annotated[
        bool, typer.Option(help="Without a budget, also run without grouping.")
    ] = True,
    model: Model = None,
) -> None:
    """Count the decisions that a simulated curator needs to reach the gold annotations."""
    from bioid_app.review import simulation
    from bioid_core import formats
    from bioid_core.evaluation.classes import Classes
    from bioid_core.text.gold import gold_only

    with progress_bar() as progress:
        captions = list(gold_only(formats.read_captions([gold], report=say), say))
        pipeline = load_pipeline(model, progress=progress)
        same = Classes.read(classes, pipeline.kb)
        result = simulation.simulate(
            pipeline, captions, same, order=order.value, budget=budget, progress=progress
        )
        figures = result.figures()
        if baseline and budget is None:
            alone = simulation.simulate(pipeline, captions, same, grouping=False, progress=progress)
            figures["without_grouping"] = alone.figures()
    if log:
        with output(log) as file:
            file.writelines(f"{json.dumps(entry)}\n".encode() for entry in result.log)
    if out:
        with output(out) as file:
            formats.write_captions(result.captions, "bioc", file)
    if as_json:
        print(json.dumps(figures))
    elif budget is None:
        _print_effort(figures)
    else:
        _print_curve(figures["curve"])


def _print_curve(curve: list[dict[str, float]]) -> None:
    print_table(
        ("simulated decisions per 100 mentions", "linked F1", "estimated errors", "true errors"),
        (
            (
                f"{point['decisions_per_100_mentions']:.1f}",
                f"{point['linked_f1']:.3f}",
                f"{point['estimated_errors']:.0f}",
                point["true_errors"],
            )
            for point in curve
        ),
    )


def _print_effort(figures: dict[str, Any]) -> None:
    runs = {"with grouping": figures, "without": figures.get("without_grouping")}
    print_table(
        ("simulated", "decisions", "per 100 mentions", "Enter", "2-5", "search"),
        (
            (
                name,
                run["decisions"],
                f"{run['decisions_per_100_mentions']:.1f}",
                *(f"{share:.0%}" for share in run["shares"].values()),
            )
            for name, run in runs.items()
            if run
        ),
    )
