"""An article's answers at one moment, as the estimate of errors sees them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bioid_core.linker.evidence import Evidence
from bioid_core.text.mentions import Mention
from db.records import LinkedId, Place

UNDECIDED = "undecided"
UNCHECKED = (UNDECIDED, "applied", "bulk")
"""How a use may stand without a curator having looked at it."""


class Use(NamedTuple):
    """A span on the desk with its answer: the decided one, or else the proposed one."""

    place: Place
    mention: Mention
    group: str
    outcome: str
    picks: tuple[LinkedId, ...]
    standing: str = UNDECIDED

    @property
    def answer(self) -> tuple[str, frozenset[str]]:
        return self.outcome, frozenset(pick.key or pick.identifier for pick in self.picks)

    @property
    def tax_id(self) -> int:
        return self.picks[0].tax_id if self.picks else 0

    @property
    def support(self) -> float:
        """The linker's probability of the answer."""
        if self.outcome != "linked":
            return self.mention.no_id_score
        keys = self.answer[1]
        return min(1.0, sum(c.score for c in self.mention.candidates if c.entry.key in keys))


class NearMiss(NamedTuple):
    """A span that the recognizer nearly suggested."""

    place: Place
    text: str
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Situation:
    uses: Sequence[Use]
    near_misses: Sequence[NearMiss]
    unread: int
    """Characters in the captions that are not complete."""
    evidence: Evidence
    named_organisms: tuple[int, ...]
    votes: Mapping[str, Mapping[str, float]]
    """What the training articles tied each folded name to."""

    @cached_property
    def groups(self) -> dict[str, list[Use]]:
        groups = defaultdict(list)
        for use in self.uses:
            groups[use.group].append(use)
        return dict(groups)

    @cached_property
    def checked(self) -> dict[str, list[Use]]:
        """By group, the uses that a curator has looked at."""
        return {
            group: [use for use in uses if use.standing not in UNCHECKED]
            for group, uses in self.groups.items()
        }

    def source_of(self, use: Use) -> Use | None:
        """The nearest use of its name that a curator looked at, and gave the answer that it has."""
        same = [each for each in self.checked[use.group] if each.answer == use.answer]
        if use.standing == UNDECIDED or not same:
            return None
        return max((each for each in same if each.place < use.place), default=same[0])

    @cached_property
    def confirmed(self) -> Counter[int]:
        """For how many names a curator chose each organism."""
        chosen = {(use.group, use.tax_id) for uses in self.checked.values() for use in uses}
        return Counter(tax_id for _, tax_id in chosen if tax_id)

    @cached_property
    def shares(self) -> dict[int, float]:
        """Of the linker's probability, by organism, the largest first. Each name counts once."""
        totals: dict[int, float] = defaultdict(float)
        for uses in self.groups.values():
            for each in (c for use in uses for c in use.mention.candidates):
                totals[each.entry.tax_id] += each.score / len(uses)
        whole = sum(totals.values()) or 1
        return {o: n / whole for o, n in sorted(totals.items(), key=lambda pair: -pair[1])}

    @cached_property
    def proposed(self) -> Counter[int]:
        """How many undecided uses are linked in each organism."""
        return Counter(u.tax_id for u in self.uses if u.tax_id and u.standing == UNDECIDED)

    @property
    def leading(self) -> int:
        """The organism of most of the proposals; 0 if there is none."""
        return max(self.proposed, key=self.proposed.__getitem__, default=0)
