"""Adds articles to a project."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from bioid_app.articles.images import delete_unused
from bioid_app.importing import annotations, identity, merging
from bioid_app.importing.copies import APART, Added, Copy, add_copy
from bioid_core import formats
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, articles_of
from db.queries.papers import articles, identities
from db.queries.team import holds
from db.queries.team.projects import (
    DEFAULT_PROJECT,
    Project,
    ensure_curator,
    ensure_project,
    projects,
)
from db.records import Author
from db.store import Store

_NOTES_SHOWN = 5


@dataclass
class Imported(annotations.Taken):
    project_id: int = 0
    article_ids: list[int] = field(default_factory=list)
    caption_ids: list[int] = field(default_factory=list)
    captions: int = 0
    duplicates: int = 0
    differing: int = 0
    """Those of the duplicates that are stored in other words."""
    passages: int = 0
    """Those that stored articles gained."""
    unplaced: int = 0
    """Annotations that could not be found in the stored text."""
    notes: list[str] = field(default_factory=list)
    """On articles that were merged, or kept apart in doubt."""

    def summary(self, *, every_note: bool = False) -> str:
        parts = [
            f"Added {count(self.captions, 'caption')} in {count(len(self.article_ids), 'article')}."
            if self.captions
            else "Added no captions."
        ]
        counted = (
            (self.duplicates, "Already there: {}.", "caption"),
            (self.passages, "Added {} of text, tables and lettering.", "passage"),
            (self.decisions, "Stored {}.", "decision"),
            (self.unfinished, "Not fully annotated in the file, and left open: {}.", "caption"),
            (self.kept, "Kept the curator's earlier decisions on {}.", "caption"),
        )
        parts += [text.format(count(number, noun)) for number, text, noun in counted if number]
        return " ".join(parts + self.warnings(every_note=every_note))

    def warnings(self, *, every_note: bool = False) -> list[str]:
        """The part of the summary that someone may have to act on."""
        found = self.notes[: None if every_note else _NOTES_SHOWN]
        if more := self.notes[len(found) :]:
            found.append(f"Likewise for {count(len(more), 'more article')}.")
        if self.differing:
            found.append(
                f"The stored text of {self.differing:,} differs from this copy's, and was kept. To "
                "take the new text, remove the caption on the Articles page and add it again."
            )
        if self.unplaced:
            found.append(
                f"Left out {count(self.unplaced, 'annotation')} that the stored text lacks."
            )
        return found


def add_articles(
    store: Store,
    kb: KnowledgeBase,
    project: int | str | None,
    given: Iterable[Article | Copy],
    *,
    as_decisions: str | None = None,
    progress: Progress = silent,
    result: Imported | None = None,
) -> Imported:
    """Store them with their images, all or none. `suggesting` then gives them suggestions.

    Their annotations become suggestions, or else the decisions of the curator `as_decisions`.
    The project is given by its id, or by a name that may be new. `result` is counted on.
    """
    # Reading first keeps a slow or faulty file from holding the lock that curators save under.
    copies = [each if isinstance(each, Copy) else Copy(each) for each in given]
    if as_decisions is not None:
        copies = annotations.judged_complete(copies)
    result = result or Imported()
    ids: dict[int, int] = {}
    unused: set[str] = set()
    with store.writing() as db:
        target = _open_project(db, project)
        result.project_id = target.id
        curator_id = None if as_decisions is None else ensure_curator(db, as_decisions)
        identities.index_once(db)
        for at in sorted(range(len(copies)), key=lambda at: turn(copies[at].article)):
            progress("Storing captions", len(ids) / len(copies))
            copy = copies[at]
            if copy.joins is not None and copy.joins < 0:
                copy = replace(copy, joins=ids.get(-1 - copy.joins))
            added = _place(db, target, copy, result, unused, ids)
            ids[at] = added.article_id
            unused |= added.unused_images
            _count(added, len(copy.article.captions), result)
            _annotate(db, kb, added, curator_id, result)
    result.article_ids = list(dict.fromkeys([*result.article_ids, *ids.values()]))
    delete_unused(store, unused)
    return result


def add_captions(
    store: Store,
    kb: KnowledgeBase,
    project: int | str | None,
    captions: Iterable[Caption],
    *,
    as_decisions: str | None = None,
) -> Imported:
    """For captions that come singly, as the REST API takes them."""
    return add_articles(store, kb, project, articles_of(captions), as_decisions=as_decisions)


def turn(article: Article) -> tuple[bool, bool]:
    """The first copy's text is the one that stays, so PDFs come late, and supplements last."""
    return formats.is_supplement(article), article.document.lower().endswith(".pdf")


def _open_project(db: Connection, project: int | str | None) -> Project:
    if isinstance(project, int):
        found = next(each for each in projects(db) if each.id == project)
    else:
        found = ensure_project(db, DEFAULT_PROJECT if project is None else project)
    if found.archived:
        raise InputError(f'The project "{found.name}" is archived. Restore it first.')
    articles.lock_project(db, found.id)
    return found


def _place(
    db: Connection,
    project: Project,
    copy: Copy,
    result: Imported,
    unused: set[str],
    ids: dict[int, int],
) -> Added:
    """Where it is in doubt and nobody was asked, the copy is kept apart."""
    if copy.joins is not None:
        return add_copy(db, project, copy, None if copy.joins == APART else copy.joins)
    matches = identity.find_matches(db, project.id, copy.article)
    if not matches or matches[0].doubt:
        added = add_copy(db, project, copy, None)
        if matches:
            result.notes.append(
                f"Kept {added.key} apart from {matches[0].key}. {matches[0].doubt} "
                "If they are one paper, merge them on the Articles page."
            )
        elif added.key != copy.article.name:
            result.notes.append(
                f"Another paper is called {copy.article.name}, so this one is {added.key}."
            )
        return added
    first = matches[0]
    for other in identity.joined_by(copy.article, matches):
        if holds.held_by(db, other.article_id):
            result.notes.append(
                f"{other.key} is the same paper as {first.key}, but someone is working on it. "
                "Merge them on the Articles page."
            )
        else:
            merged = merging.merge_into(db, other.article_id, first.article_id)
            unused |= merged.unused_images
            result.notes.append(f"{other.key} is the same paper as {first.key}. {merged.summary()}")
            ids |= {at: first.article_id for at in ids if ids[at] == other.article_id}
            result.article_ids = [at for at in result.article_ids if at != other.article_id]
    return add_copy(db, project, copy, first.article_id)


def _count(added: Added, given: int, result: Imported) -> None:
    result.captions += added.new
    result.duplicates += given - added.new
    result.differing += added.differing
    result.passages += added.passages


def _annotate(
    db: Connection, kb: KnowledgeBase, added: Added, curator_id: int | None, result: Imported
) -> None:
    captions = {at: annotations.on_stored_text(*place) for at, place in added.places.items()}
    for at, (given, _) in added.places.items():
        result.unplaced += len(given.annotations) - len(captions[at].annotations)
    if curator_id is None:
        annotations.add_as_suggestions(db, captions)
    else:
        author = Author(article_id=added.article_id, curator_id=curator_id, layer=curator_id)
        annotations.add_as_decisions(db, kb, author, captions, result)
