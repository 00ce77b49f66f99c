"""Projects, curators, and who works on what."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    ForeignKey,
)
from sqlalchemy.orm import Mapped, mapped_column

from db.schema.base import Base, Id, LaterText, now, part_of

EXAMPLES_PROJECT = "Examples for practice"
"""Its papers are invented, so no model learns from it. Renamed, it is a project like any other."""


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


TEACHES = ~ProjectRow.archived & (ProjectRow.name != EXAMPLES_PROJECT)
"""Whether the models learn from a project's decisions."""


class CuratorRow(Base):
    __tablename__ = "curators"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)


class AssignmentRow(Base):
    __tablename__ = "assignments"

    article_id: Mapped[int] = part_of("articles", primary_key=True)
    curator_id: Mapped[int] = mapped_column(ForeignKey("curators.id"), primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)


class HoldRow(Base):
    """An article that is on a curator's desk, and so is not served to others."""

    __tablename__ = "holds"

    article_id: Mapped[int] = part_of("articles", primary_key=True)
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

    article_id: Mapped[int] = part_of("articles", primary_key=True)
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
