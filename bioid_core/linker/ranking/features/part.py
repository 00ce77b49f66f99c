"""A named group of columns in the linker's input."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Facts = TypeVar("Facts")


@dataclass(frozen=True)
class Part(Generic[Facts]):
    width: int
    compute: Callable[[Facts], ArrayLike]
    """Its last axis has `width` columns. Stored models rely on it, so it never changes."""


class Level(Generic[Facts]):
    """Those of a model's parts that describe one kind of thing, side by side."""

    def __init__(self, known: Mapping[str, Part[Facts]], names: Sequence[str]) -> None:
        self._parts = [known[name] for name in names if name in known]
        self.width = sum(part.width for part in self._parts)

    def __call__(self, facts: Facts, *shape: int) -> NDArray[np.float32]:
        columns = np.empty((*shape, self.width), dtype=np.float32)
        start = 0
        for part in self._parts if columns.size else ():
            columns[..., start : start + part.width] = part.compute(facts)
            start += part.width
        return columns
