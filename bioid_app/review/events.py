"""What a curator does, as the desk or a program sends it.

An event names its spans and identifiers outright, so that it means the same when it arrives late.
"""

from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

from bioid_core.text.captions import MAX_CAPTION_LENGTH, Kind, Role
from db.records import MentionOutcome, Place


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")


Number = Annotated[int, Field(ge=0, lt=2**31)]
Short = Annotated[str, Field(max_length=200), AfterValidator(_storable)]
Share = Annotated[float, Field(ge=0, le=1)]
Organisms = Annotated[list[Number], Field(max_length=20)]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Span(_Message):
    caption: Number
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
    note: Annotated[str, Field(max_length=5000), AfterValidator(_storable)] = ""
    shown: list[tuple[Short, Share]] = Field([], max_length=10)
    no_id_score: Share | None = None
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
    """Mentions of the same name that the verdict applies to."""
    listed: bool = False
    """Whether the curator ticked those one by one, and so means to replace any answer there."""
    reopens: list[Span] = []
    """Those that the curator unticked, which lose an answer that they had been given unseen."""
    replaces: Span | None = None
    """The span that was resized into this one."""


class AcceptAll(_Event):
    type: Literal["bulk"] = "bulk"
    verdicts: list[Verdict]


class Complete(_Event):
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
    type: Literal["role"] = "role"
    span: Span


class Step(_Event):
    type: Literal["undo", "redo"]


class Unreadable(NamedTuple):
    number: int
    cause: str
    article: int = 0


Event = Annotated[
    Decide | AcceptAll | Complete | SetOrganisms | SetLocalOrganisms | SetRole | Step,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
