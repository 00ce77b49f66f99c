"""How long jobs report to whoever started them."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done and the share of it that is finished, from 0 to 1."""


def silent(step: str, share: float) -> None:
    """The progress callback for callers who do not want one."""
