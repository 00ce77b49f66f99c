"""Takes a file's annotations as suggestions, or as one curator's decisions."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from bioid_app.importing.copies import Copy
from bioid_app.importing.matching import bare
from bioid_app.suggesting.linked_ids import linked_as_given
from bioid_core.formats.characters import on_one_line
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.text.article import Article
from bioid_core.text.captions import ROLES, USES, Annotation, Caption
from bioid_core.text.gold import is_suggestion, with_completeness
from db.queries.decisions import log
from db.queries.papers.suggestions import Suggestion, add_suggestions
from db.records import Author, Decision, LinkedId, Place

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

_SURE = 0.9
_SAMPLE = 200
_CORPUS = 5


@dataclass
class Taken:
    decisions: int = 0
    kept: int = 0
    """Captions whose annotations were not taken, since the curator has decisions there."""
    unfinished: int = 0
    """Captions that were not marked complete."""


def with_partial_files_open(
    files: Sequence[Sequence[Copy]], pipeline: Callable[[], "Pipeline"]
) -> list[list[Copy]]:
    """A file that does not say whether it is complete is not, if it leaves most of the sure genes
    unmarked. Retraining would learn from it that those are no genes.

    A corpus with a file for each article is judged as a whole, as one of its articles may be odd.
    """
    singles = [at for at, copies in enumerate(files) if len(copies) == 1]
    corpus = singles if len(singles) >= _CORPUS else []
    partial = set()
    for group in (corpus, *([at] for at in set(range(len(files))).difference(corpus))):
        captions = [c for at in group for copy in files[at] for c in copy.article.captions]
        judged = zip(captions, with_completeness(captions), strict=True)
        assumed = [own for own, each in judged if own.complete is None and each.complete]
        if assumed and _is_partial(assumed[:: 1 + len(assumed) // _SAMPLE], pipeline()):
            partial.update(group)
    return [
        _holding(copies, _left_open) if at in partial else list(copies)
        for at, copies in enumerate(files)
    ]


def with_complete_set(copies: Sequence[Copy]) -> list[Copy]:
    return _holding(copies, with_completeness)


def _holding(
    copies: Sequence[Copy], change: Callable[[list[Caption]], list[Caption]]
) -> list[Copy]:
    changed = iter(change([caption for copy in copies for caption in copy.article.captions]))
    return [
        replace(copy, article=replace(a, captions=tuple(islice(changed, len(a.captions)))))
        for copy, a in ((copy, copy.article) for copy in copies)
    ]


def _left_open(captions: list[Caption]) -> list[Caption]:
    return [replace(caption, complete=bool(caption.complete)) for caption in captions]


def _is_partial(captions: Sequence[Caption], pipeline: "Pipeline") -> bool:
    found = pipeline.find(Article(captions=tuple(captions)))
    marked = [
        any(a.start < span.end and span.start < a.end for a in caption.annotations)
        for caption, each in zip(captions, found, strict=True)
        for span in each.spans
        if span.confidence >= _SURE
    ]
    return 2 * sum(marked) < len(marked)


def on_stored_text(caption: Caption, text: str) -> Caption:
    """With its annotations where they stand in the stored text, as far as that can be told."""
    if on_one_line(text) == on_one_line(caption.text):
        return replace(caption, text=text)
    is_alike = bare(text) == bare(caption.text)
    moved = []
    for each in caption.annotations:
        pattern = re.escape(caption.text[each.start : each.end])
        own, there = ([m.start() for m in re.finditer(pattern, t)] for t in (caption.text, text))
        if is_alike and len(text) == len(caption.text):
            moved.append(each)
        elif len(own) == len(there) and each.start in own:
            start = there[own.index(each.start)]
            moved.append(replace(each, start=start, end=start + each.end - each.start))
    complete = caption.complete and is_alike and len(moved) == len(caption.annotations)
    return replace(caption, text=text, annotations=tuple(moved), complete=complete)


def add_as_suggestions(db: Connection, captions: Mapping[int, Caption]) -> None:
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


def add_as_decisions(
    db: Connection,
    kb: KnowledgeBase,
    author: Author,
    captions: Mapping[int, Caption],
    result: Taken,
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
    add_as_suggestions(db, unreviewed)
    if decisions:
        log.append(db, author, "import", list(decisions.values()))


def _decision(
    kb: KnowledgeBase, place: Place, caption: Caption, given: Annotation, twin: tuple[LinkedId, ...]
) -> Decision:
    details, role = given.details, _role(given)
    symbols = details.get("symbol", "").split("|")
    picks = (linked_as_given(kb, identifier, symbols) for identifier in given.identifiers)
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
        variant=_own_variant(caption, given),
        use=details["use"] if details.get("use") in USES else "",
        gene=details.get("gene", ""),
    )


def _own_variant(caption: Caption, given: Annotation) -> str:
    """An export also fills in the variant that follows from the text. No curator gave that one."""
    variant = given.details.get("variant", "")
    is_own = variant and variant != read_name(caption, given.start, given.end).variant
    return variant if is_own else ""


def _role(annotation: Annotation) -> str:
    return role if (role := annotation.details.get("role", "")) in ROLES else ""
