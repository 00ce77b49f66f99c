"""Articles, their captions, and what the models suggest in them."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    ForeignKey,
    Index,
    UniqueConstraint,
)
from sqlalchemy.orm import Mapped, mapped_column

from db.schema.base import FRESH_IDS, Base, Id, LaterFlag, LaterList, LaterText, now, part_of


class ArticleRow(Base):
    __tablename__ = "articles"
    __table_args__ = (UniqueConstraint("project_id", "key"), FRESH_IDS)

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
    """What an article is known again by. See `db.queries.papers.identities`."""

    __tablename__ = "aliases"

    article_id: Mapped[int] = part_of("articles", primary_key=True)
    alias: Mapped[str] = mapped_column(primary_key=True, index=True)


class BodyRow(Base):
    """Apart from the article's row, which is scanned often."""

    __tablename__ = "bodies"

    article_id: Mapped[int] = part_of("articles", primary_key=True)
    paragraphs: Mapped[list[Any]]
    """Each passage's section, text, kind and label. A paragraph may lack the last two."""


class CaptionRow(Base):
    __tablename__ = "captions"
    __table_args__ = (UniqueConstraint("article_id", "digest"), FRESH_IDS)

    id: Mapped[Id]
    article_id: Mapped[int] = part_of("articles")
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
    position: Mapped[int] = mapped_column(server_default="0")
    """An article is read in the order of position, and then of id."""
    as_read: Mapped[LaterList]
    """The label and text that its file had, where they were corrected in the preview."""


class FingerprintRow(Base):
    """Finds a caption again in slightly other words. It follows from the caption's text."""

    __tablename__ = "fingerprints"

    caption_id: Mapped[int] = part_of("captions", primary_key=True)
    value: Mapped[int] = mapped_column(primary_key=True, index=True)


class AwaitedImageRow(Base):
    """An image that has still to be fetched, or to be written to its file."""

    __tablename__ = "awaited_images"

    caption_id: Mapped[int] = part_of("captions", primary_key=True)
    pmcid: Mapped[str]
    figure: Mapped[str]
    """These two say what to fetch."""
    image: Mapped[bytes | None]
    failure: Mapped[str]


class PriorityRow(Base):
    """What the queue sorts a caption by. It is apart from the text, to be scanned quickly."""

    __tablename__ = "priorities"

    caption_id: Mapped[int] = part_of("captions", primary_key=True)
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

    caption_id: Mapped[int] = part_of("captions", primary_key=True)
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
    article_id: Mapped[int] = part_of("articles", primary_key=True, index=True)
    layer: Mapped[int] = mapped_column(primary_key=True)
    errors: Mapped[float]
    worth: Mapped[float]
    caption_id: Mapped[int] = part_of("captions", index=True)
    start: Mapped[int]
    end: Mapped[int]
