"""Articles and their captions."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update

from bioid_core.text.captions import Caption
from db.dialects import upsert
from db.models import ArticleRow, CaptionRow
from db.projects import Project


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    id: int
    project_id: int
    key: str
    title: str
    doi: str
    blind: bool
    suggested_with: str
    captions: dict[int, Caption]
    """By id, in reading order."""


def draw(*parts: str) -> float:
    """A number from 0 to 1 that looks random, and is the same for these texts on every machine."""
    return int(_digest(*parts)[:12], 16) / 16**12


def add_article(
    db: Connection, project: Project, captions: Sequence[Caption]
) -> tuple[int, list[int | None]]:
    """The article's id, and each caption's if it is new; None for one that was there."""
    first = captions[0]
    db.execute(
        upsert(db, ArticleRow).on_conflict_do_nothing(),
        {
            "project_id": project.id,
            "key": first.article,
            "title": first.title,
            "abstract": first.abstract,
            "doi": first.doi,
            "blind": draw("blind", first.article) < project.blind_share,
        },
    )
    found = select(ArticleRow.id).filter_by(project_id=project.id, key=first.article)
    article_id = db.execute(found.with_for_update()).scalar_one()
    rows = [
        {
            "article_id": article_id,
            "digest": caption_digest(caption),
            "name": caption.id,
            "figure": caption.figure,
            "organism": caption.organism,
            "text": caption.text,
        }
        for caption in captions
    ]
    insert = upsert(db, CaptionRow).on_conflict_do_nothing()
    new = {d: i for d, i in db.execute(insert.returning(CaptionRow.digest, CaptionRow.id), rows)}
    if new:
        db.execute(update(ArticleRow).filter_by(id=article_id).values(suggested_with=""))
    return article_id, [new.pop(str(row["digest"]), None) for row in rows]


def caption_digest(caption: Caption) -> str:
    """Two panels may share a text, so the name is part of a caption's identity."""
    return _digest(caption.id, caption.text)


def caption_ids(db: Connection, article_id: int) -> dict[str, int]:
    """By digest."""
    rows = db.execute(select(CaptionRow.digest, CaptionRow.id).filter_by(article_id=article_id))
    return {digest: caption_id for digest, caption_id in rows}


def read_article(db: Connection, article_id: int) -> Article | None:
    row = db.execute(select(ArticleRow).filter_by(id=article_id)).first()
    if row is None:
        return None
    captions = db.execute(select(CaptionRow).filter_by(article_id=row.id).order_by(CaptionRow.id))
    return Article(
        id=row.id,
        project_id=row.project_id,
        key=row.key,
        title=row.title,
        doi=row.doi,
        blind=row.blind,
        suggested_with=row.suggested_with,
        captions={
            each.id: Caption(
                id=each.name,
                article=row.key,
                text=each.text,
                figure=each.figure,
                organism=each.organism,
                title=row.title,
                abstract=row.abstract,
                doi=row.doi,
            )
            for each in captions
        },
    )


def article_keys(db: Connection, project_id: int) -> dict[int, str]:
    query = select(ArticleRow.id, ArticleRow.key).filter_by(project_id=project_id)
    return {article_id: key for article_id, key in db.execute(query.order_by(ArticleRow.id))}


def project_of(db: Connection, article_id: int) -> int | None:
    return db.scalar(select(ArticleRow.project_id).filter_by(id=article_id))


def lock_article(db: Connection, article_id: int) -> bool:
    """Keep other writers off the article until the transaction ends; False if it is gone."""
    query = select(ArticleRow.id).filter_by(id=article_id).with_for_update()
    return db.execute(query).first() is not None


def caption_texts(db: Connection, article_id: int, ids: set[int]) -> dict[int, str]:
    query = select(CaptionRow.id, CaptionRow.text).filter_by(article_id=article_id)
    return {at: text for at, text in db.execute(query.where(CaptionRow.id.in_(ids)))}


def delete_article(db: Connection, article_id: int) -> None:
    """With its captions, suggestions and decisions."""
    db.execute(delete(ArticleRow).filter_by(id=article_id))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
