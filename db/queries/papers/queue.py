"""The captions that wait for a curator."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, case, exists, func, or_, select

from db.queries.decisions.precedents import is_answered
from db.schema.base import now
from db.schema.decisions import StateRow
from db.schema.papers import ArticleRow, CaptionRow, PriorityRow, SuggestionRow
from db.schema.team import AssignmentRow, HoldRow

Order = Literal["reading", "random", "uncertain"]
State = Literal["not complete", "skipped or flagged", "complete"]

MAYBE_MISSED = 0.15
COUNTED = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    article: str = ""
    """Part of the article's identifier or title."""
    tax_id: int = 0
    state: State = "not complete"
    below: float = 1.0
    """Only captions with a mention whose confidence is under this."""
    maybe_missed: bool = False


class Waiting(NamedTuple):
    caption_id: int
    article_id: int
    uncertainty: float | None
    confidence: float | None
    missed: float | None
    """These three are None until the caption has suggestions."""


def waiting(
    db: Connection,
    project_id: int,
    curator_id: int,
    *,
    order: Order,
    filters: Filters,
    limit: int,
    passed_captions: Collection[int] = (),
    passed_articles: Collection[int] = (),
) -> list[Waiting]:
    """Articles that others claimed or hold are left out, unless a blind reader is missing."""
    priority = PriorityRow
    scores = priority.uncertainty, priority.confidence, priority.missed
    if order == "reading":
        caption, article = CaptionRow.id, CaptionRow.article_id
        query = select(caption, article, *scores).outerjoin(priority).order_by(caption)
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
    return [Waiting(*row) for row in db.execute(query.limit(limit))]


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


def open_articles(
    project_id: int, curator_id: int, filters: Filters, passed: Collection[int] = ()
) -> Select[Any]:
    query = select(ArticleRow.id).where(
        ArticleRow.project_id == project_id, ArticleRow.id.not_in(passed), _has_room(curator_id)
    )
    if text := filters.article.strip():
        columns = ArticleRow.key, ArticleRow.title
        query = query.where(or_(*(column.icontains(text, autoescape=True) for column in columns)))
    return query.where(ArticleRow.tax_id == filters.tax_id) if filters.tax_id else query


class Undecided(NamedTuple):
    caption_id: int
    name: str
    suggested: bool
    """False for a span that the recognizer nearly suggested."""
    confidence: float
    scores: list[float]
    """Of the candidates and of "no ID"."""


def undecided(db: Connection, curator_id: int, captions: Sequence[int]) -> list[Undecided]:
    """The suggestions on which the curator has no decision, not even an applied one."""
    row, state = SuggestionRow, StateRow
    decided = exists().where(
        state.article_id == PriorityRow.article_id,
        state.layer == curator_id,
        state.caption_id == row.caption_id,
        state.start == row.start,
        state.end == row.end,
    )
    query = (
        select(row.caption_id, row.text, row.origin, row.confidence, row.no_id_score)
        .add_columns(row.candidates)
        .join(PriorityRow, PriorityRow.caption_id == row.caption_id)
        .where(row.caption_id.in_(captions), ~decided)
    )
    return [
        Undecided(at, name, origin != "doubtful", sure, [no_id, *(score for _, score in listed)])
        for at, name, origin, sure, no_id, listed in db.execute(query)
    ]


def recurrence(db: Connection, project_id: int, names: set[str]) -> dict[str, tuple[int, int]]:
    """How often, and in how many articles, each name is suggested; counted up to `COUNTED`."""
    some = (
        select(CaptionRow.article_id)
        .select_from(SuggestionRow)
        .join(CaptionRow)
        .join(ArticleRow)
        .where(SuggestionRow.text == bindparam("name"), ArticleRow.project_id + 0 == project_id)
        .limit(COUNTED)
        .subquery()
    )
    query = select(func.count(), func.count(some.c.article_id.distinct()))
    counts = {name: db.execute(query, {"name": name}).one() for name in names}
    return {name: (row[0], row[1]) for name, row in counts.items()}


def decided_names(db: Connection, project_id: int, curator_id: int, names: set[str]) -> set[str]:
    query = select(is_answered(bindparam("name"), project_id, curator_id))
    return {name for name in names if db.scalar(query, {"name": name})}


def texts(db: Connection, captions: Sequence[int]) -> dict[int, str]:
    query = select(CaptionRow.id, CaptionRow.text).where(CaptionRow.id.in_(captions))
    return {caption: text for caption, text in db.execute(query)}


def recently_completed(db: Connection, curator_id: int, limit: int) -> list[int]:
    query = select(StateRow.caption_id).filter_by(outcome="complete", layer=curator_id)
    return list(db.scalars(query.order_by(StateRow.decision_id.desc()).limit(limit)))
