"""A project's decisions, filtered for a table."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, Text, cast, or_, select

from db.log import DECISIONS, to_decision
from db.models import ActionRow, ArticleRow, CaptionRow, DecisionRow, StateRow
from db.records import ADJUDICATION, Decision


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionFilters:
    text: str = ""
    """Part of the mention, its symbol or identifier, its note or its article."""
    outcomes: tuple[str, ...] = ()
    curator_id: int | None = None
    with_history: bool = False
    """Also the decisions that were changed or undone since."""
    identifier_test: Callable[[str], bool] | None = None


class Listed(NamedTuple):
    decision: Decision
    article_id: int
    article: str
    figure: str
    holds: bool


def listed_decisions(
    db: Connection, project_id: int, viewer_id: int, filters: DecisionFilters, limit: int | None
) -> Iterator[Listed]:
    """The latest first. In a blind article, the viewer sees no other curator's."""
    query = (
        DECISIONS.add_columns(
            ActionRow.article_id,
            ArticleRow.key,
            CaptionRow.figure,
            CaptionRow.name.label("caption"),
            StateRow.decision_id,
        )
        .join(ArticleRow, ArticleRow.id == ActionRow.article_id)
        .join(CaptionRow, CaptionRow.id == DecisionRow.caption_id)
        .outerjoin(StateRow, StateRow.decision_id == DecisionRow.id)
        .where(
            # Adding 0 makes the database walk back from the latest decision, and stop early.
            ArticleRow.project_id + 0 == project_id,
            DecisionRow.start >= 0,
            DecisionRow.outcome != "replaced",
            or_(~ArticleRow.blind, ActionRow.layer.in_((viewer_id, ADJUDICATION))),
        )
    )
    query = _filtered(db, query, filters).order_by(DecisionRow.id.desc()).limit(limit)
    for row in db.execute(query.execution_options(yield_per=2000)):
        figure, holds = row.figure or row.caption, row.decision_id is not None
        yield Listed(to_decision(row), row.article_id, row.key, figure, holds)


def _filtered(db: Connection, query: Select[Any], filters: DecisionFilters) -> Select[Any]:
    picks = cast(DecisionRow.picks, Text)
    if not filters.with_history:
        query = query.where((StateRow.decision_id + 0).is_not(None))
    if filters.outcomes:
        query = query.where(DecisionRow.outcome.in_(filters.outcomes))
    if filters.curator_id is not None:
        query = query.where(ActionRow.curator_id + 0 == filters.curator_id)
    if text := filters.text.strip():
        columns = DecisionRow.text, DecisionRow.note, picks, ArticleRow.key
        query = query.where(or_(*(column.icontains(text, autoescape=True) for column in columns)))
    if test := filters.identifier_test:
        used = db.scalars(select(picks).distinct())
        passing = [each for each in used if any(test(pick[0]) for pick in json.loads(each))]
        query = query.where(picks.in_(passing))
    return query
