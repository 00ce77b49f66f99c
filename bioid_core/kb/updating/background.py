"""Runs an update in a thread, so that it goes on when the page that started it is closed."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from bioid_core.kb.updating.building import BuildReport, update
from bioid_core.support.errors import BioidError


@dataclass(frozen=True)
class UpdateState:
    step: str = ""
    """Empty unless an update is running."""
    share: float = 0.0
    report: BuildReport | None = None
    error: str = ""


class BackgroundUpdate:
    def __init__(self) -> None:
        self.state = UpdateState()
        self._starting = threading.Lock()

    def start(self, organisms: Sequence[str | int], *, then: Callable[[], None]) -> None:
        """`then` is called at the end, whatever the outcome."""
        with self._starting:
            if self.state.step:
                raise BioidError("The knowledge base is being updated already.")
            self.state = UpdateState("Starting the update")
        run = partial(self._run, organisms, then)
        threading.Thread(target=run, name="knowledge base update", daemon=True).start()

    def _run(self, organisms: Sequence[str | int], then: Callable[[], None]) -> None:
        try:
            self.state = UpdateState(report=update(organisms, progress=self._show))
        except BioidError as error:
            self.state = UpdateState(error=str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("Updating the knowledge base failed")
            self.state = UpdateState(error=f"The update failed: {error!r}")
        then()

    def _show(self, step: str, share: float) -> None:
        self.state = UpdateState(step, share)
