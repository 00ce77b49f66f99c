"""What was decided for names in a project's other articles."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, exists, func, or_, select

from db.queries.papers.articles import StoredArticle
from db.records import ADJUDICATION, LinkedId
from db.schema.decisions import DecisionRow, StateRow
from db.schema.papers import ArticleRow

_NAMES_A_QUERY = 5_000
_LATEST = 200


class Vote(NamedTuple):
    name: str
    article_id: int
    layer: int
    outcome: str
    linked_ids: tuple[LinkedId, ...]
    added: bool


def votes(
    db: Connection, article: StoredArticle, layer: int, names: Iterable[str]
) -> Iterator[Vote]:
    """The latest standing direct decisions on each name; a blind one only for its own curator."""
    left = iter(names)
    while some := list(islice(left, _NAMES_A_QUERY)):
        age = func.row_number().over(
            partition_by=StateRow.name, order_by=StateRow.decision_id.desc()
        )
        standing = (
            select(
                StateRow.name,
                StateRow.article_id,
                StateRow.layer,
                StateRow.decision_id,
                age.label("age"),
            )
            .join(ArticleRow)
            .where(
                StateRow.name.in_(some),
                ArticleRow.id != article.id,
                _teaches(article.project_id, layer),
            )
            .subquery()
        )
        query = (
            select(standing.c.name, standing.c.article_id, standing.c.layer)
            .add_columns(DecisionRow.outcome, DecisionRow.picks, DecisionRow.added)
            .join(DecisionRow, DecisionRow.id == standing.c.decision_id)
            .where(standing.c.age <= _LATEST)
        )
        for name, article_id, voter, outcome, picks, added in db.execute(query).all():
            yield Vote(name, article_id, voter, outcome, tuple(LinkedId(*p) for p in picks), added)


def is_answered(name: Any, project_id: int, layer: int) -> ColumnElement[bool]:
    """Whether a decision on this name is evidence for the curator."""
    found = StateRow.name == name, StateRow.article_id == ArticleRow.id
    return exists().where(*found, _teaches(project_id, layer))


def _teaches(project_id: int, layer: int) -> ColumnElement[bool]:
    return and_(
        ArticleRow.project_id + 0 == project_id,  # Start from the names' index.
        or_(~ArticleRow.blind, StateRow.layer.in_((layer, ADJUDICATION))),
    )
