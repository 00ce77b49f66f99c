"""What the API takes and gives. Offsets count code points, and an end is exclusive."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from bioid_app.review.events import Event
from bioid_core.formats.article_names import UniqueIds, article_name
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.characters import storable
from bioid_core.formats.files.sources import paste_name
from bioid_core.text.captions import MAX_CAPTION_LENGTH, Caption, Kind, Role
from bioid_core.text.markup import Style

Name = Annotated[str, Field(max_length=300), AfterValidator(storable)]


class Problem(BaseModel):
    detail: str


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class GivenCaption(_Request):
    text: Annotated[
        str,
        Field(max_length=MAX_CAPTION_LENGTH, pattern=r"\S", examples=["Blot of p62 in MEFs."]),
        AfterValidator(storable),
    ]
    id: Name = Field("", description="Its name within the article, such as Figure 2B.")
    article: Name = Field("", description="A PMCID, PMID, DOI or any name.")
    organism: Name = Field("", description="A name or taxonomy id; inferred if not given.")


def as_captions(given: list[GivenCaption]) -> list[Caption]:
    """Those that name no article form one, as a paste does."""
    unnamed = paste_name("\n".join(each.text for each in given).encode())
    ids: dict[str, UniqueIds] = {}
    captions = []
    for number, each in enumerate(given, 1):
        article = article_name(article=each.article) or unnamed
        name = ids.setdefault(article, UniqueIds()).claim(each.id.strip() or f"Caption {number}")
        paper = named_paper(each.article)
        captions.append(
            Caption(id=name, article=article, text=each.text, organism=each.organism, paper=paper)
        )
    return captions


class ToAnnotate(_Request):
    captions: list[GivenCaption] = Field(min_length=1, max_length=200)


class ToAdd(_Request):
    project: Name | None = Field(None, description='Made if it is new; "Default" if not given.')
    captions: list[GivenCaption] = Field(min_length=1, max_length=10_000)


class ToRecord(_Request):
    client: str = Field(
        pattern=r"^[A-Za-z0-9_.-]{1,64}$", description="A name for this series of event numbers."
    )
    events: list[Event] = Field(max_length=200)


class EntryFields(BaseModel):
    gene_id: str | None
    uniprot: list[str]
    symbol: str
    name: str
    tax_id: int


class FoundEntry(EntryFields):
    key: str = Field(description="What a decision names as chosen.")
    synonyms: list[str]


class Candidate(EntryFields):
    score: float
    reasons: list[str]


class Mention(BaseModel):
    start: int
    end: int
    text: str
    kind: Kind
    identifiers: list[str] = Field(description="The answer; for a family, its members'.")
    variant: str | None = Field(description="The allele, mutation or mark written with the name.")


class Family(BaseModel):
    identifier: str = Field(examples=["FamPlex:ERK"])
    name: str
    members: list[str] = Field(description="Their entries' keys.")


class Prediction(Mention):
    confidence: float
    no_id_score: float
    candidates: list[Candidate]
    role: Role | None
    family: Family | None
    no_id_reason: str


class Markup(BaseModel):
    start: int
    end: int
    style: Style


class Panel(BaseModel):
    label: str
    start: int
    end: int


class Entity(BaseModel):
    start: int
    end: int
    text: str
    type: str = Field(examples=["cell", "organism"])
    identifiers: list[str]


class AnnotatedCaption(BaseModel):
    id: str
    article: str
    text: str
    mentions: list[Prediction]
    pmcid: str = ""
    pmid: str = ""
    doi: str = ""
    figure: str
    markup: list[Markup]
    panels: list[Panel]
    entities: list[Entity]
    complete: bool = Field(description="Never, as no curator has read it.")


class Annotations(BaseModel):
    model: str
    knowledge_base: str
    captions: list[AnnotatedCaption]


class Project(BaseModel):
    name: str
    archived: bool
    blind_share: float


class Added(BaseModel):
    articles: list[int] = Field(description="Their numbers.")
    captions: int
    duplicates: int = Field(description="Captions that were there already.")
    notes: list[str] = Field(description="What was left out, or done otherwise than asked.")


class ArticleSummary(BaseModel):
    id: int
    key: str
    title: str
    blind: bool
    has_suggestions: bool
    captions: int
    complete: int = Field(description="Captions that the token's curator marked complete.")
    curators: list[str]


class Suggestion(Mention):
    confidence: float
    no_id_score: float
    candidates: list[tuple[str, float]] = Field(description="Entry keys and their scores.")
    model: str
    role: str
    family: str
    no_id_reason: str


class Decision(Mention):
    outcome: str
    how: str = Field(description="`bulk` was accepted without a look; `adjudicated` is a ruling.")
    role: str
    role_confirmed: bool
    family: str
    use: str = Field(description="`studied`, `tool` or `control`, where a curator has said it.")
    gene: str = Field(description="Spans without an ID that share it are one gene.")


class PassageInReview(BaseModel):
    id: int = Field(description="Negative; it stands for the caption in a span.")
    where: str
    text: str
    decisions: list[Decision]


class CaptionInReview(BaseModel):
    id: int
    name: str
    text: str
    figure: str
    markup: list[Markup]
    complete: bool
    suggestions: list[Suggestion]
    decisions: list[Decision] = Field(description="Those of the token's curator that stand.")


class ArticleInReview(BaseModel):
    id: int
    key: str
    pmcid: str
    pmid: str
    doi: str
    has_suggestions: bool
    latest_action: int = Field(description="Send it as `seen`, to leave later changes standing.")
    captions: list[CaptionInReview]
    passages: list[PassageInReview] = Field(description="Those in which a gene was added.")


class Refusal(BaseModel):
    number: int
    detail: str


class Receipt(BaseModel):
    last_number: int = Field(description="Each event up to this one is on disk or refused.")
    repeated: list[int] = Field(description="Numbers that had arrived before, and were ignored.")
    refused: list[Refusal]
