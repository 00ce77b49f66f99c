"""Work in a thread, which goes on when the page that started it is closed."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bioid_core.support.errors import BioidError, explain
from bioid_core.support.progress import Progress

T = TypeVar("T")


@dataclass(frozen=True)
class JobState(Generic[T]):
    step: str = ""
    """Empty unless the job is at work."""
    share: float = 0.0
    result: T | None = None
    error: str = ""


class BackgroundJob(Generic[T]):
    """One run at a time. Any thread may read `state`."""

    def __init__(self, name: str) -> None:
        self.name = name
        """What it does, as the start of a sentence: "Making suggestions"."""
        self.state: JobState[T] = JobState()
        self._busy = threading.Lock()
        self._woken = threading.Event()

    def start(
        self, work: Callable[[Progress], T], *, then: Callable[[], None] = lambda: None
    ) -> None:
        """Runs `work` once. `then` is called at its end, whatever the outcome."""
        if not self._busy.acquire(blocking=False):
            raise BioidError(f"{self.name} is under way already.")
        self.report(self.name, 0.0)

        def once() -> None:
            self.state = self._outcome(work)
            self._busy.release()
            then()

        threading.Thread(target=once, name=self.name, daemon=True).start()

    def repeat(self, work: Callable[[Progress], T], *, seconds: float) -> None:
        """Runs `work` now and then every so often. A later call only brings the next run on."""

        def always() -> None:
            while True:
                self._woken.wait(seconds)
                self._woken.clear()
                self.state = self._outcome(work)

        self._woken.set()
        if self._busy.acquire(blocking=False):
            threading.Thread(target=always, name=self.name, daemon=True).start()

    def report(self, step: str, share: float) -> None:
        self.state = JobState(step, share)

    def _outcome(self, work: Callable[[Progress], T]) -> JobState[T]:
        try:
            return JobState(result=work(self.report))
        except Exception as error:
            return JobState(error=explain(self.name, error))
