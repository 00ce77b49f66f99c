"""What the store takes and gives, free of SQLAlchemy."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from bioid_core.text.article import Passage
from bioid_core.text.captions import Kind

ADJUDICATION = 0
"""The layer that settles what curators' own layers disagree on."""

MentionOutcome = Literal["linked", "no_id", "rejected", "skipped", "flagged", "open"]
"""`open` is a span of the curator's own that waits for its link."""
Outcome = MentionOutcome | Literal["replaced", "complete", "reopened", "organisms"]
How = Literal["direct", "applied", "listed", "bulk", "imported"]
"""`applied` spread from another mention, and `listed` was ticked in the list of a gene's uses.
`bulk` was accepted without a look."""

GENES = ("linked", "no_id")
UNSETTLED = ("skipped", "flagged", "open")
GONE = ("rejected", "replaced")


class Place(NamedTuple):
    """A span; without one, the caption; without that, the article."""

    caption_id: int = 0
    """Negative for a passage."""
    start: int = -1
    end: int = -1

    @property
    def is_span(self) -> bool:
        return self.start >= 0

    @property
    def in_passage(self) -> bool:
        return self.caption_id < 0

    def characters(self) -> list[tuple[int, int]]:
        """In a set, these find overlaps among thousands of spans at once."""
        return [(self.caption_id, at) for at in range(self.start, self.end)]

    def overlaps(self, other: "Place") -> bool:
        same = self.caption_id == other.caption_id
        return same and self.start < other.end and other.start < self.end


def organisms_place(caption_id: int) -> Place:
    """Where the organisms of a figure and its panels are held. It is no span, and overlaps none."""
    return Place(caption_id, -2, -2)


class Stretch(NamedTuple):
    """A figure or a panel, with the organisms that a curator set for it."""

    start: int
    end: int
    tax_ids: tuple[int, ...]


class LinkedId(NamedTuple):
    """A chosen identifier, with what the knowledge base said of it then."""

    identifier: str
    symbol: str = ""
    tax_id: int = 0
    key: str = ""
    """Its entry's key; empty for an unverified identifier."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    place: Place
    outcome: Outcome
    text: str = ""
    kind: Kind = "protein"
    picks: tuple[LinkedId, ...] = ()
    reason: str = ""
    """Why there is no ID."""
    note: str = ""
    how: How = "direct"
    added: bool = False
    """Whether the curator made the span."""
    shown: tuple[tuple[str, float], ...] = ()
    """Key and score of the candidates on the screen."""
    rank: int | None = None
    """Of the choice among those; 0 for the proposed "no ID", None for anything else."""
    score: float | None = None
    """The probability of what was proposed."""
    model: str = ""
    knowledge_base: str = ""
    role: str = ""
    role_confirmed: bool = False
    """Whether a curator or a file gave the role; otherwise it is the one that was proposed."""
    family: str = ""
    """As `FamPlex:ERK`, where the whole family is the answer. The picks are then its members."""
    stretches: tuple[Stretch, ...] = ()
    """Of an `organisms` decision for one caption."""
    doubt: float | None = None
    """Of one accepted in bulk: the estimated chance, then, that it was wrong."""
    audited: str = ""
    """Of a mention that an audit drew: the answer that it had been given in bulk."""
    as_proposed: bool | None = None
    """Whether the answer is the one that was proposed; None where that was not said."""
    variant: str = ""
    use: str = ""
    """These two are the curator's word, and outrank the models'. The variant `-` is none."""
    gene: str = ""
    """Of a span without an ID: the name of the gene table's row that the curator put it in."""
    passage: Passage | None = None
    """The one that the span stands in, if it is in no caption."""

    # The store fills these in.
    id: int = 0
    action_id: int = 0
    curator: str = ""
    at: datetime | None = None

    @property
    def identifiers(self) -> tuple[str, ...]:
        return tuple(pick.identifier for pick in self.picks)


States = dict[Place, Decision]


@dataclass(frozen=True, slots=True, kw_only=True)
class Author:
    """Who makes an action, where, and how."""

    article_id: int
    curator_id: int
    layer: int
    client: str = ""
    seconds: float = 0.0
    strategy: str = ""
