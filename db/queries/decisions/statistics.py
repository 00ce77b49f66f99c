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

from db.records import ADJUDICATION
from db.schema.decisions import ActionRow, DecisionRow, StateRow
from db.schema.papers import ArticleRow, CaptionRow
from db.schema.team import ProjectRow

# Multiplying by the golden ratio's share of 2**32 spreads consecutive ids evenly.
_SPREAD, _WHOLE = 2_654_435_761, 2**32
_READ = (
    "action_id caption_id start outcome text picks reason how added shown rank score model doubt"
)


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
    """In one project, or in all that are not archived. Counting `only` some outcomes is quicker."""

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


def decided_articles(db: Connection, project_id: int | None) -> list[int]:
    decided = exists().where(StateRow.article_id == ArticleRow.id)
    return list(db.scalars(_articles(project_id).where(decided)))


def standing(db: Connection, project_id: int, layer: int, share: float) -> Sequence[Any]:
    """The standing decisions of an even share of the project's actions, oldest first.

    `open_to_reader` is false for those that another curator made in a blind review.
    """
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
            or_(~ArticleRow.blind, action.layer.in_((layer, ADJUDICATION))).label("open_to_reader"),
        )
        .join(action, action.id == decision.action_id)
        .join(ArticleRow, ArticleRow.id == action.article_id)
        .where(decision.action_id.in_(drawn.correlate(None)))
        .where(exists().where(StateRow.decision_id == decision.id))
    )
    return db.execute(query.order_by(decision.action_id)).all()


def is_drawn(ids: InstrumentedAttribute[int], share: float) -> ColumnElement[bool]:
    return cast(ids, BigInteger) * _SPREAD % _WHOLE < int(share * _WHOLE)


def _articles(project_id: int | None) -> Select[Any]:
    query = select(ArticleRow.id).join(ProjectRow).order_by(ArticleRow.id)
    return query.where(~ProjectRow.archived if project_id is None else ProjectRow.id == project_id)
