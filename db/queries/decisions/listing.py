"""A project's decisions, filtered for a table."""

import json
import re
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Text, cast, exists, or_, select
from sqlalchemy.orm import aliased

from db.queries.decisions.log import DECISIONS, to_decision
from db.records import ADJUDICATION, Decision, LinkedId
from db.schema.decisions import ActionRow, DecisionRow, StateRow
from db.schema.papers import ArticleRow, CaptionRow
from db.schema.team import AssignmentRow

_PICKS = cast(DecisionRow.picks, Text)
_MOST_LISTED = 5_000


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionFilters:
    text: str = ""
    """Part of the mention, its symbol, organism, identifier or note, or its article or figure."""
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
    db: Connection,
    project_id: int,
    filters: DecisionFilters,
    *,
    visible: ColumnElement[bool],
    may_match: Callable[[list[LinkedId]], bool] = bool,
    limit: int | None = None,
) -> Generator[Listed, None, None]:
    """The latest first. A text only narrows them down: the caller looks for it in what it shows.

    `may_match` says whether the text is in what is shown of a decision's picks.
    """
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
            # There it stands for a ruling that was taken back.
            or_(DecisionRow.outcome != "open", ActionRow.layer != ADJUDICATION),
            visible,
        )
    )
    query = _filtered(db, query, filters, may_match).order_by(DecisionRow.id.desc()).limit(limit)
    with db.execute(query.execution_options(yield_per=2000)) as rows:
        for row in rows:
            figure, holds = row.figure or row.caption, row.decision_id is not None
            yield Listed(to_decision(row), row.article_id, row.key, figure, holds)


def visible_to(curator_id: int, *, as_admin: bool = False) -> ColumnElement[bool]:
    """In a blind article, no other curator's decision.

    An admin sees those too, except in a caption that they have yet to complete as its reader.
    """
    own = or_(~ArticleRow.blind, ActionRow.layer.in_((curator_id, ADJUDICATION)))
    if not as_admin:
        return own
    mark = aliased(StateRow)
    reads = exists().where(
        AssignmentRow.article_id == ArticleRow.id, AssignmentRow.curator_id == curator_id
    )
    has_read = exists().where(
        mark.article_id == ArticleRow.id,
        mark.layer == curator_id,
        mark.caption_id == DecisionRow.caption_id,
        mark.outcome == "complete",
    )
    return or_(own, ~reads, has_read)


def _filtered(
    db: Connection,
    query: Select[Any],
    filters: DecisionFilters,
    may_match: Callable[[list[LinkedId]], bool],
) -> Select[Any]:
    if not filters.with_history:
        query = query.where((StateRow.decision_id + 0).is_not(None))
    if filters.outcomes:
        query = query.where(DecisionRow.outcome.in_(filters.outcomes))
    if filters.curator_id is not None:
        query = query.where(ActionRow.curator_id + 0 == filters.curator_id)
    if test := filters.identifier_test:
        passing = _picks(db, lambda picks: any(test(pick.identifier) for pick in picks))
        query = query.where(_PICKS.in_(passing))
    if filters.text and len(passing := _picks(db, may_match)) <= _MOST_LISTED:
        # SQLite ignores case in ASCII only, so any other character matches anything here.
        pattern = f"%{re.sub('[^A-Za-z0-9]+', '%', filters.text)}%"
        row = DecisionRow
        texts = (
            row.text,
            row.note,
            row.reason,
            row.family,
            ArticleRow.key,
            CaptionRow.figure,
            CaptionRow.name,
        )
        query = query.where(or_(_PICKS.in_(passing), *(each.ilike(pattern) for each in texts)))
    return query


def _picks(db: Connection, test: Callable[[list[LinkedId]], bool]) -> list[str]:
    used = db.scalars(select(_PICKS).distinct())
    return [each for each in used if test([LinkedId(*pick) for pick in json.loads(each)])]
