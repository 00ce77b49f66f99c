"""The settled decisions of each paper, once, however many projects hold it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from bioid_app.access.users import User
from bioid_app.articles.resolving import is_complete, is_unblinded, resolve
from bioid_core.support.progress import Progress, silent
from bioid_core.text.captions import Annotation, Caption
from db.queries.decisions import log, statistics
from db.queries.papers import articles
from db.queries.papers.suggestions import Suggestion, read_suggestions
from db.queries.team.assignments import is_blind_to
from db.records import GENES, Decision, How, Place
from db.store import Store

HELD_OUT_SHARE = 0.2
WEIGHTS: dict[How, float] = {
    "direct": 1.0,
    "imported": 1.0,
    "listed": 0.8,
    "applied": 0.6,
    "bulk": 0.0,
}
"""What was accepted in bulk is a model's own answer, so it is mere context."""


def is_held_out(article: str) -> bool:
    """The same answer on every machine and in every project, for good."""
    return articles.draw("held out", article) < HELD_OUT_SHARE


@dataclass(frozen=True, slots=True)
class Reviewed:
    caption: Caption
    decisions: list[Decision] = field(default_factory=list)
    """The settled ones, in reading order: linked, without an ID, or rejected."""
    complete: bool = False
    """Whether a curator has read it to the end, and did not merely accept the rest."""
    disputed: int = 0
    """Spans on which curators disagree. They teach nothing."""
    undecided: list[Suggestion] = field(default_factory=list)

    def annotated(self) -> Caption:
        """The undecided names weigh nothing, but the linker reads them as it does in Review."""
        decided = (_annotation(each) for each in self.decisions if each.outcome in GENES)
        context = (Annotation(each.start, each.end, each.kind, weight=0) for each in self.undecided)
        annotations = sorted((*decided, *context), key=lambda each: (each.start, each.end))
        return replace(self.caption, annotations=tuple(annotations))


@dataclass(frozen=True, slots=True)
class ReviewedPaper:
    captions: list[Reviewed]
    held_out: bool


def reviewed_papers(
    store: Store,
    *,
    project_id: int | None = None,
    reader: User | None = None,
    context: bool = False,
    progress: Progress = silent,
) -> Iterator[ReviewedPaper]:
    """In one project, or in all that models learn from; without what is blind to the `reader`.

    `context` brings the paper's text and its undecided names. A mention in a passage is left out.
    """
    with store.reading() as db:
        papers = _copies(statistics.decided_articles(db, project_id))
    for done, ids in enumerate(papers):
        progress("Reading the decisions", done / len(papers))
        with store.reading() as db:
            shown = (at for at in ids if not (reader and is_blind_to(db, at, reader.id)))
            copies = list(filter(None, (_read(db, at, context=context) for at in shown)))
        if copies:
            held_out = any(is_held_out(copy[0].caption.article) for copy in copies)
            yield ReviewedPaper(_joined(copies), held_out)


def _copies(names: Iterable[tuple[int, str]]) -> list[list[int]]:
    """Groups the articles that share a name, an identifier or a title."""
    first_with: dict[str, int] = {}
    original: dict[int, int] = {}
    for article_id, name in sorted(names):
        earliest = original.get(first_with.setdefault(name, article_id), article_id)
        original[article_id] = min(earliest, original.get(article_id, article_id))
    groups = defaultdict(list)
    for article_id, earliest in original.items():
        groups[earliest].append(article_id)
    return list(groups.values())


def _joined(copies: Sequence[list[Reviewed]]) -> list[Reviewed]:
    """Each caption as in the copy where it is furthest along."""

    def standing(each: Reviewed) -> tuple[bool, float]:
        return each.complete, sum(WEIGHTS[decision.how] for decision in each.decisions)

    joined: dict[tuple[str, int], Reviewed] = {}
    for copy in copies:
        repeats: Counter[str] = Counter()
        for each in copy:
            repeats[text := each.caption.text] += 1
            key = text, repeats[text]
            joined[key] = max(joined.get(key, each), each, key=standing)
    name = copies[0][0].caption.article
    return [replace(each, caption=replace(each.caption, article=name)) for each in joined.values()]


def _read(db: Connection, article_id: int, *, context: bool) -> list[Reviewed]:
    if (article := articles.read_article(db, article_id, body=context)) is None:
        return []
    layers = log.read_layers(db, article_id)
    resolved = resolve(layers)
    decisions, undecided = defaultdict(list), defaultdict(list)
    for place, decision in sorted(resolved.decisions.items()):
        decisions[place.caption_id].append(decision)
    for each in read_suggestions(db, article_id) if context else ():
        at = each.caption_id
        is_free = not any(each.place.overlaps(decision.place) for decision in decisions[at])
        if each.origin == "model" and is_free and at not in resolved.complete:
            undecided[at].append(each)
    disputed = Counter(place.caption_id for place in resolved.disputed)

    def is_read(at: int) -> bool:
        marks = (states[Place(at)] for states in layers.values() if is_complete(at, states))
        return at in resolved.complete and any(mark.how != "bulk" for mark in marks)

    return [
        Reviewed(caption)
        if article.blind and not is_unblinded(at, layers)
        else Reviewed(caption, decisions[at], is_read(at), disputed[at], undecided[at])
        for at, caption in article.captions.items()
    ]


def _annotation(decision: Decision) -> Annotation:
    weight, (_, start, end) = WEIGHTS[decision.how], decision.place
    details = {"role": decision.role} if decision.role_confirmed else {}
    if weight and decision.family:
        details["family"] = decision.family
    identifiers = decision.identifiers if weight else ()
    return Annotation(start, end, decision.kind, identifiers, details, weight)
