"""What articles are looked up by. `bioid_app.importing.identity` judges what is found."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from sqlalchemy import Connection, delete, exists, func, select

from bioid_core.formats.caption_fields import named_paper
from bioid_core.text.article import Article
from db.dialects import add_new
from db.queries.papers.articles import digest
from db.queries.team.projects import read_about, write_about
from db.schema.papers import AliasRow, ArticleRow, BodyRow, CaptionRow, FingerprintRow
from db.store import Store

_NAME, _TITLE, _PMID = "name:", "title:", "PMID:"
_LONGEST_ALIAS = 500
_INDEXED = "articles are indexed"
_INDEXED_AT_ONCE = 100

_WORDS_IN_A_ROW = 4
_FINGERPRINTS = 8
"""Of a caption. Two copies of a legend share most of them, and a stock phrase gives one or two."""
_LEAST_SHARED, _ENOUGH = 3, 5
_ASKED_FOR_A_CHANCE_HIT = 64
"""The more fingerprints are asked for, the more stock phrases two strangers have in common."""
_MOST_FOUND = 5
_CAPTIONS_ASKED = 60


@dataclass(frozen=True, slots=True)
class Known:
    """A stored article, as far as it can be told from others without its captions."""

    id: int
    key: str
    title: str
    has_body: bool
    aliases: set[str] = field(default_factory=set)


def identifier_aliases(name: str, paper: Article) -> list[str]:
    """Its PMCID, PMID and DOI, each in one spelling. One of them may be no more than its name."""
    named = named_paper(name, paper.pmcid, paper.pmid, paper.doi)
    found = named.pmcid, named.pmid and _PMID + named.pmid, named.doi.lower()
    return [alias for alias in found if 0 < len(alias) <= _LONGEST_ALIAS]


def identifier_kind(alias: str) -> str:
    """Empty for the alias of a name or a title."""
    starts = {"PMC": "PMCID", _PMID: "PMID", "10.": "DOI"}
    return next((kind for start, kind in starts.items() if alias.startswith(start)), "")


def name_alias(name: str) -> str:
    return _NAME + digest(name)


def aliases(name: str, paper: Article) -> list[str]:
    letters = re.sub("[^a-z0-9]", "", paper.title.lower())
    return identifier_aliases(name, paper) + [_TITLE + digest(letters)] * bool(letters)


def aliases_of(db: Connection, article_id: int) -> set[str]:
    return set(db.scalars(select(AliasRow.alias).filter_by(article_id=article_id)))


def add_aliases(db: Connection, article_id: int, new: Iterable[str]) -> None:
    add_new(db, AliasRow, ({"article_id": article_id, "alias": alias} for alias in new))


def remove_aliases(db: Connection, article_id: int, old: Collection[str]) -> None:
    db.execute(delete(AliasRow).filter_by(article_id=article_id).where(AliasRow.alias.in_(old)))


def add_fingerprints(db: Connection, texts: Iterable[tuple[int, str]]) -> None:
    """Pairs of a caption's id and a text that it is to be found by."""
    rows = [{"caption_id": at, "value": each} for at, text in texts for each in _fingerprints(text)]
    add_new(db, FingerprintRow, rows)


def look_up(
    db: Connection, project_id: int, key: str, asked: Collection[str], texts: Sequence[str] = ()
) -> list[Known]:
    """The articles with this key or one of these aliases, and those with most of these texts."""
    # Adding 0 makes the database start from the other table's index.
    own = ArticleRow.project_id + 0 == project_id
    ids = set(db.scalars(select(ArticleRow.id).filter_by(project_id=project_id, key=key)))
    ids.update(
        db.scalars(select(ArticleRow.id).join(AliasRow).where(own, AliasRow.alias.in_(asked)))
    )
    sample = texts[:: 1 + len(texts) // _CAPTIONS_ASKED]
    if values := {value for text in sample for value in _fingerprints(text)}:
        shared = func.count(FingerprintRow.value.distinct())
        alike = select(ArticleRow.id).join(CaptionRow).join(FingerprintRow)
        alike = alike.where(own, FingerprintRow.value.in_(values)).group_by(ArticleRow.id)
        least = min(_LEAST_SHARED + len(values) // _ASKED_FOR_A_CHANCE_HIT, _ENOUGH)
        alike = alike.having(shared >= min(least, len(values)))
        ids.update(db.scalars(alike.order_by(shared.desc(), ArticleRow.id).limit(_MOST_FOUND)))
    return known(db, ids) if ids else []


def known(db: Connection, ids: Collection[int]) -> list[Known]:
    by_article = defaultdict(set)
    for row in db.execute(select(AliasRow).where(AliasRow.article_id.in_(ids))):
        by_article[row.article_id].add(row.alias)
    has_body = exists().where(BodyRow.article_id == ArticleRow.id)
    query = select(ArticleRow.id, ArticleRow.key, ArticleRow.title, has_body)
    rows = db.execute(query.where(ArticleRow.id.in_(ids)).order_by(ArticleRow.id))
    return [Known(at, key, title, bool(body), by_article[at]) for at, key, title, body in rows]


def ensure_indexed(store: Store) -> None:
    """A migration makes the tables but cannot fill them, as that takes the code above."""
    with store.reading() as db:
        if read_about(db, _INDEXED):
            return
        ids = db.scalars(select(ArticleRow.id)).all()
    for first in range(0, len(ids), _INDEXED_AT_ONCE):
        with store.writing() as db:  # In parts, so that curators can save in between.
            part = ArticleRow.id.in_(ids[first : first + _INDEXED_AT_ONCE])
            for row in db.execute(select(ArticleRow).where(part).with_for_update()).all():
                paper = Article(pmcid=row.pmcid, pmid=row.pmid, doi=row.doi, title=row.title)
                add_aliases(db, row.id, aliases(row.key, paper))
            texts = select(CaptionRow.id, CaptionRow.text).join(ArticleRow).where(part)
            add_fingerprints(db, [(at, text) for at, text in db.execute(texts)])
    with store.writing() as db:
        write_about(db, _INDEXED, "1")


def word_runs(text: str) -> set[str]:
    """Without Greek letters and punctuation, in which copies differ most."""
    words = re.findall("[a-z0-9]+", text.lower()) or [text]
    runs = zip(*(words[at:] for at in range(_WORDS_IN_A_ROW)), strict=False)
    return set(map(" ".join, runs)) or {" ".join(words)}


@lru_cache(maxsize=256)
def _fingerprints(text: str) -> list[int]:
    """The smallest hashes are a sample that does not depend on where the text starts or ends."""
    return sorted({zlib.crc32(run.encode()) >> 1 for run in word_runs(text)})[:_FINGERPRINTS]
