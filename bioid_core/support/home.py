"""Where the user's data lives."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from bioid_core.support.errors import BioidError

PACKAGE_DATA = Path(__file__).parents[1] / "data"
PENDING_RESTORE = "restoring"
"""The folder that is there while a restore puts its files in place."""

_PRIVATE = 0o700


def home_path() -> Path:
    """`BIOID_HOME`, or the platform's user data folder."""
    chosen = os.environ.get("BIOID_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("bioid-curator", False)


def home() -> Path:
    """The data folder, made if it is missing. It is private, since it gives every right."""
    folder = home_path()
    try:
        folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        mode = folder.stat().st_mode
    except OSError as error:
        raise BioidError(
            f"Cannot use {folder} as the data folder: {error.strerror}. "
            "Set BIOID_HOME to a folder you can write to."
        ) from error
    # A folder that is everyone's, such as /tmp, or that someone else owns is not ours to close.
    if mode & (stat.S_IRWXG | stat.S_IRWXO) and not mode & stat.S_ISVTX and os.name == "posix":
        with suppress(OSError):
            folder.chmod(mode & _PRIVATE)
    return folder.resolve()
