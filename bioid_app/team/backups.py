"""One archive of all that a group made: the store, trained models, and the lab's own entries."""

import hashlib
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ValidationError

from bioid_app.learning import jobs
from bioid_app.team.running import app_stopped
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.home import home
from bioid_core.support.progress import Progress, silent
from db.soundness import file_faults
from db.store import FILE_NAME, Store, StoreError, database_url, sqlite_file, sqlite_url
from db.transfer import holds_articles, transfer

FORMAT = 1

_MANIFEST = "backup.json"
_MODELS, _LAB = "models", "kb/lab.json"
# No other name is read from an archive, so none can lead out of the data folder.
_MEMBER = re.compile(r"bioid\.sqlite|kb/lab\.json|models/(active\.json|[0-9]+(/\w[\w.-]*)+)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError)


class _Format(BaseModel):
    format: int = FORMAT


class _Manifest(_Format):
    created: datetime
    files: dict[str, str]
    """The SHA-256 of each."""


def back_up(path: Path, progress: Progress = silent) -> None:
    """Safe while the app runs. The file appears whole, or an earlier one stays as it was."""
    url = database_url()
    if (file := sqlite_file(url)) and not file.exists() and not _own_files():
        raise InputError(f"There is nothing to back up in {home()}. Is BIOID_HOME set as usual?")
    if path.exists() and not _is_backup(path):
        raise InputError(f"{path} is there already, and is no backup. Choose another name.")
    with _explained(f"write {path}"), _scratch(path.parent) as scratch:
        progress("Copying the store", 0.0)
        with Store(url) as store:
            _snapshot(store, scratch / FILE_NAME, progress)
        _check_store(scratch / FILE_NAME, f"The store {store.place}")
        # A version never changes once it is numbered. Reading first which one is active, and
        # then listing the versions, gives a whole set even if a retraining ends meanwhile.
        digests = {}
        with zipfile.ZipFile(scratch / "zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            progress("Packing", 0.0)
            digests[FILE_NAME] = _pack(packed, FILE_NAME, scratch / FILE_NAME)
            for pattern in (_LAB, f"{_MODELS}/active.json", f"{_MODELS}/[0-9]*/**/*"):
                for name in _own_files(pattern):
                    digests[name] = _pack(packed, name, home() / name)
            manifest = _Manifest(created=datetime.now(UTC), files=digests)
            packed.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
        (scratch / "zip").chmod(0o600)
        _sync(scratch / "zip")
        (scratch / "zip").replace(path)


def restore(path: Path, *, overwrite: bool = False, progress: Progress = silent) -> Path | None:
    """Nothing changes until the whole archive has proved sound. Gives where old data now lie."""
    url = database_url()
    with (
        _explained(f"restore into {home()}"),
        app_stopped("restore"),
        _scratch(home()) as scratch,
        ExitStack() as stack,
    ):
        if (job := jobs.latest()) and job.state == "running":
            raise BioidError("A retraining is running. Wait for it or cancel it, and then restore.")
        progress("Checking the backup", 0.0)
        _unpack(path, scratch)
        _check_store(scratch / FILE_NAME, f"The store in {path}")
        file = sqlite_file(url)
        target = None if file else stack.enter_context(Store(url))
        in_use = _own_files() or (holds_articles(target) if target else _holds_data(url))
        if in_use and not overwrite:
            raise InputError(
                f"{target.place if target else home()} holds data already, and nothing was "
                "changed. Add --force to set those aside and restore."
            )
        aside = home() / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}" if in_use else None
        old = aside or scratch / "unused"
        (old / "kb").mkdir(parents=True)
        moves = [(home() / name, name) for name in (_MODELS, _LAB)]
        if target:
            _snapshot(target, old / FILE_NAME, progress)
            with Store(sqlite_url(scratch / FILE_NAME)) as source:
                transfer(source, target, progress)
        else:
            # The old write-ahead log must never be replayed into the restored file.
            moves += [(Path(f"{file}{end}"), FILE_NAME + end) for end in ("-wal", "-shm", "")]
        for place, name in moves:
            if place.exists():
                shutil.move(place, old / name)
            if (scratch / name).exists():
                place.parent.mkdir(exist_ok=True)
                shutil.move(scratch / name, place)
    return aside


def _snapshot(store: Store, path: Path, progress: Progress) -> None:
    if store.is_sqlite:
        store.copy_to(path)
    else:
        with Store(sqlite_url(path)) as copy:
            transfer(store, copy, progress)


def _check_store(path: Path, what: str) -> None:
    """Opening it also brings the store of an earlier release up to date."""
    if not path.stat().st_size:
        raise InputError(f"{what} is an empty file.")
    try:
        with Store(sqlite_url(path)) as store, store.reading() as db:
            fault = next(file_faults(db), "")
    except StoreError as error:
        fault = str(error).replace(str(path), FILE_NAME)
    if fault:
        raise InputError(f"{what} cannot be used. {fault}")


def _own_files(*patterns: str) -> list[str]:
    """By default, those whose loss would matter."""
    found = (
        path.relative_to(home()).as_posix()
        for pattern in patterns or (_LAB, f"{_MODELS}/[0-9]*/*")
        for path in home().glob(pattern)
        if path.is_file()
    )
    return sorted(filter(_MEMBER.fullmatch, found))


def _holds_data(url: str) -> bool:
    try:
        with Store(url) as store:
            return holds_articles(store)
    except StoreError:
        return True  # Damaged, or from a newer release: either may still be wanted.


def _is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as packed:
            return _MANIFEST in packed.namelist()
    except _DAMAGE:
        return path.is_file() and path.stat().st_size == 0


def _pack(packed: zipfile.ZipFile, name: str, path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as source, packed.open(name, "w", force_zip64=True) as member:
        while chunk := source.read(2**20):
            digest.update(chunk)
            member.write(chunk)
    return digest.hexdigest()


def _unpack(path: Path, folder: Path) -> None:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        with zipfile.ZipFile(path) as packed:
            if sum(each.file_size for each in packed.infolist()) > shutil.disk_usage(folder).free:
                raise BioidError(f"{home()} has too little free space to unpack {path}.")
            written = packed.read(_MANIFEST)
            if (found := _Format.model_validate_json(written).format) > FORMAT:
                raise BioidError(
                    f"{path} has format {found}, and this release reads up to {FORMAT}. "
                    "Upgrade BioID Curator."
                )
            files = _Manifest.model_validate_json(written).files
            if FILE_NAME not in files or not all(map(_MEMBER.fullmatch, files)):
                raise ValueError("it lists the wrong files")
            for name, digest in files.items():
                with Path(packed.extract(name, folder)).open("rb") as file:
                    if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                        raise ValueError(f"{name} does not match its checksum")
                _sync(folder / name)
    except _DAMAGE as error:
        cause = f"{_MANIFEST} is unreadable" if isinstance(error, ValidationError) else error
        raise InputError(
            f"{path} is damaged or is no backup ({cause}). Nothing was changed."
        ) from error


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """On the same disk as the result, which can then be put in place in one step."""
    with TemporaryDirectory(prefix=".bioid-", dir=parent) as folder:
        yield Path(folder).resolve()


@contextmanager
def _explained(work: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BioidError(f"Cannot {work}: {error.strerror or error}.") from error
