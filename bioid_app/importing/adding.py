"""Adds captions to a project."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from sqlalchemy import Connection

from bioid_app.importing.copies import add_copy
from bioid_app.suggesting.linked_ids import pick_as_given
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.captions import ROLES, Annotation, Caption
from bioid_core.text.gold import is_suggestion, with_completeness
from db.queries.decisions import log
from db.queries.papers.suggestions import Suggestion, add_suggestions
from db.queries.team.projects import (
    DEFAULT_PROJECT,
    Project,
    ensure_curator,
    ensure_project,
    projects,
)
from db.records import Author, Decision, LinkedId, Place
from db.store import Store


@dataclass
class Imported:
    project_id: int = 0
    article_ids: list[int] = field(default_factory=list)
    caption_ids: list[int] = field(default_factory=list)
    """Where each of the given captions is stored."""
    captions: int = 0
    duplicates: int = 0
    differing: int = 0
    """Those of the duplicates that are stored in other words."""
    decisions: int = 0
    kept: int = 0
    """Captions whose annotations were not taken, since the curator has decisions there."""
    unfinished: int = 0
    """Captions that were not marked complete, since the file does not say that they are."""

    def __iadd__(self, other: "Imported") -> "Imported":
        self.project_id = other.project_id
        self.article_ids = list(dict.fromkeys(self.article_ids + other.article_ids))
        for name in ("captions", "duplicates", "differing", "decisions", "kept", "unfinished"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        return self

    def summary(self) -> str:
        parts = [
            f"Added {count(self.captions, 'caption')} in {count(len(self.article_ids), 'article')}."
            if self.captions
            else "Added no captions."
        ]
        if self.duplicates:
            parts.append(f"Already there: {count(self.duplicates, 'caption')}.")
        if self.differing:
            parts.append(
                f"The stored text of {self.differing:,} differs from this copy's, and was kept. To "
                "take the new text, remove the caption on the Articles page and add it again."
            )
        if self.decisions:
            parts.append(f"Stored {count(self.decisions, 'decision')}.")
        if self.unfinished:
            parts.append(
                f"Not complete in the file, and left open: {count(self.unfinished, 'caption')}."
            )
        if self.kept:
            parts.append(f"Kept the curator's earlier decisions on {count(self.kept, 'caption')}.")
        return " ".join(parts)


def add_captions(
    store: Store,
    kb: KnowledgeBase,
    project: int | str | None,
    captions: Iterable[Caption],
    *,
    as_decisions: str | None = None,
    progress: Progress = silent,
) -> Imported:
    """Store the captions, all or none. `suggesting.suggest` then gives them suggestions.

    Their annotations become suggestions, or else the decisions of the curator `as_decisions`.
    The project is given by its id, or by a name that may be new.
    """
    # Reading first keeps a slow or faulty file from holding the lock that curators save under.
    listed = list(captions) if as_decisions is None else with_completeness(list(captions))
    result = Imported()
    ids: dict[int, int] = {}
    with store.writing() as db:
        target = _open_project(db, project)
        result.project_id = target.id
        curator_id = None if as_decisions is None else ensure_curator(db, as_decisions)
        for positions in _copies(listed):
            progress("Storing captions", len(ids) / len(listed))
            added = add_copy(db, target, [listed[at] for at in positions])
            ids |= dict(zip(positions, added.caption_ids, strict=True))
            result.article_ids.append(added.article_id)
            result.captions += added.new
            result.duplicates += len(positions) - added.new
            result.differing += added.differing
            if curator_id is None:
                _add_given(db, added.annotated)
            else:
                author = Author(
                    article_id=added.article_id, curator_id=curator_id, layer=curator_id
                )
                _add_decisions(db, kb, author, added.annotated, result)
    result.article_ids = list(dict.fromkeys(result.article_ids))
    result.caption_ids = [ids[at] for at in range(len(listed))]
    return result


def _open_project(db: Connection, project: int | str | None) -> Project:
    if isinstance(project, int):
        found = next(each for each in projects(db) if each.id == project)
    else:
        found = ensure_project(db, DEFAULT_PROJECT if project is None else project)
    if found.archived:
        raise InputError(f'The project "{found.name}" is archived. Restore it first.')
    return found


def _copies(captions: Sequence[Caption]) -> list[list[int]]:
    """The positions of each article in each document. The first copy's text is the one that stays,
    so PDFs come last."""
    copies = defaultdict(list)
    for at, caption in enumerate(captions):
        copies[caption.article, caption.paper.document].append(at)
    return [copies[key] for key in sorted(copies, key=lambda key: key[1].lower().endswith(".pdf"))]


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
            role=_role(each),
            family=each.details.get("family", ""),
            no_id_reason=each.details.get("no_id_reason", ""),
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
    states = log.read_states(db, author.article_id, author.layer)
    earlier = {place.caption_id for place, each in states.items() if each.outcome != "organisms"}
    decisions: dict[Place, Decision] = {}
    unreviewed = {}
    for caption_id, caption in captions.items():
        if caption_id in earlier:
            result.kept += 1
            continue
        for each in filterfalse(is_suggestion, caption.annotations):
            place = Place(caption_id, each.start, each.end)
            result.decisions += place not in decisions
            twin = decisions[place].picks if place in decisions else ()
            decisions[place] = _decision(kb, place, caption, each, twin)
        # Our own exports mark the suggestions in them, and those must not turn into decisions.
        marked = tuple(filter(is_suggestion, caption.annotations))
        unreviewed[caption_id] = replace(caption, annotations=marked)
        if caption.complete:
            whole = Place(caption_id)
            decisions[whole] = Decision(place=whole, outcome="complete", how="imported")
        else:
            result.unfinished += 1
    _add_given(db, unreviewed)
    if decisions:
        log.append(db, author, "import", list(decisions.values()))


def _decision(
    kb: KnowledgeBase, place: Place, caption: Caption, given: Annotation, twin: tuple[LinkedId, ...]
) -> Decision:
    details, role = given.details, _role(given)
    symbols = details.get("symbol", "").split("|")
    picks = (pick_as_given(kb, identifier, symbols) for identifier in given.identifiers)
    return Decision(
        place=place,
        outcome="linked" if twin or given.identifiers else "no_id",
        text=caption.text[given.start : given.end],
        kind=given.kind,
        picks=tuple(dict.fromkeys((*twin, *picks))),
        reason=details.get("no_id_reason", ""),
        note=details.get("note", ""),
        how="bulk" if details.get("how") == "bulk" else "imported",
        role=role,
        role_confirmed=bool(role)
        and details.get("role_confirmed", "").lower() not in ("no", "false"),
        family=details.get("family", ""),
    )


def _role(annotation: Annotation) -> str:
    return role if (role := annotation.details.get("role", "")) in ROLES else ""
