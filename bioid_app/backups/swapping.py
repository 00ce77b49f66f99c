"""Swaps a data folder's contents for a backup's, as one step.

Several files and a database cannot change at once. So all that is new is first put in one folder,
and renaming that folder is the step. From then on each move can be repeated, and whoever finds the
folder finishes them before anything else is read.
"""

import json
import shutil
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

from pydantic import BaseModel

from bioid_core.support import files
from bioid_core.support.errors import BioidError
from bioid_core.support.home import PENDING_RESTORE, home
from bioid_core.support.progress import Progress, silent
from db.store import FILE_NAME, Store, database_url, sqlite_file, sqlite_url
from db.transfer import transfer

NEW, OLD = "new", "old"

_FORMAT = 1
_PLAN = "plan.json"
_CLEARED = "cleared"
"""What `NEW` is renamed to once all that is old has been moved away."""


class _Plan(BaseModel):
    format: int = _FORMAT
    places: dict[str, Path]
    """Where each name under `NEW` and `OLD` belongs; a relative path is in the data folder."""
    database: str
    """The PostgreSQL database that is to get the store; empty for SQLite."""
    aside: str
    """The name that `OLD` is kept under; empty if nothing in it is worth keeping."""


def swap(
    staged: Path, places: Mapping[str, Path], target: Store | None, aside: str, progress: Progress
) -> None:
    """`staged` holds `NEW` and `OLD`. A place that `NEW` has nothing for is left empty."""
    plan = _Plan(places=dict(places), database=target.place if target else "", aside=aside)
    (staged / _PLAN).write_text(plan.model_dump_json(), "utf-8")
    files.put_in_place(staged, pending := home() / PENDING_RESTORE)
    if target:
        try:
            _fill(target, pending, progress)
        except BioidError:  # Its transaction was rolled back, and no file has moved yet.
            _discard(pending)
            raise
    _move(plan, pending)


def finish() -> bool:
    """Whether there was a swap to finish. The caller keeps other processes out."""
    if not (pending := home() / PENDING_RESTORE).is_dir():
        return False
    with files.reading(pending / _PLAN, f"Move {pending} away, and restore again with --force."):
        fields = json.loads((pending / _PLAN).read_bytes())
        files.check_format(pending / _PLAN, fields["format"], _FORMAT)
        plan = _Plan.model_validate(fields)
    if plan.database and (pending / NEW).exists():
        with nullcontext() if sqlite_file(database_url()) else Store() as target:
            if target is None or target.place != plan.database:
                raise BioidError(
                    f"A restore into {plan.database} was interrupted. Set BIOID_DATABASE_URL to "
                    "that database and run any command, which finishes it."
                )
            _fill(target, pending, silent)
    _move(plan, pending)
    return True


def _fill(target: Store, pending: Path, progress: Progress) -> None:
    with Store(sqlite_url(pending / NEW / FILE_NAME)) as source:
        transfer(source, target, progress)


def _move(plan: _Plan, pending: Path) -> None:
    with files.writing(f"the restored files into {home()}"):
        if (pending / NEW).exists():
            for name, place in plan.places.items():
                _move_one(home() / place, pending / OLD / name)
            files.rename(pending / NEW, pending / _CLEARED)
        for name, place in plan.places.items():
            _move_one(pending / _CLEARED / name, home() / place)
        if plan.aside and (pending / OLD).exists():
            files.rename(pending / OLD, home() / plan.aside)
        _discard(pending)


def _move_one(source: Path, target: Path) -> None:
    if source.exists():
        target.parent.mkdir(exist_ok=True)
        if source.lstat().st_dev == target.parent.stat().st_dev:
            files.rename(source, target)
        else:  # BIOID_DATABASE_URL may name a file on another disk.
            with files.replacing(target) as draft:
                shutil.copy(source, draft)
            source.unlink()
        files.sync(source.parent)


def _discard(pending: Path) -> None:
    with files.scratch(home()) as folder:
        files.rename(pending, folder / "done")
        files.sync(home())
