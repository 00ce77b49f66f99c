"""What a store holds, as far as backups and moves must know."""

from sqlalchemy import select

from db.queries.team.projects import DEFAULT_PROJECT, projects
from db.schema.papers import ArticleRow, CaptionRow
from db.schema.team import TokenRow
from db.store import Store


def holds_work(store: Store) -> bool:
    """Opening the app makes a curator and the default project, which nobody would miss."""
    with store.reading() as db:
        return any(db.scalar(select(row.id).limit(1)) for row in (ArticleRow, TokenRow)) or any(
            each.name != DEFAULT_PROJECT or each.archived or each.blind_share
            for each in projects(db)
        )


def image_names(store: Store) -> set[str]:
    with store.reading() as db:
        return set(db.scalars(select(CaptionRow.image).distinct())) - {""}
