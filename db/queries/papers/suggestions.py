"""The stored suggestions. A new model replaces them; decisions never point to them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from bioid_core.text.captions import Entity, Kind
from db.dialects import add_new, put
from db.records import Place
from db.schema.papers import ArticleRow, CaptionRow, PriorityRow, SuggestionRow
from db.schema.team import ProjectRow


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    caption_id: int
    start: int
    end: int
    text: str
    kind: Kind
    origin: Literal["model", "doubtful", "file"]
    confidence: float = 1.0
    identifiers: Sequence[str] = ()
    candidates: Sequence[tuple[str, float]] = ()
    no_id_score: float = 0.0
    model: str = ""
    knowledge_base: str = ""
    role: str = ""
    family: str = ""
    no_id_reason: str = ""
    expected_errors: float = 0.0
    """The chance that it is wrong; for a span that was nearly suggested, that it is a gene."""

    @property
    def place(self) -> Place:
        return Place(self.caption_id, self.start, self.end)


@dataclass(frozen=True, slots=True, kw_only=True)
class Priority:
    caption_id: int
    draw: float
    uncertainty: float
    confidence: float
    missed: float


def add_suggestions(
    db: Connection, suggestions: Sequence[Suggestion], *, overriding: bool = False
) -> None:
    """Where a span has a suggestion already, that stays, unless `overriding`."""
    names = [field.name for field in fields(Suggestion)]
    rows = {s.place: {name: getattr(s, name) for name in names} for s in suggestions}
    (put if overriding else add_new)(db, SuggestionRow, rows.values())


def read_suggestions(db: Connection, article_id: int) -> list[Suggestion]:
    query = select(SuggestionRow).join(CaptionRow).where(CaptionRow.article_id == article_id)
    rows = db.execute(query.order_by(SuggestionRow.caption_id, SuggestionRow.start)).mappings()
    return [Suggestion(**row) for row in rows]


def replace_suggestions(
    db: Connection,
    article_id: int,
    suggestions: Sequence[Suggestion],
    priorities: Sequence[Priority],
    *,
    made_with: str,
    tax_id: int,
) -> None:
    """Those that came from a file stay. The caller holds the article's lock."""
    captions = select(CaptionRow.id).filter_by(article_id=article_id)
    old = delete(SuggestionRow).where(SuggestionRow.caption_id.in_(captions))
    db.execute(old.where(SuggestionRow.origin != "file"))
    add_suggestions(db, suggestions)
    db.execute(delete(PriorityRow).where(PriorityRow.caption_id.in_(captions)))
    db.execute(insert(PriorityRow), [asdict(p) | {"article_id": article_id} for p in priorities])
    changes = {"suggested_with": made_with, "tax_id": tax_id}
    db.execute(update(ArticleRow).filter_by(id=article_id).values(changes))


def replace_entities(db: Connection, found: Mapping[int, Sequence[Entity]]) -> None:
    """The cell lines and organisms that the models found, by caption."""
    rows = [{"at": at, "found_entities": list(map(astuple, each))} for at, each in found.items()]
    db.execute(update(CaptionRow).where(CaptionRow.id == bindparam("at")), rows)


def stale_articles(db: Connection, made_with: str, *, project_id: int | None = None) -> list[int]:
    """Those without suggestions first, then those whose suggestions another model made."""
    query = select(ArticleRow.id).join(ProjectRow).where(~ProjectRow.archived)
    if project_id is not None:
        query = query.where(ProjectRow.id == project_id)
    query = query.where(ArticleRow.suggested_with != made_with)
    return list(db.scalars(query.order_by(ArticleRow.suggested_with != "", ArticleRow.id)))
