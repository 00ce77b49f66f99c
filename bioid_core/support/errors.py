"""Errors whose message is written for the user."""

import errno
import logging
import re

DISK_FULL = "The disk is full. Free some space, and try again."

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite, PostgreSQL, lxml, safetensors and torch keep only the words of the system's error.
_SAYS_NO_ROOM = re.compile(
    "database or disk is full|No space left on device|Disk quota exceeded|File too large"
    "|IO_ENOSPC|IO_EFBIG"
)


class BioidError(Exception):
    """Something the user can put right. The message names the cause and the next step."""


class InputError(BioidError, ValueError):
    """A file, text or option that cannot be used as given."""


def is_disk_full(error: BaseException | None) -> bool:
    """Also where a library has wrapped the system's error in one of its own."""
    while error is not None:
        if getattr(error, "errno", None) in _NO_ROOM or _SAYS_NO_ROOM.search(str(error)):
            return True
        error = error.__cause__ or error.__context__
    return False


def explain(work: str, error: Exception) -> str:
    """One line on why `work` failed. An error that is ours, not the user's, is also logged."""
    if isinstance(error, BioidError):
        return str(error)
    if is_disk_full(error):
        return DISK_FULL
    logging.getLogger(__name__).error("%s failed", work, exc_info=error)
    return f"{work} failed: {error!r:.300}"
