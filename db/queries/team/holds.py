"""Which articles are on whose desk. Unlike a claim, a hold runs out by itself."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, select

from db.dialects import put
from db.schema.base import now
from db.schema.papers import ArticleRow
from db.schema.team import CuratorRow, HoldRow

HELD_FOR = timedelta(minutes=10)


def held_by(db: Connection, article_id: int) -> dict[int, str]:
    """Curators' names by id."""
    query = select(CuratorRow.id, CuratorRow.name).join(HoldRow).filter_by(article_id=article_id)
    return {at: name for at, name in db.execute(query.where(HoldRow.until > now()))}


def project_holds(db: Connection, project_id: int) -> set[tuple[int, int]]:
    """Pairs of article and curator."""
    query = select(HoldRow.article_id, HoldRow.curator_id).join(ArticleRow)
    query = query.where(ArticleRow.project_id == project_id, HoldRow.until > now())
    return {(article_id, curator_id) for article_id, curator_id in db.execute(query)}


def time_left(db: Connection, article_id: int, curator_id: int) -> timedelta:
    query = select(HoldRow.until).filter_by(article_id=article_id, curator_id=curator_id)
    until: datetime | None = db.scalar(query)
    return until - now() if until else timedelta()


def hold(db: Connection, article_id: int, curator_id: int) -> None:
    """The caller has the article's lock."""
    db.execute(delete(HoldRow).filter_by(article_id=article_id).where(HoldRow.until <= now()))
    row = {"article_id": article_id, "curator_id": curator_id, "until": now() + HELD_FOR}
    put(db, HoldRow, [row])


def let_go(db: Connection, curator_id: int, article_id: int | None = None) -> None:
    """Without an article, of all."""
    statement = delete(HoldRow).filter_by(curator_id=curator_id)
    db.execute(statement if article_id is None else statement.filter_by(article_id=article_id))
