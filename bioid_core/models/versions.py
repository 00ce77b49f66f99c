"""Numbered model versions in the data folder, and which of them is in use."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel, Field

from bioid_core.support.errors import InputError
from bioid_core.support.files import (
    check_format,
    put_in_place,
    reading,
    scratch,
    write_file,
    writing,
)
from bioid_core.support.home import PACKAGE_DATA, home

FORMAT_VERSION = 1
SHIPPED = 0
SHIPPED_FOLDER = PACKAGE_DATA / "models"
CARD = "model.json"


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
        write_file(folder / CARD, self.model_dump_json(indent=2) + "\n")


def models_folder() -> Path:
    folder = home() / "models"
    folder.mkdir(exist_ok=True)
    return folder


def read_version(folder: Path) -> ModelVersion:
    if not (path := folder / CARD).is_file():
        raise InputError(f"{folder} holds no model: cannot read {CARD} there.")
    with reading(path, "Import the model again, or use another version."):
        card = path.read_bytes()
        check_format(
            f"The model in {folder}", _Format.model_validate_json(card).format, FORMAT_VERSION
        )
        return ModelVersion.model_validate_json(card)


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
    with reading(path, "Delete it to use the shipped model."):
        return _Active.model_validate_json(path.read_bytes()) if path.exists() else _Active()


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
    with writing("a new model"), scratch(models_folder()) as drafts:
        (folder := drafts / "model").mkdir()
        yield folder


def add(folder: Path, version: ModelVersion) -> ModelVersion:
    """Number a draft. It appears whole or not at all, and is not yet in use."""
    with _lock():
        # A number that was in use stays taken, even if its folder was deleted.
        number = max(*numbers(), *_active().history) + 1
        version = version.model_copy(update={"version": number, "name": f"v{number}"})
        version.write(folder)
        put_in_place(folder, models_folder() / str(number))
    return version


def _history_before() -> list[int]:
    there = numbers()
    return [number for number in _active().history[:-1] if number in there]


def _lock() -> FileLock:
    return FileLock(models_folder() / "versions.lock")


def _write_history(history: list[int]) -> None:
    write_file(models_folder() / "active.json", _Active(history=history).model_dump_json())
