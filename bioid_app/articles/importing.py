"""Adds captions to a project."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import Connection

from bioid_app.articles.copies import add_copy
from bioid_app.articles.picks import pick_as_given
from bioid_core import formats
from bioid_core.kb.base import KnowledgeBase
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.captions import Caption, by_article
from db import log
from db.projects import DEFAULT_PROJECT, ensure_curator, ensure_project
from db.records import Author, Decision, Place
from db.store import Store
from db.suggestions import Suggestion, add_suggestions

_PUBLISHED = re.compile(r"PMC[0-9]+|PMID:?[0-9]+|(doi:)?10\.[0-9]{4,9}/.+", re.IGNORECASE)


@dataclass
class Imported:
    project_id: int = 0
    article_ids: list[int] = field(default_factory=list)
    captions: int = 0
    duplicates: int = 0
    decisions: int = 0
    kept: int = 0
    """Captions whose annotations were not taken, since the curator has decisions there."""

    def __iadd__(self, other: "Imported") -> "Imported":
        self.project_id = other.project_id
        self.article_ids = list(dict.fromkeys(self.article_ids + other.article_ids))
        self.captions += other.captions
        self.duplicates += other.duplicates
        self.decisions += other.decisions
        self.kept += other.kept
        return self

    def summary(self) -> str:
        parts = [
            f"Added {count(self.captions, 'caption')} in {count(len(self.article_ids), 'article')}."
            if self.captions
            else "Added no captions."
        ]
        if self.duplicates:
            parts.append(f"Already there: {count(self.duplicates, 'caption')}.")
        if self.decisions:
            parts.append(f"Stored {count(self.decisions, 'decision')}.")
        if self.kept:
            parts.append(f"Kept the curator's earlier decisions on {count(self.kept, 'caption')}.")
        return " ".join(parts)


def read_each(
    inputs: Iterable[str], *, failed: Callable[[InputError], None], report: Callable[[str], None]
) -> Iterator[tuple[str, list[Caption]]]:
    """The name and captions of each file or published article that can be read whole."""
    for each in inputs:
        if _PUBLISHED.fullmatch(each) and not Path(each).exists():
            try:
                yield each, formats.fetch_article(each)
            except BioidError as error:
                failed(InputError(str(error)))
            continue
        for source in formats.open_sources([each], failed=failed):
            try:
                captions = list(formats.read_source(source, report=report))
            except InputError as error:
                failed(error)
            else:
                yield source.name, captions


def add_captions(
    store: Store,
    kb: KnowledgeBase,
    project: str | None,
    captions: Iterable[Caption],
    *,
    as_decisions: str | None = None,
    progress: Progress = silent,
) -> Imported:
    """Store the captions, all or none. `suggesting.suggest` then gives them suggestions.

    Their annotations become suggestions, or else the decisions of the curator `as_decisions`.
    """
    # Reading first keeps a slow or faulty file from holding the lock that curators save under.
    grouped = by_article(captions)
    result = Imported()
    with store.writing() as db:
        target = ensure_project(db, DEFAULT_PROJECT if project is None else project)
        if target.archived:
            raise InputError(f'The project "{target.name}" is archived. Restore it first.')
        result.project_id = target.id
        curator_id = None if as_decisions is None else ensure_curator(db, as_decisions)
        for done, article in enumerate(grouped):
            progress("Storing captions", done / len(grouped))
            added = add_copy(db, target, article)
            article_id = added.article_id
            result.article_ids.append(article_id)
            result.duplicates += len(article) - added.new
            result.captions += added.new
            if curator_id is not None:
                author = Author(article_id=article_id, curator_id=curator_id, layer=curator_id)
                _add_decisions(db, kb, author, added.captions, result)
            else:
                _add_given(db, added.captions)
    result.article_ids = list(dict.fromkeys(result.article_ids))
    return result


def _add_given(db: Connection, captions: Mapping[int, Caption]) -> None:
    given = [
        Suggestion(
            caption_id=caption_id,
            start=each.start,
            end=each.end,
            text=caption.text[each.start : each.end],
            kind=each.kind,
            origin="file",
            identifiers=each.identifiers,
        )
        for caption_id, caption in captions.items()
        for each in caption.annotations
    ]
    add_suggestions(db, given, overriding=True)


def _add_decisions(
    db: Connection,
    kb: KnowledgeBase,
    author: Author,
    captions: Mapping[int, Caption],
    result: Imported,
) -> None:
    earlier = {place.caption_id for place in log.read_states(db, author.article_id, author.layer)}
    decisions: dict[Place, Decision] = {}
    unreviewed = {}
    for caption_id, caption in captions.items():
        if caption_id in earlier:
            result.kept += 1
            continue
        # Our own exports mark the suggestions in them, and those must not turn into decisions.
        marked = [a for a in caption.annotations if a.details.get("status") == "suggestion"]
        for each in (a for a in caption.annotations if a not in marked):
            place = Place(caption_id, each.start, each.end)
            twin = decisions[place].identifiers if place in decisions else ()
            identifiers = dict.fromkeys(twin + each.identifiers)
            result.decisions += place not in decisions
            decisions[place] = Decision(
                place=place,
                outcome="linked" if identifiers else "no_id",
                text=caption.text[each.start : each.end],
                kind=each.kind,
                picks=tuple(pick_as_given(kb, identifier) for identifier in identifiers),
                reason=each.details.get("no_id_reason", ""),
                note=each.details.get("note", ""),
                how="imported",
            )
        if marked:
            unreviewed[caption_id] = replace(caption, annotations=tuple(marked))
        else:
            whole = Place(caption_id)
            decisions[whole] = Decision(place=whole, outcome="complete", how="imported")
    _add_given(db, unreviewed)
    if decisions:
        log.append(db, author, "import", list(decisions.values()))
