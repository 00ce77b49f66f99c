"""The recognizer's answer for one caption."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioid_core.recognizer.entities import apart_from
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.text.captions import ROLES, Entity, Role


class RoleScores(NamedTuple):
    """A row for each token of the caption."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    scores: NDArray[np.float32]

    def best(self, start: int, end: int) -> Role | None:
        rows = self.scores[self.ends.searchsorted(start, "right") : self.starts.searchsorted(end)]
        return ROLES[int(np.add.reduce(rows).argmax())] if len(rows) else None


@dataclass(frozen=True)
class Found:
    spans: list[FoundSpan]
    doubtful: list[FoundSpan]
    """Spans that lost to another reading, the most probable first."""
    entities: tuple[Entity, ...] = ()
    """Cell lines, cell types and organisms, in reading order."""
    role_scores: RoleScores | None = field(default=None, compare=False, repr=False)

    def role_of(self, start: int, end: int) -> Role | None:
        """The role of a gene at any place of the caption. None from a model that knows no roles."""
        return self.role_scores.best(start, end) if self.role_scores else None

    def with_spans(self, spans: Iterable[FoundSpan]) -> "Found":
        """With these spans in place of its own, and without the entities that they overlap."""
        if (spans := self.with_roles(spans)) and spans == self.spans:
            return self
        places = {span[:2] for span in spans}
        doubtful = [span for span in self.doubtful if span[:2] not in places]
        return Found(spans, doubtful, apart_from(spans, self.entities), self.role_scores)

    def with_roles(self, spans: Iterable[FoundSpan]) -> list[FoundSpan]:
        """The spans, with a role for each that has none."""
        return [s if s.role else FoundSpan(*s[:4], self.role_of(s.start, s.end)) for s in spans]
