"""Numbers for things that repeat, so that each is worked on once."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Key = TypeVar("Key", bound=Hashable)


def number(keys: Iterable[Key]) -> tuple[list[Key], NDArray[np.int64]]:
    """The distinct keys in order of appearance, and each key's place among them."""
    keys = list(keys)
    places = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    return list(places), np.fromiter(map(places.__getitem__, keys), np.int64, len(keys))


def ranges(starts: NDArray[np.integer], sizes: NDArray[np.integer]) -> NDArray[np.int64]:
    """`start, start + 1, ...` for each start and size, one range after another."""
    return np.repeat(starts + sizes - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
