"""Which model version is in use. Suggestions follow it; decisions never change."""

from pathlib import Path
from typing import BinaryIO

from bioid_app.access.users import User
from bioid_core.models import exchange, versions
from bioid_core.models.versions import ModelVersion
from bioid_core.support.errors import InputError


def activate(user: User, number: int) -> None:
    user.require_admin("change the model")
    exchange.try_out(versions.folder_of(number))
    versions.activate(number)


def roll_back(user: User) -> int:
    user.require_admin("change the model")
    if (previous := versions.previous_number()) is not None:
        exchange.try_out(versions.folder_of(previous))
    return versions.roll_back()


def export_version(user: User, number: int, file: BinaryIO) -> None:
    """A model holds names and words from every project's captions."""
    user.require_admin("export a model")
    exchange.export_version(number, file)


def import_version(user: User, source: Path | BinaryIO, name: str) -> ModelVersion:
    user.require_admin("import a model")
    return exchange.import_version(source, name)


def number_of(text: str) -> int:
    """From `3`, `v3` or a version's name."""
    known = versions.versions()
    for version in known:
        if text in (version.name, str(version.version), f"v{version.version}"):
            return version.version
    listed = ", ".join(str(version.version) for version in known)
    raise InputError(f'There is no model version "{text}". The versions are: {listed}.')
