"""Many short texts in one array of bytes. Making a string of each would double an index's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioid_core.support.numbering import ranges

_KEY_BYTES = 8


@dataclass(frozen=True)
class Lines:
    data: NDArray[np.uint8]
    starts: NDArray[np.int32]
    sizes: NDArray[np.int32]
    """In bytes, with the line break."""

    @classmethod
    def of(cls, lines: bytes) -> "Lines":
        data = np.frombuffer(lines, np.uint8)
        afters = np.flatnonzero(data == ord("\n")) + 1
        sizes = np.diff(afters, prepend=0)
        return cls(data, (afters - sizes).astype(np.int32), sizes.astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Lines"]) -> "Lines":
        offsets = np.cumsum([0, *(len(part.data) for part in parts)], dtype=np.int32)
        return cls(
            np.concatenate([part.data for part in parts]),
            np.concatenate([p.starts + offset for p, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.sizes for part in parts]),
        )

    def __getitem__(self, chosen: NDArray[Any]) -> "Lines":
        return Lines(self.data, self.starts[chosen], self.sizes[chosen])

    def tolist(self) -> list[str]:
        return self.data[ranges(self.starts, self.sizes)].tobytes().decode().split("\n")[:-1]

    def sort_keys(self) -> NDArray[np.uint64]:
        """The first eight bytes as a number. An order that is nearly right is fast enough."""
        padded = np.append(self.data, np.zeros(_KEY_BYTES, np.uint8))
        keys = np.ndarray(len(self.data), ">u8", padded, strides=(1,))[self.starts]
        beyond = (8 * (_KEY_BYTES - np.minimum(self.sizes, _KEY_BYTES))).astype(np.uint64)
        return keys >> beyond << beyond
