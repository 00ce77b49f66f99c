"""The articles that several curators worked on, and what was last counted in each."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, and_, func, select

from db.dialects import put
from db.records import ADJUDICATION
from db.schema.decisions import ActionRow
from db.schema.papers import ArticleRow
from db.schema.team import ComparisonRow

FORMAT = 2
"""Raise it when the counting changes; every article is then compared again."""


class Shared(NamedTuple):
    article_id: int
    key: str
    blind: bool
    is_current: bool
    disputes: int
    pairs: list[Any]


def shared_articles(db: Connection, project_id: int, knowledge_base: str) -> list[Shared]:
    """A count holds for one knowledge base, which says what IDs are the same gene."""

    def of_actions(value: Any, *where: Any) -> Any:
        return select(value).where(ActionRow.article_id == ArticleRow.id, *where).scalar_subquery()

    layer, stored = ActionRow.layer, ComparisonRow
    # Adding 0 keeps PostgreSQL from walking the whole log backwards to find the article.
    is_newest = stored.action_id == of_actions(func.max(ActionRow.id + 0))
    query = (
        select(ArticleRow.id, ArticleRow.key, ArticleRow.blind)
        .add_columns(and_(is_newest, stored.knowledge_base == knowledge_base))
        .add_columns(stored.disputes, stored.pairs)
        .outerjoin(stored, and_(stored.article_id == ArticleRow.id, stored.format == FORMAT))
        .where(ArticleRow.project_id == project_id)
        .where(of_actions(func.min(layer), layer > ADJUDICATION) < of_actions(func.max(layer)))
    )
    return [
        Shared(article_id, key, blind, bool(is_current), disputes or 0, pairs or [])
        for article_id, key, blind, is_current, disputes, pairs in db.execute(
            query.order_by(ArticleRow.id)
        )
    ]


def latest_action(db: Connection, article_id: int) -> int:
    return db.scalar(select(func.max(ActionRow.id + 0)).filter_by(article_id=article_id)) or 0


def write_comparison(db: Connection, article: Shared, action_id: int, knowledge_base: str) -> None:
    row = {
        "article_id": article.article_id,
        "format": FORMAT,
        "action_id": action_id,
        "knowledge_base": knowledge_base,
        "disputes": article.disputes,
        "pairs": article.pairs,
    }
    put(db, ComparisonRow, [row])
