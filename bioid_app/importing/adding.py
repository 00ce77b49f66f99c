"""Adds articles to a project."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection

from bioid_app.articles.images import delete_unused
from bioid_app.importing import annotations, identity, merging
from bioid_app.importing.copies import APART, Added, Copy, add_copy
from bioid_app.importing.identity import Match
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
            differing = count(self.differing, "caption")
            found.append(f"Kept the stored text of {differing}, which differs from this copy's.")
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
    added_by: int = 0,
    progress: Progress = silent,
    result: Imported | None = None,
) -> Imported:
    """Store them with their images, all or none. `suggesting` then gives them suggestions.

    Their annotations become suggestions, or else the decisions of the curator `as_decisions`.
    The project is given by its id, or by a name that may be new. `added_by` is a curator's id,
    and `result` that of earlier files, to which this one's is added.
    """
    # Reading first keeps a slow or faulty file from holding the lock that curators save under.
    copies = [each if isinstance(each, Copy) else Copy(each) for each in given]
    if as_decisions is not None:
        copies = annotations.with_complete_set(copies)
    identities.ensure_indexed(store)
    with store.writing() as db:
        adding = _Adding(db, _open_project(db, project), added_by, result or Imported())
        curator_id = None if as_decisions is None else ensure_curator(db, as_decisions)
        for done, at in enumerate(
            sorted(range(len(copies)), key=lambda n: turn(copies[n].article))
        ):
            progress("Storing captions", done / len(copies))
            adding.annotate(kb, adding.add(at, copies[at]), curator_id)
    delete_unused(store, adding.unused_images)
    return adding.finished()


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


@dataclass
class _Adding:
    """One transaction's work."""

    db: Connection
    project: Project
    added_by: int
    result: Imported
    ids: dict[int, int] = field(default_factory=dict)
    """Articles' ids, by the copy's position."""
    unused_images: set[str] = field(default_factory=set)

    def add(self, position: int, copy: Copy) -> Added:
        joins = self.ids.get(-1 - copy.joins) if copy.joins and copy.joins < 0 else copy.joins
        if joins is None:
            added = self._add_unasked(copy)
        else:
            added = add_copy(self.db, self.project, copy, None if joins == APART else joins)
        self.ids[position] = added.article_id
        self.unused_images |= added.unused_images
        self.result.captions += added.new
        self.result.duplicates += len(copy.article.captions) - added.new
        self.result.differing += added.differing
        self.result.passages += added.passages
        return added

    def annotate(self, kb: KnowledgeBase, added: Added, curator_id: int | None) -> None:
        captions = {at: annotations.on_stored_text(*place) for at, place in added.places.items()}
        for at, (given, _) in added.places.items():
            self.result.unplaced += len(given.annotations) - len(captions[at].annotations)
        if curator_id is None:
            annotations.add_as_suggestions(self.db, captions)
        else:
            author = Author(article_id=added.article_id, curator_id=curator_id, layer=curator_id)
            annotations.add_as_decisions(self.db, kb, author, captions, self.result)

    def finished(self) -> Imported:
        ids = [*self.result.article_ids, *self.ids.values()]
        self.result.project_id, self.result.article_ids = self.project.id, list(dict.fromkeys(ids))
        return self.result

    def _add_unasked(self, copy: Copy) -> Added:
        """In doubt it is kept apart, since merging later is easier than splitting."""
        matches = identity.find_matches(self.db, self.project.id, copy.article)
        if matches and not matches[0].doubt:
            for other in identity.joined_by(copy.article, matches):
                self._merge(other, matches[0])
            return add_copy(self.db, self.project, copy, matches[0].article_id)
        added = add_copy(self.db, self.project, copy, None)
        if matches:
            self.result.notes.append(
                f"Kept {added.key} apart from {matches[0].key}. {matches[0].doubt} "
                "If they are one paper, merge them on the Articles page."
            )
        elif added.key != copy.article.name:
            self.result.notes.append(
                f"Another paper is called {copy.article.name}, so this one is {added.key}."
            )
        return added

    def _merge(self, other: Match, kept: Match) -> None:
        same = f"{other.key} is the same paper as {kept.key}"
        if holds.held_by(self.db, other.article_id).keys() - {self.added_by}:
            advice = "but someone has it open. Merge them later on the Articles page."
            self.result.notes.append(f"{same}, {advice}")
            return
        merged = merging.merge_into(self.db, other.article_id, kept.article_id)
        self.unused_images |= merged.unused_images
        self.result.notes.append(f"{same}. {merged.summary()}")
        self.ids |= {n: kept.article_id for n, at in self.ids.items() if at == other.article_id}
        self.result.article_ids = [at for at in self.result.article_ids if at != other.article_id]
