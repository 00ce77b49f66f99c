"""A project's captions with their decisions, for files."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from bioid_app.access.users import User
from bioid_app.articles.resolving import Resolved, resolve
from bioid_core.support.wording import count
from bioid_core.text.captions import Annotation, Caption
from db import articles, log
from db.articles import Article
from db.records import GENES, Decision, Place
from db.store import Store
from db.suggestions import Suggestion, read_suggestions


def resolved_articles(
    store: Store, project_id: int, *, layer: int | None = None, viewer: User | None = None
) -> Iterator[tuple[Article, Resolved]]:
    """Each article with what is settled in it, or with what one curator decided.

    In a blind article, a `viewer` who is no admin gets only their own decisions.
    """
    with store.reading() as db:
        ids = articles.article_keys(db, project_id)
    for article_id in ids:
        with store.reading() as db:
            article, layers = articles.read_article(db, article_id), log.read_layers(db, article_id)
        if article is None:
            continue
        if article.blind and viewer and not viewer.is_admin:
            layers = {viewer.id: layers.get(viewer.id, {})}
        yield article, resolve(layers if layer is None else {layer: layers.get(layer, {})})


def exported_captions(
    store: Store,
    project_id: int,
    *,
    layer: int | None = None,
    viewer: User | None = None,
    suggestions: bool = False,
    only_complete: bool = False,
    report: Callable[[str], None] = lambda message: None,
) -> Iterator[Caption]:
    """With `suggestions`, undecided mentions come too, and are marked as such."""
    disputed = 0
    for article, resolved in resolved_articles(store, project_id, layer=layer, viewer=viewer):
        disputed += len(resolved.disputed)
        annotations = defaultdict(list)
        for place, decision in resolved.decisions.items():
            if decision.outcome in GENES:
                how = "adjudicated" if place in resolved.adjudicated else decision.how
                annotations[place.caption_id].append(_annotation(decision, how))
        if suggestions:
            with store.reading() as db:
                stored = read_suggestions(db, article.id)
            for each in _undecided(stored, resolved):
                annotations[each.caption_id].append(_marked(each))
        for at, caption in article.captions.items():
            if at in resolved.complete or not only_complete:
                ordered = sorted(annotations[at], key=lambda each: (each.start, each.end))
                yield replace(caption, annotations=tuple(ordered))
    if disputed:
        report(f"Left out {count(disputed, 'span')} on which curators disagree. Adjudicate them.")


def _annotation(decision: Decision, how: str) -> Annotation:
    picks = decision.picks
    details = {
        "status": "decision",
        "symbol": "|".join(pick.symbol for pick in picks if pick.symbol),
        "tax_id": "|".join(dict.fromkeys(str(pick.tax_id) for pick in picks if pick.tax_id)),
        "unverified": "|".join(pick.identifier for pick in picks if not pick.key),
        "no_id_reason": decision.reason,
        "note": decision.note,
        "curator": decision.curator,
        "time": f"{decision.at:%Y-%m-%dT%H:%M:%SZ}",
        "how": how,
        "model": decision.model,
    }
    _, start, end = decision.place
    filled = {name: value for name, value in details.items() if value}
    return Annotation(start, end, decision.kind, decision.identifiers, filled)


def _undecided(stored: list[Suggestion], resolved: Resolved) -> Iterator[Suggestion]:
    taken: dict[int, list[Place]] = defaultdict(list)
    for place in (*resolved.decisions, *resolved.disputed):
        taken[place.caption_id].append(place)
    for each in sorted(stored, key=lambda each: each.origin != "file"):
        if each.origin == "doubtful" or each.caption_id in resolved.complete:
            continue
        if not any(map(each.place.overlaps, taken[each.caption_id])):
            taken[each.caption_id].append(each.place)
            yield each


def _marked(suggestion: Suggestion) -> Annotation:
    details = {"status": "suggestion", "model": suggestion.model or "imported file"}
    identifiers = tuple(suggestion.identifiers)
    return Annotation(suggestion.start, suggestion.end, suggestion.kind, identifiers, details)
