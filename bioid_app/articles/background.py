"""Gives articles their suggestions while curators work."""

import logging
import threading
from dataclasses import dataclass

from bioid_app.articles.resources import current_pipeline, current_store
from bioid_app.articles.suggesting import suggest_stale
from bioid_core.support.errors import BioidError

_RECHECK_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Activity:
    step: str = ""
    """Empty while there is nothing to do."""
    share: float = 0.0
    error: str = ""


class Suggester:
    """What is left to do is read from the store, so work goes on after a crash or a new model."""

    def __init__(self) -> None:
        self.activity = Activity()
        self._woken = threading.Event()
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="suggester", daemon=True)

    def wake(self) -> None:
        self._woken.set()
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()

    def _run(self) -> None:
        while True:
            self._woken.wait(_RECHECK_SECONDS)
            self._woken.clear()
            try:
                pipeline = current_pipeline(self.report)
                suggest_stale(
                    current_store(),
                    pipeline,
                    progress=self.report,
                    go_on=lambda: current_pipeline() is pipeline,  # noqa: B023
                )
                self.activity = Activity()
            except BioidError as error:
                self.activity = Activity(error=str(error))
            except Exception as error:
                logging.getLogger(__name__).exception("Making suggestions failed")
                self.activity = Activity(error=f"Making suggestions failed: {error!r}")

    def report(self, step: str, share: float) -> None:
        self.activity = Activity(step, share)


suggester = Suggester()
