"""A project's captions with their decisions, for files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from bioid_app.access.users import User
from bioid_app.articles.resolving import Resolved, resolve
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.suggesting.answers import StoredAnswer
from bioid_app.suggesting.linked_ids import pick_as_given
from bioid_core.formats.writers.jsonl import FoundEntity
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.wording import count
from bioid_core.text.captions import Annotation, Caption, Entity, Kind
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.papers.articles import StoredArticle
from db.queries.papers.suggestions import Suggestion, read_suggestions
from db.records import ADJUDICATION, GENES, Decision, LinkedId, Place
from db.store import Store

Ranking = Callable[[Store, int, int], Mapping[Place, Annotation]]
"""The suggestions in an article, as the curator of a layer sees them."""


def exported_captions(
    store: Store,
    project_id: int,
    *,
    article_id: int | None = None,
    layer: int | None = None,
    viewer: User | None = None,
    suggestions: bool = False,
    ranking: Ranking | None = None,
    only_complete: bool = False,
    found_entities: bool = False,
    body: bool = False,
    report: Callable[[str], None] = lambda message: None,
) -> Iterator[Caption]:
    """What is settled, or what the curator `layer` decided.

    With `suggestions`, undecided mentions come too, and are marked as such; in an article that
    a curator has begun, they come from `ranking`. In a blind article, a `viewer` who is no admin
    gets only their own decisions.
    """
    with store.reading() as db:
        ids = [at for at in articles.article_keys(db, project_id) if article_id in (None, at)]
    disputed = 0
    for each in ids:
        with store.reading() as db:
            article, layers = articles.read_article(db, each, body=body), log.read_layers(db, each)
            stored = read_suggestions(db, each)
        if article is None:
            continue
        if article.blind and viewer and not viewer.is_admin:
            layers = {viewer.id: layers.get(viewer.id, {})}
        if layer is not None:
            layers = {layer: layers.get(layer, {})}
        resolved = resolve(layers)
        disputed += len(resolved.disputed)
        annotations = defaultdict(list)
        for place, annotation in _decided(resolved, stored):
            annotations[place.caption_id].append(annotation)
        if suggestions and not only_complete and article.captions.keys() - resolved.complete:
            begun = sorted(at for at, states in layers.items() if states and at != ADJUDICATION)
            reader = viewer.id if viewer and viewer.id in begun else next(iter(begun), None)
            ranked = ranking(store, each, reader) if ranking and reader else None
            for place, annotation in _undecided(resolved, stored, ranked):
                annotations[place.caption_id].append(annotation)
        for at, caption in article.captions.items():
            if at in resolved.complete or not only_complete:
                yield replace(
                    caption,
                    annotations=tuple(sorted(annotations[at], key=lambda a: (a.start, a.end))),
                    other_entities=_entities(article, at)
                    if found_entities
                    else caption.other_entities,
                    complete=at in resolved.complete,
                )
    if disputed:
        report(disputes_note(disputed))


def disputes_note(disputed: int) -> str:
    return f"Left out {count(disputed, 'span')} on which curators disagree. Adjudicate them."


def decision_annotation(decision: Decision, *, how: str = "", role: str = "") -> Annotation:
    """`role` is the proposed one, for a decision that has none."""
    role = decision.role or role
    details = {
        "status": "decision",
        **_of_picks(decision.picks),
        "no_id_reason": decision.reason,
        "note": decision.note,
        "curator": decision.curator,
        "time": f"{decision.at:%Y-%m-%dT%H:%M:%SZ}" if decision.at else "",
        "how": how or decision.how,
        "model": decision.model,
        **_of_role(role, decision.role_confirmed),
        "family": decision.family,
    }
    return _annotation(decision.place, decision.kind, decision.identifiers, details)


def suggestion_annotation(
    place: Place,
    kind: Kind,
    proposed: StoredAnswer,
    *,
    model: str = "",
    held: Decision | None = None,
) -> Annotation:
    """`held` is what a curator has said there so far, which may include the role."""
    confirmed = held.role if held and held.role_confirmed else ""
    details = {
        "status": "suggestion",
        **_of_picks(proposed.picks),
        "no_id_reason": proposed.reason,
        "model": model,
        **_of_role(confirmed or proposed.role, bool(confirmed)),
        "family": proposed.family,
    }
    return _annotation(place, kind, proposed.identifiers, details)


def _of_picks(picks: Sequence[LinkedId]) -> dict[str, str]:
    return {
        "symbol": "|".join(pick.symbol for pick in picks if pick.symbol),
        "tax_id": "|".join(dict.fromkeys(str(pick.tax_id) for pick in picks if pick.tax_id)),
        "unverified": "|".join(pick.identifier for pick in picks if not pick.key),
    }


def _of_role(role: str, confirmed: bool) -> dict[str, str]:
    return {"role": role, "role_confirmed": "yes" if confirmed else "no"} if role else {}


def _annotation(
    place: Place, kind: Kind, identifiers: Iterable[str], details: dict[str, str]
) -> Annotation:
    filled = {name: value for name, value in details.items() if value}
    return Annotation(place.start, place.end, kind, tuple(dict.fromkeys(identifiers)), filled)


def _decided(resolved: Resolved, stored: list[Suggestion]) -> Iterator[tuple[Place, Annotation]]:
    roles = {each.place: each.role for each in stored}
    for place, decision in resolved.decisions.items():
        if decision.outcome in GENES:
            ruled = place in resolved.adjudicated and decision.how != "bulk"
            how = "adjudicated" if ruled else ""
            yield place, decision_annotation(decision, how=how, role=roles.get(place, ""))


def _undecided(
    resolved: Resolved, stored: list[Suggestion], ranked: Mapping[Place, Annotation] | None
) -> Iterator[tuple[Place, Annotation]]:
    """The curators' own spans come first, then a file's, then the models'."""
    kb, by_place = current_knowledge_base(), {each.place: each for each in stored}
    taken: dict[int, list[Place]] = defaultdict(list)
    genes = (place for place, each in resolved.decisions.items() if each.outcome in GENES)
    for place in (*genes, *resolved.disputed):
        taken[place.caption_id].append(place)
    suggested = (
        each.place
        for each in sorted(stored, key=lambda each: each.origin != "file")
        if each.origin != "doubtful" and each.place not in resolved.resized
    )
    for place in (*resolved.unlinked, *(suggested if ranked is None else ranked)):
        settled = place in resolved.decisions or place.caption_id in resolved.complete
        if settled or any(map(place.overlaps, taken[place.caption_id])):
            continue
        taken[place.caption_id].append(place)
        held = resolved.unlinked.get(place)
        if ranked and place in ranked:
            yield place, ranked[place]
        elif place in by_place:
            yield place, _stored(kb, by_place[place], held)
        elif held:
            yield place, suggestion_annotation(place, held.kind, StoredAnswer(()), held=held)


def _stored(kb: KnowledgeBase, each: Suggestion, held: Decision | None) -> Annotation:
    best = [key for key, _ in each.candidates[:1]]
    picks = tuple(pick_as_given(kb, identifier, best) for identifier in each.identifiers)
    proposed = StoredAnswer(picks, each.family, each.no_id_reason, each.role)
    model = each.model or "imported file"
    return suggestion_annotation(each.place, each.kind, proposed, model=model, held=held)


def _entities(article: StoredArticle, caption_id: int) -> tuple[Entity, ...]:
    given = article.captions[caption_id].other_entities
    found = (
        FoundEntity(each.start, each.end, each.label)
        for each in article.found_entities[caption_id]
        if all(each.end <= other.start or other.end <= each.start for other in given)
    )
    return (*given, *found)
