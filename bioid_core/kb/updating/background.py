"""The one update that runs in a server's background, whichever page started it."""

from collections.abc import Callable, Sequence

from bioid_core.kb.updating.building import BuildReport, update
from bioid_core.support.background import BackgroundJob, JobState


class _Updater:
    def __init__(self) -> None:
        self._job = BackgroundJob[BuildReport]("Updating the knowledge base")

    @property
    def state(self) -> JobState[BuildReport]:
        return self._job.state

    def start(
        self, organisms: Sequence[str | int], *, then: Callable[[], None] = lambda: None
    ) -> None:
        """`then` is called at the end, whatever the outcome."""
        self._job.start(lambda progress: update(organisms, progress=progress), then=then)


updater = _Updater()
