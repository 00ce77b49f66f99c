"""Counts over the decisions, for retraining and the dashboard."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, cast, exists, func, or_, select

from db.models import ActionRow, ArticleRow, CaptionRow, DecisionRow, ProjectRow, StateRow
from db.records import ADJUDICATION, GENES

# Multiplying by the golden ratio's share of 2**32 spreads consecutive ids evenly.
_SPREAD, _WHOLE = 2_654_435_761, 2**32


class Totals(NamedTuple):
    articles: int
    complete_articles: int
    captions: int
    complete_captions: int
    outcomes: Counter[str]
    """The standing decisions of all curators."""


def decided_articles(db: Connection, project_id: int | None) -> list[int]:
    """In one project, or in all that are not archived."""
    query = select(ArticleRow.id).join(ProjectRow)
    query = query.where(~ProjectRow.archived if project_id is None else ProjectRow.id == project_id)
    decided = exists().where(StateRow.article_id == ArticleRow.id)
    return list(db.scalars(query.where(decided).order_by(ArticleRow.id)))


def settled(db: Connection) -> list[tuple[str, int, int]]:
    """Each open article's key, complete captions and decided mentions, by who did most."""
    captions, mentions = _most(db, "complete"), _most(db, *GENES)
    keys = select(ArticleRow.id, ArticleRow.key).join(ProjectRow).where(~ProjectRow.archived)
    return [
        (key, captions[at], mentions[at])
        for at, key in db.execute(keys)
        if at in captions or at in mentions
    ]


def totals(db: Connection, project_id: int) -> Totals:
    own = select(ArticleRow.id).filter_by(project_id=project_id)
    article = CaptionRow.article_id
    query = select(article, func.count()).where(article.in_(own)).group_by(article)
    sizes = {at: number for at, number in db.execute(query)}
    marks = select(StateRow.article_id, func.count(StateRow.caption_id.distinct()))
    marks = marks.where(StateRow.outcome == "complete").group_by(StateRow.article_id)
    complete = {at: number for at, number in db.execute(marks) if at in sizes}
    outcomes: Counter[str] = Counter()
    for outcome, _, article_id, number in _counts(db):
        if article_id in sizes:
            outcomes[outcome] += number
    whole = sum(number == sizes[at] for at, number in complete.items())
    return Totals(len(sizes), whole, sum(sizes.values()), sum(complete.values()), outcomes)


def standing(db: Connection, project_id: int, layer: int, share: float) -> Sequence[Any]:
    """The standing decisions of an even share of the project's actions, oldest first.

    `open_to_reader` is false for those that another curator made in a blind review.
    """
    action, decision = ActionRow, DecisionRow
    own = select(ArticleRow.id).filter_by(project_id=project_id)
    drawn = select(action.id).where(
        cast(action.id, BigInteger) * _SPREAD % _WHOLE < int(share * _WHOLE),
        action.article_id.in_(own),
    )
    names = "action_id caption_id outcome text picks reason how added shown rank score model"
    query = (
        select(
            *(getattr(decision, name) for name in names.split()),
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


def _counts(db: Connection, *outcomes: str) -> Sequence[Any]:
    # Grouping in the order of the index spares a sort of a million rows.
    groups = StateRow.outcome, StateRow.layer, StateRow.article_id
    query = select(*groups, func.count()).group_by(*groups)
    return db.execute(query.where(StateRow.outcome.in_(outcomes)) if outcomes else query).all()


def _most(db: Connection, *outcomes: str) -> Counter[int]:
    """For each article, the largest count that one layer has."""
    by_layer: Counter[tuple[int, int]] = Counter()
    for _, layer, article_id, number in _counts(db, *outcomes):
        by_layer[article_id, layer] += number
    most: Counter[int] = Counter()
    for (article_id, _), number in by_layer.items():
        most[article_id] = max(most[article_id], number)
    return most
