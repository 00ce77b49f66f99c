"""Gives articles their suggestions while curators work."""

from bioid_app.articles.resources import current_pipeline, current_store
from bioid_app.suggesting.storing import suggest_stale
from bioid_core.support.background import BackgroundJob, JobState
from bioid_core.support.progress import Progress

_RECHECK_SECONDS = 30


class Suggester(BackgroundJob[None]):
    """What is left to do is read from the store, so work goes on after a crash or a new model."""

    @property
    def activity(self) -> JobState[None]:
        return self.state

    def wake(self) -> None:
        self.repeat(_suggest, seconds=_RECHECK_SECONDS)


def _suggest(progress: Progress) -> None:
    pipeline = current_pipeline(progress)
    suggest_stale(
        current_store(), pipeline, progress=progress, go_on=lambda: current_pipeline() is pipeline
    )


suggester = Suggester("Making suggestions")
