"""Gives articles their suggestions while curators work."""

import itertools

from bioid_app.articles.resources import current_pipeline, current_store
from bioid_app.suggesting.storing import suggest_stale
from bioid_core.support.background import BackgroundJob
from bioid_core.support.process import release_memory
from bioid_core.support.progress import Progress

_RECHECK_SECONDS = 30
_ROUNDS_A_RELEASE = 4

_rounds = itertools.count(1)


class Suggester(BackgroundJob[None]):
    """What is left to do is read from the store, so work goes on after a crash or a new model."""

    def wake(self) -> None:
        self.repeat(_suggest, seconds=_RECHECK_SECONDS)


def _suggest(progress: Progress) -> None:
    pipeline = current_pipeline(progress)
    suggest_stale(
        current_store(), pipeline, progress=progress, go_on=lambda: current_pipeline() is pipeline
    )
    if next(_rounds) % _ROUNDS_A_RELEASE == 0:
        release_memory()


suggester = Suggester("Making suggestions")
