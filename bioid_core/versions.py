"""Numbered model versions in the data folder, and which of them is in use."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from bioid_core.errors import InputError
from bioid_core.home import PACKAGE_DATA, home

FORMAT_VERSION = 1
SHIPPED = 0
SHIPPED_FOLDER = PACKAGE_DATA / "models"
CARD = "model.json"
CONTEXT_FILE = "language_model.safetensors"

_FILES = (CARD, "recognizer.safetensors", "linker.safetensors", CONTEXT_FILE)
_LARGEST_FILE = 2**30


class Version(BaseModel):
    format: int = FORMAT_VERSION
    version: int = SHIPPED
    name: str
    """What suggestions and decisions record as their model."""
    parent: str = ""
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    data: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    scores: dict[str, Any] = {}
    verdict: str = ""
    """What the gate said of it."""

    def write(self, folder: Path) -> None:
        replace_text(folder / CARD, self.model_dump_json(indent=2) + "\n")


def replace_text(path: Path, text: str) -> None:
    """Readers see the old text or the new, never a part."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).chmod(0o644)
    Path(file.name).replace(path)


def models_folder() -> Path:
    folder = home() / "models"
    folder.mkdir(exist_ok=True)
    return folder


def read_version(folder: Path) -> Version:
    try:
        version = Version.model_validate_json((folder / CARD).read_bytes())
    except OSError as error:
        raise InputError(f"{folder} holds no model: cannot read {CARD} there.") from error
    except ValidationError as error:
        raise InputError(f"{folder / CARD} is damaged: {error.errors()[0]['msg']}.") from error
    if version.format > FORMAT_VERSION:
        raise InputError(
            f"The model has format {version.format}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade BioID Curator."
        )
    return version


def numbers() -> list[int]:
    names = (path.name for path in models_folder().iterdir())
    return [SHIPPED, *sorted(int(name) for name in names if name.isdecimal())]


def folder_of(number: int) -> Path:
    if number not in numbers():
        known = ", ".join(map(str, numbers()))
        raise InputError(f"There is no model version {number}. The versions are: {known}.")
    return SHIPPED_FOLDER if number == SHIPPED else models_folder() / str(number)


def versions() -> list[Version]:
    return [read_version(folder_of(number)) for number in numbers()]


class _Active(BaseModel):
    format: int = FORMAT_VERSION
    history: list[int] = [SHIPPED]
    """The versions that were put to use, the present one last."""


def _active() -> _Active:
    path = models_folder() / "active.json"
    try:
        return _Active.model_validate_json(path.read_bytes()) if path.exists() else _Active()
    except ValidationError as error:
        raise InputError(f"{path} is damaged. Delete it to use the shipped model.") from error


def active_number() -> int:
    return _active().history[-1]


def active_model() -> Path:
    return folder_of(active_number())


def activate(number: int) -> None:
    read_version(folder_of(number))
    with _lock():
        history = _active().history
        _write_history(history if history[-1] == number else [*history, number])


def roll_back() -> int:
    """Go back to the version that was in use before this one."""
    with _lock():
        history = _active().history[:-1]
        if not history:
            raise InputError("There is no earlier version to go back to.")
        _write_history(history)
    return history[-1]


@contextmanager
def draft() -> Iterator[Path]:
    """A folder in which to make a version; `add` turns it into one."""
    folder = Path(tempfile.mkdtemp(prefix="draft-", dir=models_folder()))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def add(folder: Path, version: Version) -> Version:
    """Number a draft. It appears whole or not at all, and is not yet in use."""
    with _lock():
        number = numbers()[-1] + 1
        version = version.model_copy(update={"version": number, "name": f"v{number}"})
        version.write(folder)
        folder.rename(models_folder() / str(number))
    return version


def export_version(number: int, path: Path) -> None:
    folder = folder_of(number)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in _FILES:
            if (folder / name).exists():
                archive.write(folder / name, name)


def import_version(path: Path) -> Version:
    """Add a file made by `export_version`, or a folder made by training, once it proves to work."""
    import bioid_core

    with draft() as folder:
        if path.is_dir():
            for name in _FILES:
                if (path / name).exists():
                    shutil.copyfile(path / name, folder / name)
        else:
            _unpack(path, folder)
        try:
            version = read_version(folder)
            bioid_core.load(folder).annotate("p53")
        except InputError as error:
            raise InputError(str(error).replace(str(folder), path.name)) from error
        return add(folder, version.model_copy(update={"verdict": f"Imported from {path.name}."}))


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if member.filename in _FILES and member.file_size <= _LARGEST_FILE:
                    archive.extract(member, folder)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{path.name} is damaged or is no exported model: {error}.") from error


def _lock() -> FileLock:
    return FileLock(models_folder() / "versions.lock")


def _write_history(history: list[int]) -> None:
    replace_text(models_folder() / "active.json", _Active(history=history).model_dump_json())
