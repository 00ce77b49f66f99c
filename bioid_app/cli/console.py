"""Progress and messages for the command line. Standard output is kept for results."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import bioid_core
from bioid_core.support.progress import Progress, silent

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline


def load_pipeline(model: Path | None = None, *, progress: Progress = silent) -> "Pipeline":
    """For a command that goes on to annotate: it has the process to itself, and tunes it."""
    bioid_core.tune_process()
    return bioid_core.load(model, progress=progress)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A live bar on a terminal; elsewhere a line for each step."""
    if not sys.stderr.isatty():
        yield _StepLines()
        return

    import rich.console
    import rich.progress

    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        console=rich.console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda step, share: bar.update(task, description=step, completed=share, visible=True)


class _StepLines:
    def __init__(self) -> None:
        self._step = ""

    def __call__(self, step: str, share: float) -> None:
        if step != self._step:
            self._step = step
            say(step)


@contextmanager
def output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces `path` only once it is written whole."""
    from bioid_core.support.files import replacing, writing

    if path is None or str(path) == "-":
        with writing("the output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    with writing(path):
        special = path.exists() and not path.is_file()  # A device or a pipe cannot be replaced.
        with nullcontext(path) if special else replacing(path) as draft, draft.open("wb") as file:
            yield file


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    import rich.box
    import rich.console
    import rich.table

    table = rich.table.Table(*headers, box=rich.box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*(f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row))
    rich.console.Console(markup=False, highlight=False).print(table)
