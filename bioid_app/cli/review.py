"""Commands that start the app, or play its curator."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from bioid_app.cli.console import load_pipeline, output, print_table, progress_bar, say
from bioid_app.cli.options import AsJson, ClassesFile, Gold, Model

commands = typer.Typer()

_CURVE_COLUMNS = {
    "simulated decisions a paper": ("decisions_per_paper", ".1f"),
    "for 100 mentions": ("decisions_per_100_mentions", ".1f"),
    "gene table F1": ("gene_table_f1", ".3f"),
    "precision": ("gene_table_precision", ".3f"),
    "recall": ("gene_table_recall", ".3f"),
    "linked F1": ("linked_f1", ".3f"),
}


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
    per_paper: Annotated[
        int | None,
        typer.Option(min=0, help="Stop after so many decisions in each paper; accept the rest."),
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(
            min=0, max=1000, help="Stop after so many decisions for 100 mentions; accept the rest."
        ),
    ] = None,
    order: Annotated[
        Literal["doubtful", "reading", "random"], typer.Option(help="Which gene comes next.")
    ] = "doubtful",
    model: Model = None,
) -> None:
    """Show how right the gene table gets with each decision of a simulated curator."""
    from bioid_app.review import simulation
    from bioid_core import formats
    from bioid_core.evaluation.classes import Classes
    from bioid_core.text.gold import gold_only

    with progress_bar() as progress:
        captions = list(gold_only(formats.read_captions([gold], report=say), say))
        pipeline = load_pipeline(model, progress=progress)
        same = Classes.read(classes, pipeline.kb)
        result = simulation.simulate(
            pipeline,
            captions,
            same,
            order=order,
            per_paper=per_paper,
            budget=budget,
            progress=progress,
        )
    if log:
        with output(log) as file:
            file.writelines(f"{json.dumps(line)}\n".encode() for line in result.log)
    if out:
        with output(out) as file:
            formats.write_captions(result.captions, "bioc", file)
    if as_json:
        print(json.dumps(result.figures()))
    else:
        rows = (
            [format(point[name], style) for name, style in _CURVE_COLUMNS.values()]
            for point in result.curve
        )
        print_table(tuple(_CURVE_COLUMNS), rows)
