"""Where the user's data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path

from bioid_core.support.errors import BioidError

PACKAGE_DATA = Path(__file__).parents[1] / "data"
PENDING_RESTORE = "restoring"
"""The folder that is there while a restore puts its files in place."""


def home_path() -> Path:
    """`BIOID_HOME`, or the platform's user data folder."""
    chosen = os.environ.get("BIOID_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("bioid-curator", False)


def home() -> Path:
    """The data folder, made if it is missing."""
    folder = home_path()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BioidError(
            f"Cannot use {folder} as the data folder: {error.strerror}. "
            "Set BIOID_HOME to a folder you can write to."
        ) from error
    return folder.resolve()
