"""Gold captions for the Evaluation page: from an upload, or from a project's decisions."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from bioid_app.access.users import User
from bioid_app.exporting.captions import exported_captions
from bioid_app.learning.reviewed import is_held_out
from bioid_core.evaluation.classes import Classes
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.captions import Caption
from bioid_core.text.gold import status_of
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.evaluation.report import EvaluationReport
    from bioid_core.pipeline import Pipeline


def project_gold(
    store: Store, user: User, project_id: int, *, only_held_out: bool = False
) -> Iterator[Caption]:
    """Only a complete caption says what is no gene, so only those can be scored."""
    found = False
    for caption in exported_captions(store, project_id, viewer=user, only_complete=True, body=True):
        # What was accepted in bulk is the model's own answer, and cannot judge it.
        if any(status_of(each) == "accepted in bulk" for each in caption.annotations):
            continue
        if not only_held_out or is_held_out(caption.article):
            found = True
            yield caption
    if not found:
        where = " in its held-out articles" if only_held_out else ""
        raise InputError(
            f"This project has no complete captions{where}, apart from any accepted in bulk. "
            "Mark captions complete in Review, or choose an annotated file."
        )


def evaluate_first(
    pipeline: "Pipeline",
    gold: Iterable[Caption],
    limit: int,
    *,
    classes: Classes | None = None,
    report: Callable[[str], None],
    progress: Progress = silent,
) -> "EvaluationReport":
    from bioid_core.evaluation.report import evaluate

    progress("Reading the captions", 0)
    captions = list(islice(gold, limit + 1))
    if len(captions) > limit:
        report(f"Scored on the first {count(limit, 'caption')} only. Raise the limit for more.")
    same = classes or Classes(kb=pipeline.kb)
    return evaluate(pipeline, captions[:limit], same, progress=progress)
