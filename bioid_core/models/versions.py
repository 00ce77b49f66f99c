"""Numbered model versions in the data folder, and which of them is in use."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from bioid_core.support.errors import InputError
from bioid_core.support.home import PACKAGE_DATA, home

FORMAT_VERSION = 1
SHIPPED = 0
SHIPPED_FOLDER = PACKAGE_DATA / "models"
CARD = "model.json"
CONTEXT_FILE = "language_model.safetensors"

_ABANDONED_SECONDS = 24 * 3600


class Gate(BaseModel):
    """How a new version compared with the one in use, on articles that neither was trained on."""

    outcome: Literal["accepted", "refused", "asked"]
    against: str
    articles: int
    captions: int
    mentions: int
    old: dict[str, float] = {}
    new: dict[str, float] = {}


class _Format(BaseModel):
    format: int = FORMAT_VERSION


class ModelVersion(_Format):
    version: int = SHIPPED
    name: str
    """What suggestions and decisions record as their model."""
    parent: str = ""
    base: int | None = None
    """The version here that it was fine-tuned from; None for a shipped or imported one."""
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    data: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    scores: dict[str, Any] = {}
    gate: Gate | None = None
    verdict: str = ""
    """What the gate said of it, or where it came from."""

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


def read_version(folder: Path) -> ModelVersion:
    try:
        card = (folder / CARD).read_bytes()
        # A newer format may have other fields, so the format is read on its own first.
        if (found := _Format.model_validate_json(card).format) > FORMAT_VERSION:
            raise InputError(
                f"The model in {folder} has format {found}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade BioID Curator."
            )
        return ModelVersion.model_validate_json(card)
    except OSError as error:
        raise InputError(f"{folder} holds no model: cannot read {CARD} there.") from error
    except ValidationError as error:
        raise InputError(f"{folder / CARD} is damaged: {error.errors()[0]['msg']}.") from error


def numbers() -> list[int]:
    names = (path.name for path in models_folder().iterdir())
    return [SHIPPED, *sorted(int(name) for name in names if name.isdecimal())]


def folder_of(number: int) -> Path:
    if number not in numbers():
        known = ", ".join(map(str, numbers()))
        raise InputError(f"There is no model version {number}. The versions are: {known}.")
    return SHIPPED_FOLDER if number == SHIPPED else models_folder() / str(number)


def versions() -> list[ModelVersion]:
    """A damaged one is listed too, with the cause as its verdict."""
    found = []
    for number in numbers():
        try:
            found.append(read_version(folder_of(number)))
        except InputError as error:
            found.append(ModelVersion(version=number, name=f"v{number}", verdict=str(error)))
    return found


class _Active(_Format):
    history: list[int] = Field([SHIPPED], min_length=1)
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


def previous_number() -> int | None:
    """Where `roll_back` leads."""
    return next(iter(_history_before()[-1:]), None)


def activate(number: int, *, instead_of: int | None = None) -> bool:
    """With `instead_of`, only if that version is still the one in use."""
    read_version(folder_of(number))
    with _lock():
        history = _active().history
        if instead_of not in (None, history[-1]):
            return False
        _write_history(history if history[-1] == number else [*history, number])
    return True


def roll_back() -> int:
    """Go back to the version that was in use before this one."""
    with _lock():
        history = _history_before()
        if not history:
            raise InputError("There is no earlier version to go back to.")
        _write_history(history)
    return history[-1]


@contextmanager
def draft() -> Iterator[Path]:
    """A folder in which to make a version; `add` turns it into one."""
    for left in models_folder().glob("draft-*"):  # By a process that was killed.
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(left)
    folder = Path(tempfile.mkdtemp(prefix="draft-", dir=models_folder()))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def add(folder: Path, version: ModelVersion) -> ModelVersion:
    """Number a draft. It appears whole or not at all, and is not yet in use."""
    with _lock():
        # A number that was in use stays taken, even if its folder was deleted.
        number = max(*numbers(), *_active().history) + 1
        version = version.model_copy(update={"version": number, "name": f"v{number}"})
        version.write(folder)
        folder.chmod(0o755)
        folder.rename(models_folder() / str(number))
    return version


def _history_before() -> list[int]:
    there = numbers()
    return [number for number in _active().history[:-1] if number in there]


def _lock() -> FileLock:
    return FileLock(models_folder() / "versions.lock")


def _write_history(history: list[int]) -> None:
    replace_text(models_folder() / "active.json", _Active(history=history).model_dump_json())
