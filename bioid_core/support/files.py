"""Stored files: written whole or not at all, and refused with a cause when they cannot be read."""

import os
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from bioid_core.support.errors import BioidError, InputError, is_disk_full

# Windows cannot replace a file that is open, and a reader or a virus scanner soon lets go.
_PAUSES = (0.05, 0.2, 0.5, 2.0) if sys.platform == "win32" else ()


def write_file(path: Path, content: bytes | str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Where to make the file, or new folder, that becomes `path` if the block ends well."""
    with writing(path), scratch(path.parent) as folder:
        yield folder / path.name
        put_in_place(folder / path.name, path)


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A folder for drafts, on the disk where they will stay. Clears those of killed runs."""
    clear_drafts(parent)
    folder = parent.resolve(strict=True) / f".bioid-{os.urandom(6).hex()}.draft"
    with _holding(folder):
        folder.mkdir()
        yield folder


def drafted_bytes(path: Path) -> int:
    """How much another process has written of what is to replace `path`."""
    with suppress(OSError):
        drafts = (folder / path.name for folder in path.parent.glob(".bioid-*.draft"))
        return max((draft.stat().st_size for draft in drafts), default=0)
    return 0


def clear_drafts(parent: Path, *, lock_age: float = 60) -> None:
    """A lock without a draft waits `lock_age` seconds: its run may be just about to take it."""
    for path in [*parent.glob(".bioid-*.draft"), *parent.glob(".bioid-*.lock")]:
        with suppress(OSError):  # A lock that is taken times out: an OSError.
            if path.suffix == ".draft" or abs(time.time() - path.stat().st_mtime) >= lock_age:
                with _holding(path.with_suffix(".draft")):
                    pass


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    """Owns a scratch folder, and removes it. The system frees the lock however its holder ends."""
    lock = folder.with_suffix(".lock")
    held = FileLock(lock, thread_local=False).acquire(blocking=False)
    try:
        with held:
            try:
                yield
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    finally:
        with suppress(OSError):
            lock.unlink()


def put_in_place(draft: Path, path: Path) -> None:
    """Syncs a finished file or folder, and gives it its name."""
    for each in (*draft.rglob("*"), draft):
        sync(each)
    rename(draft, path)


def rename(source: Path, path: Path) -> None:
    """In one step. Once this returns, a power cut cannot undo it."""
    for pause in (*_PAUSES, None):
        try:
            source.replace(path)
            break
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)
    sync(path.parent)


def sync(path: Path) -> None:
    """Waits until a file's content, or a folder's list of names, is on the disk."""
    if path.is_dir():
        with suppress(OSError):  # Windows and some network drives cannot sync a folder.
            _sync(os.open(path, os.O_RDONLY))
    else:
        _sync(os.open(path, os.O_RDWR))


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # There, fsync stops at the drive's own cache.
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


@contextmanager
def writing(what: object) -> Iterator[None]:
    """Turns the system's refusal to write `what` into one line for the user."""
    try:
        yield
    except (BrokenPipeError, BioidError):
        raise
    except Exception as error:
        if is_disk_full(error):
            cause = "the disk is full. Free some space, and try again"
        elif not isinstance(error, OSError | sqlite3.OperationalError):
            raise
        elif isinstance(error, PermissionError) and sys.platform == "win32":
            cause = "it is open in another program, or read-only. Close it, and try again"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"Cannot write {what}: {cause}.") from error


@contextmanager
def reading(path: Path, next_step: str) -> Iterator[None]:
    """Parse a stored file in this block. Whatever cannot be used in it means damage."""
    try:
        yield
    except BioidError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path, error, next_step) from error


def damaged(path: Path | str, cause: Exception | str, next_step: str) -> InputError:
    if isinstance(path, Path) and path.is_file() and not path.stat().st_size:
        cause = "it is empty"
    elif isinstance(cause, KeyError):
        cause = f"{cause} is missing"
    elif isinstance(cause, ValueError) and hasattr(cause, "errors"):  # pydantic's runs to pages.
        first = cause.errors()[0]
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
    return InputError(f"{path} is damaged ({cause!s:.200}). {next_step}")


def check_format(what: object, found: int, newest: int) -> None:
    """Call this before any other field is read, as a newer format may have other ones."""
    if found > newest:
        raise InputError(
            f"{what} has format {found}, and this release reads up to {newest}. "
            "Upgrade BioID Curator."
        )
