"""The log of decisions, and the present state that follows from it."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    ForeignKey,
    Index,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column

from db.schema.base import (
    FRESH_IDS,
    Base,
    Id,
    LaterFlag,
    LaterList,
    LaterText,
    NameText,
    now,
    part_of,
)


class ActionRow(Base):
    """One step of a curator's: what is undone as a whole. Rows are never changed."""

    __tablename__ = "actions"
    __table_args__ = (
        Index(None, "article_id", "layer"),
        Index(None, "curator_id", "id"),
        FRESH_IDS,
    )

    id: Mapped[Id]
    article_id: Mapped[int] = part_of("articles")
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
        FRESH_IDS,
    )

    id: Mapped[Id]
    action_id: Mapped[int] = part_of("actions", index=True)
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
    variant: Mapped[LaterText]
    use: Mapped[LaterText]
    gene: Mapped[LaterText]
    passage: Mapped[LaterList]
    """Section, text, kind and label."""
    as_proposed: Mapped[bool | None]


class StateRow(Base):
    """The decision that holds at each place. It follows from the log, and is kept for speed."""

    __tablename__ = "states"
    __table_args__ = (
        Index(None, "outcome", "layer", "article_id", "caption_id"),
        Index(None, "name", "article_id"),
    )

    article_id: Mapped[int] = part_of("articles", primary_key=True)
    layer: Mapped[int] = mapped_column(primary_key=True)
    caption_id: Mapped[int] = mapped_column(primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    end: Mapped[int] = mapped_column(primary_key=True)
    decision_id: Mapped[int] = mapped_column(index=True)
    outcome: Mapped[str]
    name: Mapped[str | None] = mapped_column(NameText)
    """The mention's text, where the decision is evidence for other articles."""


class ClientRow(Base):
    """The last event applied from each browser tab or program."""

    __tablename__ = "clients"

    id: Mapped[str] = mapped_column(primary_key=True)
    curator_id: Mapped[int] = mapped_column(ForeignKey("curators.id"), primary_key=True)
    last_number: Mapped[int]
