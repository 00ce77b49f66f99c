"""Progress and messages for the command line. Standard output is kept for results."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bioid_core.progress import Progress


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
