"""Articles and their captions."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import reduce
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from bioid_core.formats.caption_fields import named_paper
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption, Entity, article_of
from bioid_core.text.markup import Markup
from db.dialects import upsert
from db.queries.team.projects import Project
from db.schema.decisions import DecisionRow, StateRow
from db.schema.papers import AliasRow, ArticleRow, BodyRow, CaptionRow

_HEADING = ("pmcid", "pmid", "doi", "title", "abstract", "organisms")
_LONGEST_ALIAS = 500
_TITLE = "title:"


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
    passages: dict[int, Passage] = field(default_factory=dict)
    """By `passage_id`, in reading order."""
    images: dict[int, str] = field(default_factory=dict)
    """The file name of each caption's image, where it has one."""
    found_entities: dict[int, tuple[Entity, ...]] = field(default_factory=dict)

    @property
    def paper(self) -> Article:
        return article_of(list(self.captions.values()))


def draw(*parts: str) -> float:
    """A number from 0 to 1 that looks random, and is the same for these texts on every machine."""
    return int(_digest(*parts)[:12], 16) / 16**12


def passage_id(passage: Passage) -> int:
    """Stands for a caption's id in a decision's place. It is negative, and follows from the content
    alone, so that it holds when other passages are inserted and when articles are merged."""
    return -1 - int(_digest(passage.kind, passage.label, passage.text)[:8], 16) // 2


def read_passages(db: Connection, article_id: int) -> tuple[Passage, ...]:
    stored = db.scalar(select(BodyRow.paragraphs).filter_by(article_id=article_id))
    return tuple(Passage(*each) for each in stored or ())


def aliases(key: str, paper: Article) -> list[str]:
    """What the article is looked up by: its identifiers, each in one spelling, and its title."""
    return _identifiers(key, paper) + _title(paper)


def paper_of(captions: Iterable[Caption]) -> Article:
    """All that one article's captions say of it; a table may give the DOI in one row only."""
    return reduce(Article.filled_from, {id(c.paper): c.paper for c in captions}.values())


def find_article(db: Connection, project_id: int, key: str, paper: Article) -> int | None:
    """The stored copy: by its name, or else by its PMCID, PMID or DOI."""
    own = select(ArticleRow.id).where(ArticleRow.project_id == project_id)
    if named := db.scalar(own.where(ArticleRow.key == key)):
        return named
    return min(_known_as(db, project_id, _identifiers(key, paper)), default=None)


def same_titled(db: Connection, project_id: int, key: str, paper: Article) -> list[int]:
    """Stored articles of this title, where only one of the two copies states an identifier."""
    has_identifier = bool(_identifiers(key, paper))
    identifiers = select(AliasRow.alias).where(~AliasRow.alias.startswith(_TITLE)).limit(1)
    return [
        at
        for at in _known_as(db, project_id, _title(paper))
        if has_identifier != bool(db.scalar(identifiers.filter_by(article_id=at)))
    ]


def add_article(
    db: Connection, project: Project, key: str, paper: Article, article_id: int | None
) -> int:
    """Store it, or fill in what its stored copy lacks. It stays locked for the transaction."""
    if article_id is None or not lock_article(db, article_id):
        row = {"project_id": project.id, "key": key}
        empty = {"title": "", "abstract": "", "doi": ""}
        blind = {"blind": draw("blind", key) < project.blind_share}
        db.execute(upsert(db, ArticleRow).on_conflict_do_nothing(), row | empty | blind)
        found = select(ArticleRow.id).filter_by(**row)
        article_id = db.execute(found.with_for_update()).scalar_one()
    held = _paper(db.execute(select(ArticleRow).filter_by(id=article_id)).one())
    fuller = held.filled_from(Article(**{name: getattr(paper, name) for name in _HEADING}))
    changed = fuller != held
    if paper.passages:
        body = {
            "article_id": article_id,
            "paragraphs": [astuple(each)[:4] for each in paper.passages],
        }
        statement = upsert(db, BodyRow).on_conflict_do_nothing().returning(BodyRow.article_id)
        changed |= db.scalar(statement, body) is not None
    if changed:
        _outdate(db, article_id, **{name: getattr(fuller, name) for name in _HEADING})
    if rows := [{"article_id": article_id, "alias": each} for each in aliases(key, fuller)]:
        db.execute(upsert(db, AliasRow).on_conflict_do_nothing(), rows)
    return article_id


def add_captions(db: Connection, article_id: int, captions: Sequence[Caption]) -> list[int]:
    """Each one's id. The caller holds the article's lock."""
    if not captions:
        return []
    rows: list[dict[str, Any]] = [
        _caption_row(caption) | {"article_id": article_id} for caption in captions
    ]
    db.execute(upsert(db, CaptionRow).on_conflict_do_nothing(), rows)
    _outdate(db, article_id)
    ids = caption_ids(db, article_id)
    return [ids[row["digest"]] for row in rows]


def update_caption(db: Connection, article_id: int, caption_id: int, caption: Caption) -> None:
    db.execute(update(CaptionRow).filter_by(id=caption_id).values(_caption_row(caption)))
    _outdate(db, article_id)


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
    _outdate(db, article_id)


def without_image(db: Connection, caption_ids: Collection[int]) -> list[int]:
    query = select(CaptionRow.id).where(CaptionRow.id.in_(caption_ids))
    rows = db.execute(query.add_columns(CaptionRow.image).with_for_update())
    return [caption_id for caption_id, image in rows if not image]


def set_image(db: Connection, caption_id: int, name: str) -> None:
    db.execute(update(CaptionRow).filter_by(id=caption_id).values(image=name))


def used_images(db: Connection, names: Collection[str]) -> set[str]:
    return {n for n in names if db.scalar(select(CaptionRow.id).filter_by(image=n).limit(1))}


def caption_digest(caption: Caption) -> str:
    """Two panels may share a text, so the name is part of a caption's identity."""
    return _digest(caption.id, caption.text)


def caption_ids(db: Connection, article_id: int) -> dict[str, int]:
    """By digest."""
    rows = db.execute(select(CaptionRow.digest, CaptionRow.id).filter_by(article_id=article_id))
    return {digest: caption_id for digest, caption_id in rows}


def read_article(db: Connection, article_id: int, *, body: bool = True) -> StoredArticle | None:
    """The body is most of an article's size, and only the models and the desk read it."""
    row = db.execute(select(ArticleRow).filter_by(id=article_id)).first()
    if row is None:
        return None
    paper = replace(_paper(row), passages=read_passages(db, row.id) if body else ())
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
        passages={passage_id(each): each for each in paper.passages},
        images={each.id: each.image for each in captions if each.image},
        found_entities={
            each.id: tuple(Entity(*entity) for entity in each.found_entities) for each in captions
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
    """A negative id is a passage's."""
    query = select(CaptionRow.id, CaptionRow.text).filter_by(article_id=article_id)
    texts = {at: text for at, text in db.execute(query.where(CaptionRow.id.in_(ids)))}
    passages = read_passages(db, article_id) if min(ids, default=0) < 0 else ()
    return texts | {at: each.text for each in passages if (at := passage_id(each)) in ids}


def delete_article(db: Connection, article_id: int) -> set[str]:
    """With its captions, suggestions and decisions. Gives the names of the images it showed."""
    images = set(db.scalars(select(CaptionRow.image).filter_by(article_id=article_id)))
    db.execute(delete(ArticleRow).filter_by(id=article_id))
    return images - {""}


def _identifiers(key: str, paper: Article) -> list[str]:
    named = named_paper(key, paper.pmcid, paper.pmid, paper.doi)
    found = named.pmcid, named.pmid and f"PMID:{named.pmid}", named.doi.lower()
    return [alias for alias in found if 0 < len(alias) <= _LONGEST_ALIAS]


def _title(paper: Article) -> list[str]:
    letters = re.sub("[^a-z0-9]", "", paper.title.lower())
    return [_TITLE + _digest(letters)] if letters else []


def _known_as(db: Connection, project_id: int, names: list[str]) -> list[int]:
    query = select(ArticleRow.id).join(AliasRow).where(AliasRow.alias.in_(names))
    # Adding 0 makes the database start from the aliases' index.
    return list(db.scalars(query.where(ArticleRow.project_id + 0 == project_id)))


def _paper(row: Row[Any]) -> Article:
    heading = {name: getattr(row, name) for name in _HEADING}
    return replace(Article(**heading), organisms=tuple(row.organisms))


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


def _outdate(db: Connection, article_id: int, **changes: object) -> None:
    """What the models read has changed, so the article needs new suggestions."""
    db.execute(update(ArticleRow).filter_by(id=article_id).values(suggested_with="", **changes))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
