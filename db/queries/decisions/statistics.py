"""Counts over the decisions, for retraining and the dashboard."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    cast,
    exists,
    func,
    or_,
    select,
)
from sqlalchemy.orm import InstrumentedAttribute

from db.queries.team.assignments import blind_to
from db.records import ADJUDICATION
from db.schema.decisions import ActionRow, DecisionRow, StateRow
from db.schema.papers import AliasRow, ArticleRow, CaptionRow
from db.schema.team import TEACHES, ProjectRow

# Multiplying by the golden ratio's share of 2**32 spreads consecutive ids evenly.
_SPREAD, _WHOLE = 2_654_435_761, 2**32
_READ = (
    "action_id caption_id start outcome text picks family reason how added shown rank score model "
    "doubt as_proposed"
)


class Reader(NamedTuple):
    id: int
    is_admin: bool


class Marks(NamedTuple):
    """An article with the number of its captions, and of its standing decisions."""

    id: int
    key: str
    blind: bool
    captions: int
    shared: bool
    """Whether they are in more than one layer."""
    outcomes: dict[str, int]


def marks(db: Connection, project_id: int | None, only: Collection[str] = ()) -> list[Marks]:
    """In one project, or in all that models learn from. To count `only` some is quicker."""

    def of_states(value: ColumnElement[int]) -> ColumnElement[int]:
        return select(value).where(StateRow.article_id == ArticleRow.id).scalar_subquery()

    size = select(func.count()).where(CaptionRow.article_id == ArticleRow.id).scalar_subquery()
    shared = of_states(func.min(StateRow.layer)) < of_states(func.max(StateRow.layer))
    own = _articles(project_id).add_columns(ArticleRow.key, ArticleRow.blind, size, shared)
    found = {
        at: Marks(at, key, blind, captions, bool(several), {})
        for at, key, blind, captions, several in db.execute(own).all()
    }
    # Grouping in the order of the index spares a sort of a million rows.
    groups = StateRow.outcome, StateRow.layer, StateRow.article_id
    query = select(*groups, func.count()).group_by(*groups)
    query = query.where(StateRow.outcome.in_(only)) if only else query
    for outcome, _, at, number in db.execute(query).all():
        if at in found:
            outcomes = found[at].outcomes
            outcomes[outcome] = outcomes.get(outcome, 0) + number
    return list(found.values())


def decided_articles(db: Connection, project_id: int | None) -> list[tuple[int, str]]:
    """Each with its key, and again with each identifier or title that it is known by."""
    decided = _articles(project_id).where(exists().where(StateRow.article_id == ArticleRow.id))
    queries = (
        decided.add_columns(ArticleRow.key),
        decided.add_columns(AliasRow.alias).join_from(ArticleRow, AliasRow),
    )
    return [(at, name) for query in queries for at, name in db.execute(query)]


def completed_in_bulk(db: Connection) -> dict[int, int]:
    """By article, the captions that are complete only because the rest was accepted."""
    query = (
        select(StateRow.article_id, func.count(StateRow.caption_id.distinct()))
        .join(DecisionRow, DecisionRow.id == StateRow.decision_id)
        .where(StateRow.outcome == "complete", DecisionRow.how == "bulk")
    )
    return {at: number for at, number in db.execute(query.group_by(StateRow.article_id))}


def standing(db: Connection, project_id: int, reader: Reader, share: float) -> Sequence[Any]:
    """The standing decisions of an even share of the project's actions, oldest first."""
    action, decision = ActionRow, DecisionRow
    own = select(ArticleRow.id).filter_by(project_id=project_id)
    drawn = select(action.id).where(is_drawn(action.id, share), action.article_id.in_(own))
    query = (
        select(
            *(getattr(decision, name) for name in _READ.split()),
            action.kind.label("action"),
            action.at,
            action.seconds,
            action.strategy,
            action.article_id,
            is_open_to(reader, action).label("open_to_reader"),
        )
        .join(action, action.id == decision.action_id)
        .where(decision.action_id.in_(drawn.correlate(None)))
        .where(exists().where(StateRow.decision_id == decision.id))
    )
    return db.execute(query.order_by(decision.action_id)).all()


def is_open_to(reader: Reader, row: type[ActionRow | StateRow]) -> ColumnElement[bool]:
    """Only an admin sees a blind colleague's decisions, and not before reading the article."""

    def is_outside(condition: Any) -> ColumnElement[bool]:
        return row.article_id.not_in(select(ArticleRow.id).where(condition).correlate(None))

    is_open = is_outside(blind_to(reader.id))
    if not reader.is_admin:
        is_open &= or_(row.layer == ADJUDICATION, is_outside(ArticleRow.blind))
    return or_(row.layer == reader.id, is_open)


def is_drawn(ids: InstrumentedAttribute[int], share: float) -> ColumnElement[bool]:
    return cast(ids, BigInteger) * _SPREAD % _WHOLE < int(share * _WHOLE)


def _articles(project_id: int | None) -> Select[Any]:
    query = select(ArticleRow.id).join(ProjectRow).order_by(ArticleRow.id)
    return query.where(TEACHES if project_id is None else ProjectRow.id == project_id)
