"""The captions that wait for a curator."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, exists, func, or_, select

from db.schema.base import now
from db.schema.decisions import ActionRow, StateRow
from db.schema.papers import ArticleRow, CaptionRow, PriorityRow
from db.schema.team import AssignmentRow, HoldRow

Order = Literal["reading", "random", "uncertain"]
State = Literal["not complete", "skipped or flagged", "complete"]

MAYBE_MISSED = 0.15


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    article: str = ""
    """Part of the article's identifier or title."""
    tax_id: int = 0
    state: State = "not complete"
    below: float = 1.0
    """Only captions with a mention whose confidence is under this."""
    maybe_missed: bool = False
    own: Literal["", "assigned", "assigned or begun"] = ""
    """Only the curator's own articles."""


class Waiting(NamedTuple):
    caption_id: int
    article_id: int
    confidence: float | None
    missed: float | None
    """These two are None until the caption has suggestions."""


def first_waiting(
    db: Connection,
    project_id: int,
    curator_id: int,
    *,
    order: Order,
    filters: Filters,
    passed_captions: Collection[int] = (),
    passed_articles: Collection[int] = (),
) -> Waiting | None:
    """Articles that others claimed or hold are left out, unless a blind reader is missing."""
    priority = PriorityRow
    scores = priority.confidence, priority.missed
    if order == "reading":
        caption, article = CaptionRow.id, CaptionRow.article_id
        query = select(caption, article, *scores).outerjoin(priority)
        query = query.order_by(article, CaptionRow.position, caption)
    else:
        caption, article = priority.caption_id, priority.article_id
        key = priority.draw if order == "random" else priority.uncertainty.desc()
        query = select(caption, article, *scores).order_by(key)
    articles = open_articles(project_id, curator_id, filters, passed_articles)
    if order == "reading" and filters.state == "not complete":
        # The finished articles come first in this order, and counting passes over them sooner.
        articles = articles.where(_is_unfinished(curator_id))
    # Adding 0 makes the database walk the order's index and stop early, not sort the project.
    query = query.where((article + 0).in_(articles), caption.not_in(passed_captions))
    own = (
        StateRow.article_id == article,
        StateRow.layer == curator_id,
        StateRow.caption_id == caption,
    )
    if filters.state == "skipped or flagged":
        query = query.where(exists().where(*own, StateRow.outcome.in_(("skipped", "flagged"))))
    else:
        complete = exists().where(*own, StateRow.outcome == "complete")
        query = query.where(complete if filters.state == "complete" else ~complete)
    if filters.below < 1:
        query = query.where(priority.confidence < filters.below)
    if filters.maybe_missed:
        query = query.where(priority.missed >= MAYBE_MISSED)
    return next((Waiting(*row) for row in db.execute(query.limit(1))), None)


def _is_unfinished(curator_id: int) -> ColumnElement[bool]:
    size = select(func.count()).where(CaptionRow.article_id == ArticleRow.id)
    done = select(func.count()).where(
        StateRow.outcome == "complete",
        StateRow.layer == curator_id,
        StateRow.article_id == ArticleRow.id,
    )
    return (
        done.correlate(ArticleRow).scalar_subquery() < size.correlate(ArticleRow).scalar_subquery()
    )


def has_room(db: Connection, article_id: int, curator_id: int) -> bool:
    return bool(
        db.scalar(select(ArticleRow.id).filter_by(id=article_id).where(_has_room(curator_id)))
    )


def count_taken(db: Connection, project_id: int, curator_id: int) -> int:
    query = select(func.count()).where(ArticleRow.project_id == project_id, ~_has_room(curator_id))
    return db.scalar(query) or 0


def _has_room(curator_id: int) -> ColumnElement[bool]:
    """The article is the curator's, or others' claims and holds leave a place free."""
    claim, hold = AssignmentRow, HoldRow
    claims = select(func.count()).where(claim.article_id == ArticleRow.id)
    holds = select(func.count()).where(
        hold.article_id == ArticleRow.id,
        hold.curator_id != curator_id,
        hold.until > now(),
        ~exists().where(claim.article_id == hold.article_id, claim.curator_id == hold.curator_id),
    )
    # Few articles are held, so most are spared the count.
    held = case((ArticleRow.id.in_(select(hold.article_id)), holds.scalar_subquery()), else_=0)
    taken = claims.scalar_subquery() + held
    mine = claims.where(claim.curator_id == curator_id).scalar_subquery()
    return or_(taken < case((ArticleRow.blind, 2), else_=1), mine > 0)


def has_open_articles(db: Connection, project_id: int, curator_id: int, filters: Filters) -> bool:
    query = open_articles(project_id, curator_id, filters)
    if filters.state == "not complete":
        query = query.where(_is_unfinished(curator_id))
    return db.scalar(query.limit(1)) is not None


def _own_articles(curator_id: int, filters: Filters) -> Select[Any]:
    claim, action = AssignmentRow, ActionRow
    query = select(claim.article_id).filter_by(curator_id=curator_id)
    # A first decision claims its article too, so such a claim is younger than that decision.
    begun = exists().where(
        action.article_id == claim.article_id, action.layer == curator_id, action.at <= claim.at
    )
    return query.where(~begun) if filters.own == "assigned" else query


def open_articles(
    project_id: int, curator_id: int, filters: Filters, passed: Collection[int] = ()
) -> Select[Any]:
    query = select(ArticleRow.id).where(
        ArticleRow.project_id == project_id, ArticleRow.id.not_in(passed), _has_room(curator_id)
    )
    if filters.own:
        query = query.where(ArticleRow.id.in_(_own_articles(curator_id, filters)))
    if text := filters.article.strip():
        columns = ArticleRow.key, ArticleRow.title
        query = query.where(or_(*(column.icontains(text, autoescape=True) for column in columns)))
    return query.where(ArticleRow.tax_id == filters.tax_id) if filters.tax_id else query
