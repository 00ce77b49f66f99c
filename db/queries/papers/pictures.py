"""Which image a caption has, and the images that are still to come."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from db.dialects import put
from db.schema.papers import ArticleRow, AwaitedImageRow, CaptionRow


class Awaited(NamedTuple):
    caption_id: int
    pmcid: str = ""
    figure: str = ""
    image: bytes | None = None
    """None while it has to be fetched."""
    failure: str = ""


def image_names(db: Connection, caption_ids: Collection[int]) -> dict[int, str]:
    """Of those that are still there, which stay locked. Empty for a caption without an image."""
    query = select(CaptionRow.id, CaptionRow.image).where(CaptionRow.id.in_(caption_ids))
    return {at: name for at, name in db.execute(query.order_by(CaptionRow.id).with_for_update())}


def set_image(db: Connection, caption_id: int, name: str) -> None:
    db.execute(update(CaptionRow).filter_by(id=caption_id).values(image=name))
    stop_awaiting(db, [caption_id])


def used_images(db: Connection, names: Collection[str]) -> set[str]:
    return {n for n in names if db.scalar(select(CaptionRow.id).filter_by(image=n).limit(1))}


def await_image(db: Connection, awaited: Awaited) -> None:
    put(db, AwaitedImageRow, [awaited._asdict()])


def stop_awaiting(db: Connection, caption_ids: Collection[int]) -> None:
    db.execute(delete(AwaitedImageRow).where(AwaitedImageRow.caption_id.in_(caption_ids)))


def awaited_images(db: Connection, caption_ids: Collection[int] | None = None) -> list[Awaited]:
    query = select(*(getattr(AwaitedImageRow, name) for name in Awaited._fields))
    if caption_ids is not None:
        query = query.where(AwaitedImageRow.caption_id.in_(caption_ids))
    return [Awaited(*row) for row in db.execute(query.order_by(AwaitedImageRow.caption_id))]


def failures(db: Connection, project_id: int) -> list[tuple[int, str, str]]:
    """The caption, its article's key, and why its image did not come."""
    row = AwaitedImageRow
    query = select(row.caption_id, ArticleRow.key, row.failure).select_from(row)
    query = query.join(CaptionRow).join(ArticleRow).filter_by(project_id=project_id)
    return [(at, key, why) for at, key, why in db.execute(query.where(row.failure != ""))]


def clear_failures(db: Connection, caption_ids: Collection[int]) -> None:
    statement = update(AwaitedImageRow).where(AwaitedImageRow.caption_id.in_(caption_ids))
    db.execute(statement.values(failure=""))
