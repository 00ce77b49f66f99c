"""What curators know, handed to the models with an article."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bioid_core.kb.entry import Entry


@dataclass(frozen=True, slots=True)
class Precedent:
    """What was decided for one name in other articles. Each article has one vote in all."""

    entries: tuple[tuple[Entry, float], ...] = ()
    no_id: float = 0.0
    rejected: float = 0.0
    added: float = 0.0
    """Of the accepting votes, those for a span that the recognizer had missed."""

    @property
    def accepted(self) -> float:
        return self.no_id + sum(votes for _, votes in self.entries)


class LocalOrganisms(NamedTuple):
    """The organisms stated for a stretch of one caption: a figure or a panel."""

    caption: int
    """Its position among the captions that are handed in."""
    start: int
    end: int
    organisms: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    organisms: tuple[int, ...] = ()
    """Taxonomy ids that the article is stated to be about. Empty means: infer them."""
    local_organisms: tuple[LocalOrganisms, ...] = ()
    """These come before the article's, and a later one before an earlier."""
    choices: tuple[tuple[str, Entry], ...] = ()
    """Each name that was decided directly in this article, with the entry chosen for it."""
    precedents: Mapping[str, Precedent] = field(default_factory=dict, hash=False)
    """By name, as written."""

    @property
    def named_organisms(self) -> frozenset[int]:
        """All that curators stated or chose."""
        local = (tax_id for each in self.local_organisms for tax_id in each.organisms)
        return frozenset((*self.organisms, *local, *(entry.tax_id for _, entry in self.choices)))

    def within(self, captions: slice) -> "Evidence":
        """For these of the captions, counted from the first of them."""
        local = (
            each._replace(caption=each.caption - captions.start)
            for each in self.local_organisms
            if captions.start <= each.caption < captions.stop
        )
        return replace(self, local_organisms=tuple(local))
