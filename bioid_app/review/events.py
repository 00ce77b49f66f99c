"""What a curator does, as the desk or a program sends it.

An event names its spans and identifiers outright, so that it means the same when it arrives late.
"""

from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

from bioid_core.text.captions import MAX_CAPTION_LENGTH, Kind, Role, Use
from db.records import MentionOutcome, Place


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")


Number = Annotated[int, Field(ge=0, lt=2**31)]
Source = Annotated[int, Field(gt=-(2**31), lt=2**31)]
"""A caption's id, or a passage's negative number."""
SentPlace = tuple[Source, Number, Number]
Short = Annotated[str, Field(max_length=200), AfterValidator(_storable)]
Share = Annotated[float, Field(ge=0, le=1)]
Organisms = Annotated[list[Number], Field(max_length=20)]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Span(_Message):
    caption: Source
    start: Number
    end: Number
    text: str = Field(max_length=MAX_CAPTION_LENGTH)
    """Checked against the caption, which catches offsets counted in the wrong unit."""
    kind: Kind = "protein"
    added: bool = False
    """Whether the curator made the span."""
    role: Role | Literal[""] = ""
    """The one on the screen. A role that the curator confirmed there earlier stays."""

    @property
    def place(self) -> Place:
        return Place(self.caption, self.start, self.end)


class SentEntry(_Message):
    key: Short
    """An entry's GeneID or accession, prefixed; it need not be in the knowledge base."""
    accession: Short = ""
    """For a protein, which of the entry's accessions or isoforms."""
    symbol: Short = ""
    tax_id: Number = 0
    """These two are kept only for an entry that the knowledge base lacks."""


class Verdict(_Message):
    span: Span
    outcome: MentionOutcome
    chosen: list[SentEntry] = Field([], max_length=1000)
    family: Short = ""
    """Where the whole family is the answer. The chosen are then its members."""
    reason: Short = ""
    """Why there is no ID. One that came with a file may have any words."""
    gene: Short = ""
    """Spans without an ID that have the same name here share a row of the gene table."""
    note: Annotated[str, Field(max_length=5000), AfterValidator(_storable)] = ""
    shown: list[tuple[Short, Share]] = Field([], max_length=10)
    no_id_score: Share | None = None
    score: Share | None = None
    """The probability of what was proposed."""
    as_proposed: bool | None = None
    """Whether this is the answer that was proposed."""
    doubt: Share | None = None
    """The estimated chance that it is wrong. It is kept for what is accepted in bulk."""


class _Event(_Message):
    number: Number
    """Counts up from 1 for each client. An event is applied once, however often it is sent."""
    article: Number
    seen: Number = 2**31 - 1
    """The article's latest action that the curator had on the screen."""
    adjudicating: bool = False
    seconds: float = Field(0.0, ge=0, le=1e9)
    strategy: Short = ""
    model: Short = ""
    knowledge_base: Short = ""


class Decide(_Event):
    type: Literal["decide"] = "decide"
    verdict: Verdict
    also: list[Span] = []
    """The other uses that the verdict applies to."""
    listed: bool = False
    """Whether the curator ticked those one by one, and so means to replace any answer there."""
    reopens: list[Span] = []
    """They lose an answer that they had been given unseen. Only in an earlier release's events."""
    replaces: Span | None = None
    """The span that was resized into this one."""


class _Completing(_Event):
    decided: list[SentPlace] = []
    """What the curator saw as decided in its captions. It is refused unless all of these are."""


class AcceptAll(_Completing):
    type: Literal["bulk"] = "bulk"
    verdicts: list[Verdict]
    captions: list[Number] = []
    """Those that are complete with this, though nobody has read them for missed mentions."""


class TakeBack(_Event):
    """Of these spans, those that still stand as accepted in bulk become undecided."""

    type: Literal["take back"] = "take back"
    spans: list[Span]
    captions: list[Number] = []
    """Those that are reopened too."""


class Complete(_Completing):
    type: Literal["complete"] = "complete"
    captions: list[Number]
    done: bool = True


class SetOrganisms(_Event):
    type: Literal["organisms"] = "organisms"
    organisms: Organisms


class SetLocalOrganisms(_Event):
    type: Literal["local organisms"] = "local organisms"
    caption: Number
    stretches: list[tuple[Number, Number, Organisms]] = Field(max_length=200)
    """All that the caption has from now on: start, end and organisms. A later one comes first."""


class SetRole(_Event):
    """A browser may still hold one from an earlier release."""

    type: Literal["role"] = "role"
    span: Span


class Change(_Message):
    """What is left out stays. The span's kind holds, with the identifier that goes with it."""

    span: Span
    role: Role | None = None
    use: Use | None = None
    variant: Short | None = None
    """`-` for none; empty leaves it to the nomenclature."""


class Edit(_Event):
    type: Literal["edit"] = "edit"
    changes: list[Change]


class Step(_Event):
    type: Literal["undo", "redo"]
    at: tuple[Source, int, int] | None = None
    """A place that the curator saw change. It is refused if it would change others instead."""


class Unreadable(NamedTuple):
    number: int
    cause: str
    article: int = 0


Event = Annotated[
    Decide
    | AcceptAll
    | TakeBack
    | Complete
    | SetOrganisms
    | SetLocalOrganisms
    | SetRole
    | Edit
    | Step,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
