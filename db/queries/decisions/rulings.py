"""Finds the spans on which an admin has ruled."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from db.records import ADJUDICATION, GENES, GONE
from db.schema.decisions import DecisionRow, StateRow
from db.schema.papers import ArticleRow


class Ruled(NamedTuple):
    article_id: int
    article: str
    text: str


def ruled_spans(db: Connection, project_id: int) -> list[Ruled]:
    """The newest articles first. A change of a ruling does not move it in this order."""
    query = (
        select(ArticleRow.id, ArticleRow.key, DecisionRow.text)
        .join(StateRow, StateRow.article_id == ArticleRow.id)
        .join(DecisionRow, DecisionRow.id == StateRow.decision_id)
        .where(StateRow.outcome.in_((*GENES, *GONE)), StateRow.layer == ADJUDICATION)
        .where(ArticleRow.project_id + 0 == project_id)
    )
    return [Ruled(*row) for row in db.execute(query.order_by(ArticleRow.id.desc()))]
