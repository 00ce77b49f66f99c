"""Articles and their captions."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption, Entity, article_of
from bioid_core.text.markup import Markup
from db.dialects import add_new, put
from db.queries.team.projects import Project
from db.schema.decisions import DecisionRow, StateRow
from db.schema.papers import ArticleRow, BodyRow, CaptionRow
from db.schema.team import ProjectRow

HEADING = ("pmcid", "pmid", "doi", "title", "abstract", "organisms")


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredArticle:
    id: int
    project_id: int
    key: str
    title: str
    doi: str
    blind: bool
    suggested_with: str
    captions: dict[int, Caption]
    """By id, in reading order."""
    images: dict[int, str] = field(default_factory=dict)
    """The file name of each caption's image, where it has one."""
    found_entities: dict[int, tuple[Entity, ...]] = field(default_factory=dict)
    as_read: dict[int, Caption] = field(default_factory=dict)
    """Those that were corrected in the preview, as their file had them."""

    @property
    def paper(self) -> Article:
        return article_of(list(self.captions.values()))


def draw(*parts: str) -> float:
    """A number from 0 to 1 that looks random, and is the same for these texts on every machine."""
    return int(digest(*parts)[:12], 16) / 16**12


def write_passages(db: Connection, article_id: int, passages: Iterable[Passage]) -> None:
    body = [(each.section, each.text, each.kind, each.label) for each in passages]
    put(db, BodyRow, [{"article_id": article_id, "paragraphs": body}])
    change_article(db, article_id)


def lock_project(db: Connection, project_id: int) -> None:
    """Of two who add one paper at once, the second then finds the first one's article."""
    db.execute(select(ProjectRow.id).filter_by(id=project_id).with_for_update(key_share=True))


def free_key(db: Connection, project_id: int, name: str) -> str:
    """The name, with a number after it if another article has it."""
    key, number = name, 1
    while db.scalar(select(ArticleRow.id).filter_by(project_id=project_id, key=key)):
        number += 1
        key = f"{name} ({number})"
    return key


def add_article(db: Connection, project: Project, key: str, paper: Article) -> int:
    """Its heading alone. The caller holds the project's lock."""
    row = {name: getattr(paper, name) for name in HEADING}
    row |= {"project_id": project.id, "key": key, "blind": draw("blind", key) < project.blind_share}
    return db.execute(insert(ArticleRow).returning(ArticleRow.id), row).scalar_one()


def change_article(db: Connection, article_id: int, **columns: object) -> None:
    """What the models read has changed, so the article also needs new suggestions."""
    db.execute(update(ArticleRow).filter_by(id=article_id).values(suggested_with="", **columns))


def add_captions(db: Connection, article_id: int, captions: Sequence[Caption]) -> list[int]:
    """Each one's id. The caller holds the article's lock."""
    if not captions:
        return []
    rows = [_caption_row(caption) | {"article_id": article_id} for caption in captions]
    add_new(db, CaptionRow, rows)
    change_article(db, article_id)
    ids = caption_ids(db, article_id)
    return [ids[caption_digest(caption)] for caption in captions]


def set_order(db: Connection, article_id: int, ids: Sequence[int]) -> None:
    rows = [{"at": at, "position": position} for position, at in enumerate(ids)]
    db.execute(update(CaptionRow).where(CaptionRow.id == bindparam("at")), rows)
    change_article(db, article_id)


def set_as_read(db: Connection, captions: Mapping[int, Caption]) -> None:
    for at, each in captions.items():
        db.execute(update(CaptionRow).filter_by(id=at).values(as_read=[each.id, each.text]))


def update_caption(db: Connection, article_id: int, caption_id: int, caption: Caption) -> None:
    db.execute(update(CaptionRow).filter_by(id=caption_id).values(_caption_row(caption)))
    change_article(db, article_id)


def decided_captions(db: Connection, article_id: int) -> set[int]:
    """Those in which anyone has a standing decision; 0 stands for the article itself."""
    query = select(StateRow.caption_id).where(StateRow.outcome != "reopened").distinct()
    return set(db.scalars(query.filter_by(article_id=article_id)))


def delete_captions(db: Connection, article_id: int, ids: Collection[int]) -> None:
    """With what was undone in them, which a redo would otherwise bring back."""
    db.execute(
        delete(StateRow).filter_by(article_id=article_id).where(StateRow.caption_id.in_(ids))
    )
    db.execute(delete(DecisionRow).where(DecisionRow.caption_id.in_(ids)))
    db.execute(delete(CaptionRow).where(CaptionRow.id.in_(ids)))
    change_article(db, article_id)


def caption_digest(caption: Caption) -> str:
    """Two panels may share a text, so the name is part of a caption's identity."""
    return digest(caption.id, caption.text)


def caption_ids(db: Connection, article_id: int) -> dict[str, int]:
    """By digest."""
    rows = db.execute(select(CaptionRow.digest, CaptionRow.id).filter_by(article_id=article_id))
    return {digest: caption_id for digest, caption_id in rows}


def read_article(db: Connection, article_id: int, *, body: bool = True) -> StoredArticle | None:
    """The body is most of an article's size, and only the models and the desk read it."""
    row = db.execute(select(ArticleRow).filter_by(id=article_id)).first()
    if row is None:
        return None
    of_body = select(BodyRow.paragraphs).filter_by(article_id=row.id)
    passages = tuple(Passage(*each) for each in (body and db.scalar(of_body)) or ())
    heading = Article(**{name: getattr(row, name) for name in HEADING})
    paper = replace(heading, organisms=tuple(row.organisms), passages=passages)
    query = select(CaptionRow).filter_by(article_id=row.id)
    captions = db.execute(query.order_by(CaptionRow.position, CaptionRow.id)).all()
    return StoredArticle(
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
                markup=tuple(Markup(*style) for style in each.markup),
                other_entities=tuple(Entity(*entity) for entity in each.entities),
                paper=paper,
            )
            for each in captions
        },
        images={each.id: each.image for each in captions if each.image},
        found_entities={
            each.id: tuple(Entity(*entity) for entity in each.found_entities) for each in captions
        },
        as_read={
            each.id: Caption(id=each.as_read[0], article=row.key, text=each.as_read[1])
            for each in captions
            if each.as_read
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


def delete_article(db: Connection, article_id: int) -> set[str]:
    """With its captions, suggestions and decisions. Gives the names of the images it showed."""
    images = set(db.scalars(select(CaptionRow.image).filter_by(article_id=article_id)))
    db.execute(delete(ArticleRow).filter_by(id=article_id))
    return images - {""}


def _caption_row(caption: Caption) -> dict[str, Any]:
    return {
        "digest": caption_digest(caption),
        "name": caption.id,
        "figure": caption.figure,
        "organism": caption.organism,
        "text": caption.text,
        "markup": caption.markup,
        "entities": list(map(astuple, caption.other_entities)),
    }


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
