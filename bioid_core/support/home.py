"""Where the user's data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path

from bioid_core.support.errors import BioidError

PACKAGE_DATA = Path(__file__).parents[1] / "data"


def home() -> Path:
    """`BIOID_HOME`, or the platform's user data folder; made if it is missing."""
    chosen = os.environ.get("BIOID_HOME")
    folder = Path(chosen).expanduser() if chosen else user_data_path("bioid-curator", False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BioidError(
            f"Cannot use {folder} as the data folder: {error.strerror}. "
            "Set BIOID_HOME to a folder you can write to."
        ) from error
    return folder.resolve()
