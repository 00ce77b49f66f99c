"""The tables. Change them only together with a migration."""

from datetime import UTC, datetime
from typing import Annotated, Any

from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Id = Annotated[int, mapped_column(primary_key=True)]
# A column that a migration added has a default in the database, for the rows that were there.
LaterText = Annotated[str, mapped_column(server_default="")]
LaterList = Annotated[list[Any], mapped_column(server_default="[]")]
LaterFlag = Annotated[bool, mapped_column(server_default=false())]
# A deleted row's id is never given out again, so a late event cannot land on another article.
_FRESH_IDS = {"sqlite_autoincrement": True}
LONGEST_NAME = 500


def now() -> datetime:
    """Times are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def _part_of(table: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class _Name(TypeDecorator[str]):
    """A text too long for PostgreSQL's B-tree is no gene's name, and is stored as NULL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value if value is not None and len(value) <= LONGEST_NAME else None


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {str: Text, datetime: DateTime, list[Any]: JSON}  # noqa: RUF012


class About(Base):
    __tablename__ = "about"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class ProjectRow(Base):
    __tablename__ = "projects"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    archived: Mapped[bool] = mapped_column(default=False)
    blind_share: Mapped[float] = mapped_column(default=0.0)
    """The share of its articles that two curators review, blind to each other."""


class CuratorRow(Base):
    __tablename__ = "curators"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)


class ArticleRow(Base):
    __tablename__ = "articles"
    __table_args__ = (UniqueConstraint("project_id", "key"), _FRESH_IDS)

    id: Mapped[Id]
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    key: Mapped[str]
    title: Mapped[str]
    abstract: Mapped[str]
    doi: Mapped[str]
    added_at: Mapped[datetime] = mapped_column(default=now)
    blind: Mapped[bool] = mapped_column(default=False)
    suggested_with: Mapped[str] = mapped_column(default="")
    """The model and knowledge base behind its suggestions; empty while some are missing."""
    tax_id: Mapped[int] = mapped_column(default=0)
    """The main organism of its suggestions."""
    assigned_blind: Mapped[LaterFlag]
    """Whether an admin gave it two readers, so that it stays blind whatever the share."""
    pmcid: Mapped[LaterText]
    pmid: Mapped[LaterText]
    organisms: Mapped[LaterList]
    """Those that a file stated for the whole paper."""


class AliasRow(Base):
    """What an article is known again by. See `db.articles.aliases`."""

    __tablename__ = "aliases"

    article_id: Mapped[int] = _part_of("articles", primary_key=True)
    alias: Mapped[str] = mapped_column(primary_key=True, index=True)


class BodyRow(Base):
    """Apart from the article's row, which is scanned often."""

    __tablename__ = "bodies"

    article_id: Mapped[int] = _part_of("articles", primary_key=True)
    paragraphs: Mapped[list[Any]]
    """Pairs of section and text."""


class CaptionRow(Base):
    __tablename__ = "captions"
    __table_args__ = (UniqueConstraint("article_id", "digest"), _FRESH_IDS)

    id: Mapped[Id]
    article_id: Mapped[int] = _part_of("articles")
    digest: Mapped[str]
    name: Mapped[str]
    figure: Mapped[str]
    organism: Mapped[str]
    text: Mapped[str]
    markup: Mapped[LaterList]
    entities: Mapped[LaterList]
    """Start, end and label of those that a file brought."""
    found_entities: Mapped[LaterList]
    """Likewise, of those that the models found."""
    image: Mapped[LaterText] = mapped_column(index=True)
    """The file name of its figure's image."""


class PriorityRow(Base):
    """What the queue sorts a caption by. It is apart from the text, to be scanned quickly."""

    __tablename__ = "priorities"

    caption_id: Mapped[int] = _part_of("captions", primary_key=True)
    article_id: Mapped[int]
    draw: Mapped[float] = mapped_column(index=True)
    uncertainty: Mapped[float] = mapped_column(index=True)
    confidence: Mapped[float]
    """That of its least sure mention."""
    missed: Mapped[float]
    """The probability of the likeliest span that was not suggested."""


class SuggestionRow(Base):
    __tablename__ = "suggestions"
    # Unlike a B-tree, this kind of index takes a text of any length.
    __table_args__ = (Index(None, "text", postgresql_using="spgist"),)

    caption_id: Mapped[int] = _part_of("captions", primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    end: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
    kind: Mapped[str]
    origin: Mapped[str]
    """`model`; `doubtful` for a span that the model nearly suggested; or `file`."""
    confidence: Mapped[float]
    identifiers: Mapped[list[Any]]
    """The prediction, or what the file gave."""
    candidates: Mapped[list[Any]]
    """Pairs of entry key and score."""
    no_id_score: Mapped[float]
    model: Mapped[str]
    knowledge_base: Mapped[str]
    role: Mapped[LaterText]
    family: Mapped[LaterText]
    no_id_reason: Mapped[LaterText]
    expected_errors: Mapped[float] = mapped_column(server_default="0")


class NameRow(Base):
    """A name's expected errors in an article, and the use at which to ask about it.

    It follows from the suggestions and from one layer's decisions, and is kept for speed.
    """

    __tablename__ = "names"

    name: Mapped[str] = mapped_column(primary_key=True)
    article_id: Mapped[int] = _part_of("articles", primary_key=True, index=True)
    layer: Mapped[int] = mapped_column(primary_key=True)
    errors: Mapped[float]
    worth: Mapped[float]
    caption_id: Mapped[int] = _part_of("captions", index=True)
    start: Mapped[int]
    end: Mapped[int]


class ActionRow(Base):
    """One step of a curator's: what is undone as a whole. Rows are never changed."""

    __tablename__ = "actions"
    __table_args__ = (
        Index(None, "article_id", "layer"),
        Index(None, "curator_id", "id"),
        _FRESH_IDS,
    )

    id: Mapped[Id]
    article_id: Mapped[int] = _part_of("articles")
    curator_id: Mapped[int] = mapped_column(ForeignKey("curators.id"))
    layer: Mapped[int]
    """Whose state it changes: the curator's id, or 0 for the adjudication."""
    kind: Mapped[str]
    target_id: Mapped[int | None]
    """The action that an undo or a redo is about."""
    at: Mapped[datetime] = mapped_column(default=now)
    client: Mapped[str]
    seconds: Mapped[float]
    strategy: Mapped[str]


AUDITED = text("audited > ''")
"""A query must say this in the index's own words to use it."""


class DecisionRow(Base):
    """Rows are never changed. See `db.records.Decision` for the columns."""

    __tablename__ = "decisions"
    __table_args__ = (
        Index(None, "caption_id", "start"),
        Index(None, "audited", sqlite_where=AUDITED, postgresql_where=AUDITED),
        _FRESH_IDS,
    )

    id: Mapped[Id]
    action_id: Mapped[int] = _part_of("actions", index=True)
    replaces_id: Mapped[int | None]
    """The decision that held its place before, and holds it again after an undo."""
    caption_id: Mapped[int]
    start: Mapped[int]
    end: Mapped[int]
    outcome: Mapped[str]
    text: Mapped[str]
    kind: Mapped[str]
    picks: Mapped[list[Any]]
    reason: Mapped[str]
    note: Mapped[str]
    how: Mapped[str]
    added: Mapped[bool]
    shown: Mapped[list[Any]]
    rank: Mapped[int | None]
    score: Mapped[float | None]
    model: Mapped[str]
    knowledge_base: Mapped[str]
    role: Mapped[LaterText]
    role_confirmed: Mapped[LaterFlag]
    family: Mapped[LaterText]
    stretches: Mapped[LaterList]
    doubt: Mapped[float | None]
    audited: Mapped[LaterText]


class StateRow(Base):
    """The decision that holds at each place. It follows from the log, and is kept for speed."""

    __tablename__ = "states"
    __table_args__ = (
        Index(None, "outcome", "layer", "article_id", "caption_id"),
        Index(None, "name", "article_id"),
    )

    article_id: Mapped[int] = _part_of("articles", primary_key=True)
    layer: Mapped[int] = mapped_column(primary_key=True)
    caption_id: Mapped[int] = mapped_column(primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    end: Mapped[int] = mapped_column(primary_key=True)
    decision_id: Mapped[int] = mapped_column(index=True)
    outcome: Mapped[str]
    name: Mapped[str | None] = mapped_column(_Name)
    """The mention's text, where the decision is evidence for other articles."""


class ClientRow(Base):
    """The last event applied from each browser tab or program."""

    __tablename__ = "clients"

    id: Mapped[str] = mapped_column(primary_key=True)
    curator_id: Mapped[int] = mapped_column(ForeignKey("curators.id"), primary_key=True)
    last_number: Mapped[int]


class AssignmentRow(Base):
    __tablename__ = "assignments"

    article_id: Mapped[int] = _part_of("articles", primary_key=True)
    curator_id: Mapped[int] = mapped_column(ForeignKey("curators.id"), primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)


class HoldRow(Base):
    """An article that is on a curator's desk, and so is not served to others."""

    __tablename__ = "holds"

    article_id: Mapped[int] = _part_of("articles", primary_key=True)
    curator_id: Mapped[int] = mapped_column(ForeignKey("curators.id"), primary_key=True)
    until: Mapped[datetime]


class BrowserRow(Base):
    """What the app remembers of each browser."""

    __tablename__ = "browsers"

    id: Mapped[str] = mapped_column(primary_key=True)
    """The digest of its cookie."""
    curator_id: Mapped[int | None] = mapped_column(ForeignKey("curators.id"))
    project_id: Mapped[int | None] = mapped_column(ForeignKey("projects.id"))
    signed_in_at: Mapped[datetime | None]


class ComparisonRow(Base):
    """How an article's curators compare. It follows from the log, and is kept for speed."""

    __tablename__ = "comparisons"

    article_id: Mapped[int] = _part_of("articles", primary_key=True)
    format: Mapped[int]
    action_id: Mapped[int]
    """The article's latest action that it covers."""
    disputes: Mapped[int]
    pairs: Mapped[list[Any]]
    knowledge_base: Mapped[LaterText]
    """The version by which two IDs were taken for the same gene."""


class TokenRow(Base):
    __tablename__ = "tokens"

    id: Mapped[Id]
    curator_id: Mapped[int] = mapped_column(ForeignKey("curators.id"))
    label: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    admin: Mapped[bool]
    """Whether it may do an admin's work, for as long as its curator may."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    revoked_at: Mapped[datetime | None]
