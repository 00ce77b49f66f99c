"""A project's decisions, filtered for a table."""

import json
import re
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    and_,
    cast,
    exists,
    or_,
    select,
    true,
)
from sqlalchemy.orm import aliased

from db.queries.decisions.log import DECISIONS, to_decision
from db.queries.team.assignments import blind_to
from db.records import ADJUDICATION, GENES, Decision, LinkedId
from db.schema.decisions import ActionRow, DecisionRow, StateRow
from db.schema.papers import ArticleRow, CaptionRow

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
    ruled_on: bool
    """Whether an admin's ruling stands in its place."""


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
            _is_ruled_on().label("ruled_on"),
        )
        .join(ArticleRow, ArticleRow.id == ActionRow.article_id)
        .outerjoin(CaptionRow, CaptionRow.id == DecisionRow.caption_id)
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
            decision, holds = to_decision(row), row.decision_id is not None
            figure = decision.passage.where if decision.passage else row.figure or row.caption
            yield Listed(decision, row.article_id, row.key, figure, holds, row.ruled_on)


def visible_to(curator_id: int, *, as_admin: bool = False) -> ColumnElement[bool]:
    """In a blind article, a curator's own decisions.

    Whoever need not read it any more also sees the rulings, and an admin then sees all.
    """
    beside_own = true() if as_admin else ActionRow.layer == ADJUDICATION
    own = or_(~ArticleRow.blind, ActionRow.layer == curator_id)
    return or_(own, and_(beside_own, ~blind_to(curator_id)))


def _is_ruled_on() -> ColumnElement[bool]:
    ruling = aliased(StateRow)
    return exists().where(
        ActionRow.layer != ADJUDICATION,
        ruling.article_id == ActionRow.article_id,
        ruling.layer == ADJUDICATION,
        ruling.caption_id == DecisionRow.caption_id,
        ruling.start < DecisionRow.end,
        ruling.end > DecisionRow.start,
        ruling.outcome.in_((*GENES, "rejected")),
    )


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
            row.variant,
            cast(row.passage, Text),
            ArticleRow.key,
            CaptionRow.figure,
            CaptionRow.name,
        )
        query = query.where(or_(_PICKS.in_(passing), *(each.ilike(pattern) for each in texts)))
    return query


def _picks(db: Connection, test: Callable[[list[LinkedId]], bool]) -> list[str]:
    used = db.scalars(select(_PICKS).distinct())
    return [each for each in used if test([LinkedId(*pick) for pick in json.loads(each)])]
