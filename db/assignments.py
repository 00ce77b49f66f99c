"""Who holds which article. Writers hold the article's lock."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, func, select, update

from db.articles import draw
from db.dialects import upsert
from db.models import ArticleRow, AssignmentRow, CaptionRow, CuratorRow, StateRow


def holders(db: Connection, article_id: int) -> dict[int, str]:
    """Curators' names by id."""
    query = select(CuratorRow.id, CuratorRow.name).join(AssignmentRow)
    return {at: name for at, name in db.execute(query.filter_by(article_id=article_id))}


def held_articles(db: Connection, project_id: int) -> dict[int, set[int]]:
    """The articles of each curator."""
    query = select(AssignmentRow.curator_id, AssignmentRow.article_id).join(ArticleRow)
    held = defaultdict(set)
    for curator_id, article_id in db.execute(query.where(ArticleRow.project_id == project_id)):
        held[curator_id].add(article_id)
    return dict(held)


def heading(db: Connection, article_id: int) -> tuple[str, bool]:
    """The article's key, and whether it is blind."""
    key, blind = db.execute(select(ArticleRow.key, ArticleRow.blind).filter_by(id=article_id)).one()
    return key, blind


def add_holder(db: Connection, article_id: int, curator_id: int) -> None:
    row = {"article_id": article_id, "curator_id": curator_id}
    db.execute(upsert(db, AssignmentRow).on_conflict_do_nothing(), row)


def remove_holders(db: Connection, article_id: int, curator_ids: Collection[int]) -> None:
    statement = delete(AssignmentRow).filter_by(article_id=article_id)
    db.execute(statement.where(AssignmentRow.curator_id.in_(curator_ids)))


def make_blind(db: Connection, article_id: int) -> None:
    db.execute(update(ArticleRow).filter_by(id=article_id).values(blind=True))


def redraw_blind(db: Connection, project_id: int, share: float) -> None:
    """As `add_article` draws them. A blind article that has both its readers stays blind."""
    readers = select(func.count()).where(AssignmentRow.article_id == ArticleRow.id)
    query = select(ArticleRow.id, ArticleRow.key, ArticleRow.blind, readers.scalar_subquery())
    changes = [
        {"article": article_id, "blind": not blind}
        for article_id, key, blind, held in db.execute(
            query.filter_by(project_id=project_id).order_by(ArticleRow.id)
        )
        if blind != (draw("blind", key) < share or (blind and held > 1))
    ]
    if changes:
        db.execute(update(ArticleRow).where(ArticleRow.id == bindparam("article")), changes)


def caption_counts(db: Connection, project_id: int) -> dict[int, int]:
    query = select(CaptionRow.article_id, func.count()).join(ArticleRow)
    query = query.where(ArticleRow.project_id == project_id).group_by(CaptionRow.article_id)
    return {article_id: size for article_id, size in db.execute(query)}


def completed_counts(db: Connection) -> dict[tuple[int, int], int]:
    """Complete captions, by layer and article."""
    columns = StateRow.layer, StateRow.article_id
    query = select(*columns, func.count()).filter_by(outcome="complete").group_by(*columns)
    return {(layer, article_id): done for layer, article_id, done in db.execute(query)}
