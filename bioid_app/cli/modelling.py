"""Commands that train and evaluate models."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bioid_app.cli.console import load_pipeline, output, print_table, progress_bar, say
from bioid_app.cli.options import AsJson, ClassesFile, Inputs, Model

if TYPE_CHECKING:
    from bioid_core.zhou2020.reproduction.results import Results

commands = typer.Typer()


@commands.command()
def evaluate(
    gold: Annotated[
        list[str], typer.Argument(metavar="GOLD...", help="Annotated files, folders or archives.")
    ],
    classes: ClassesFile = None,
    as_json: AsJson = False,
    model: Model = None,
    errors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each error here as a JSON line.")
    ] = None,
) -> None:
    """Score the model against annotated captions."""
    from bioid_core.evaluation import report
    from bioid_core.evaluation.classes import Classes
    from bioid_core.models.corpora import read_corpora

    with progress_bar() as progress:
        captions = read_corpora(gold, say)
        pipeline = load_pipeline(model, progress=progress)
        same = Classes.read(classes, pipeline.kb)
        result = report.evaluate(pipeline, captions, same, progress=progress)
    if errors:
        with output(errors) as file:
            file.writelines(f"{json.dumps(each._asdict())}\n".encode() for each in result.mistakes)
    if as_json:
        print(json.dumps(result.figures))
    else:
        _print_figures(result.figures)


@commands.command()
def train(
    inputs: Inputs,
    folder: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="Where to write the result.")
    ] = Path("model"),
    what: Annotated[
        str, typer.Option(help="models; or, from any plain text, word-vectors or language-model.")
    ] = "models",
    preset: Annotated[str, typer.Option(help="default or paper.")] = "default",
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="PART.NAME=VALUE", help="Change a setting.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the data.")] = None,
    width: Annotated[
        int | None, typer.Option(min=4, help="Of word vectors or a language model.")
    ] = None,
    seed: int = 1,
) -> None:
    """Train a recognizer and a linker on annotated captions. Run it again to resume."""
    from bioid_core import InputError
    from bioid_core.kb import open_knowledge_base
    from bioid_core.models import training
    from bioid_core.models.corpora import read_corpora
    from bioid_core.networks.fitting import TrainingMonitor
    from bioid_core.networks.weights import CONTEXT_FILE
    from bioid_core.zhou2020.embeddings.fitted import CONTEXT_WIDTH, EPOCHS
    from bioid_core.zhou2020.embeddings.language_model import train_language_model
    from bioid_core.zhou2020.embeddings.word_vectors import train_word_vectors
    from bioid_core.zhou2020.presets import choose

    if what not in (kinds := ("models", "word-vectors", "language-model")):
        raise InputError(f'Cannot train "{what}". Choose one of: {", ".join(kinds)}.')
    both = [f"seed={seed}", *([f"epochs={epochs}"] if epochs else [])]
    shared = [f"{part}.{change}" for part in ("recognizer", "linker") for change in both]
    chosen, trainer = choose(preset, [*shared, *(changes or [])])
    captions = read_corpora(inputs, say)
    texts = [caption.text for caption in captions]
    training.make_folder(folder)
    with progress_bar() as progress:
        monitor, written = TrainingMonitor(progress=progress, checkpoints=folder), folder
        if what == "word-vectors":
            written = folder / "word_vectors.txt"
            train_word_vectors(
                texts,
                written,
                width=width or 200,
                epochs=epochs or EPOCHS,
                seed=seed,
                monitor=monitor,
            )
        elif what == "language-model":
            written = folder / CONTEXT_FILE
            side = (width or CONTEXT_WIDTH) // 2
            train_language_model(
                texts, written, side_width=side, epochs=epochs or EPOCHS, seed=seed, monitor=monitor
            )
        else:
            kb = open_knowledge_base(progress=progress)
            training.train(captions, kb, chosen, folder, monitor, trainer)
    say(f"Wrote {written}.")


@commands.command()
def reproduce(
    training: Annotated[str, typer.Argument(metavar="TRAIN", help="Annotated captions to fit on.")],
    test: Annotated[str, typer.Argument(metavar="TEST", help="Annotated captions to score on.")],
    classes: ClassesFile = None,
    path: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="Keeps the finished experiments.")
    ] = Path("paper-results.json"),
    budget: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE", help="Such as share=0.5, recognizer_epochs=8, width=200."
        ),
    ] = None,
    only: Annotated[
        str, typer.Option(help="Run only the experiments that start so: table3, table4, curve.")
    ] = "",
    work: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For checkpoints; else in the data folder.")
    ] = None,
) -> None:
    """Reproduce the paper's Tables 3 and 4 and its learning curves. Run it again to resume."""
    from bioid_core.evaluation.classes import Classes
    from bioid_core.formats import read_captions
    from bioid_core.kb import open_knowledge_base
    from bioid_core.support.home import home
    from bioid_core.zhou2020.reproduction import running
    from bioid_core.zhou2020.reproduction.results import Results

    results = Results.read(path).with_budget(budget or [])
    with progress_bar() as progress:
        kb = open_knowledge_base(progress=progress)
        same = Classes.read(classes, kb)
        results = running.reproduce(
            list(read_captions([training], report=say)),
            list(read_captions([test], report=say)),
            kb,
            same,
            results=results,
            save=lambda so_far: so_far.write(path),
            work=work or home() / "reproduction",
            only=only,
            progress=progress,
        )
    _print_experiments(results)


def _print_experiments(results: "Results") -> None:
    from bioid_core.zhou2020.reproduction.curves import MEASURES, fit_curve, learning_curve

    print(f"{results.cpu_seconds / 60:.1f} CPU-minutes on the budget {results.budget}")
    print_table(
        ("F1", *MEASURES),
        (
            (name, *(run.figures.get(measure, {}).get("f1", "") for measure in MEASURES))
            for name, run in results.runs.items()
        ),
    )
    for measure in MEASURES:
        if curve := fit_curve(learning_curve(results, measure)):
            print("{} F1 = {:.4f} − {:.4f} × {:.3f}^n".format(measure, *curve))


def _print_figures(figures: dict[str, Any]) -> None:
    from bioid_core.evaluation import tables as t

    print(t.heading(figures))
    for make in (t.scores, t.ranking, t.sides, t.others, t.novelty, t.organisms, t.errors, t.names):
        headers, rows = make(figures)
        if rows:
            print_table(headers, [["–" if cell is None else cell for cell in row] for row in rows])
