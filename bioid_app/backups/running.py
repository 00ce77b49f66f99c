"""Tells whether an app is running on this data folder. A killed app's lock ends with it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bioid_app.backups import swapping
from bioid_core.support.errors import BioidError
from bioid_core.support.files import clear_drafts
from bioid_core.support.home import home


@contextmanager
def serving() -> Iterator[None]:
    """Held by each app. It waits while the store is being replaced."""
    own = FileLock(_folder() / f"app-{os.getpid()}.lock")
    with _alone():
        _any_app()
        own.acquire()
    for folder in (home(), home() / "kb", home() / "models"):  # Where drafts can be large.
        clear_drafts(folder)
    try:
        yield
    finally:
        own.release()


@contextmanager
def app_stopped(work: str) -> Iterator[None]:
    """No app is running, and none starts before the block ends."""
    with _alone():
        if _any_app():
            raise BioidError(f"The app is running on {home()}. Stop it, and then {work}.")
        yield


def finish_restore() -> None:
    """Waits for a restore that is under way, or completes one that was interrupted."""
    with _alone():
        pass


@contextmanager
def _alone() -> Iterator[None]:
    with FileLock(_folder() / "start.lock"):
        if swapping.finish():
            print("Finished a restore that had been interrupted.", file=sys.stderr)
        yield


def _any_app() -> bool:
    """Also clears away the locks of apps that have ended."""
    found = False
    for path in _folder().glob("app-*.lock"):
        try:
            with FileLock(path, timeout=0):
                pass
            path.unlink(missing_ok=True)
        except Timeout:
            found = True
    return found


def _folder() -> Path:
    folder = home() / "running"
    folder.mkdir(exist_ok=True)
    return folder
