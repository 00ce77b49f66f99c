"""A project's articles with their decisions, for files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bioid_app.access.users import User
from bioid_app.articles.resolving import Resolved, resolve, rulings_on
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.suggesting.answers import StoredAnswer
from bioid_app.suggesting.linked_ids import linked_as_given
from bioid_core.formats.writers.jsonl import FoundEntity
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.support.wording import count
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, Caption, Entity, Kind
from bioid_core.text.mentions import family_score
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.papers.articles import StoredArticle
from db.queries.papers.suggestions import Suggestion, read_suggestions
from db.queries.team.assignments import is_blind_to
from db.records import ADJUDICATION, GENES, Decision, LinkedId, Place, States
from db.store import Store

Ranking = Callable[[Store, int, int], Mapping[Place, Annotation]]
"""The suggestions in an article, as the curator of a layer sees them."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    project_id: int
    article_ids: Sequence[int] | None = None
    """Only these, in this order."""
    layer: int | None = None
    """One curator's decisions with the rulings on them, instead of what is settled."""
    viewer: User | None = None
    """In a blind article, they get their own, unless they are an admin with no more to read."""
    suggestions: bool = False
    """Adds the undecided mentions, marked as such."""
    ranking: Ranking | None = None
    """Where those come from in an article that a curator has begun."""
    only_complete: bool = False
    found_entities: bool = False
    body: bool = False
    """With all passages, and not only those in which a curator added a gene."""


def exported_articles(
    store: Store, selection: Selection, report: Callable[[str], None] = lambda message: None
) -> Iterator[Article]:
    """Each with its settled mentions as annotations."""
    left_out = Counter[str]()
    with store.reading() as db:
        own = articles.article_keys(db, selection.project_id)
    ids = own if selection.article_ids is None else filter(own.__contains__, selection.article_ids)
    for article_id in ids:
        if article := _exported(store, selection, article_id, left_out):
            yield article
    if left_out["disputed"]:
        spans = count(left_out["disputed"], "span")
        report(f"Left out {spans} on which curators disagree. Adjudicate them.")
    if left_out["blind"]:
        report(
            f"Left out what others decided in {count(left_out['blind'], 'blind article')}. An "
            "admin who has finished them, or is none of their two readers, gets the settled result."
        )


def exported_captions(
    store: Store, project_id: int, *, report: Callable[[str], None] = lambda _: None, **which: Any
) -> Iterator[Caption]:
    """`which` are the fields of a `Selection`."""
    for article in exported_articles(store, Selection(project_id=project_id, **which), report):
        yield from article.captions


def _exported(
    store: Store, selection: Selection, article_id: int, left_out: Counter[str]
) -> Article | None:
    viewer = selection.viewer
    with store.reading() as db:
        if (article := articles.read_article(db, article_id, body=selection.body)) is None:
            return None
        layers, stored = log.read_layers(db, article_id), read_suggestions(db, article_id)
        is_blind = viewer and article.blind
        if viewer and is_blind and (not viewer.is_admin or is_blind_to(db, article_id, viewer.id)):
            left_out["blind"] += selection.layer != viewer.id and bool(
                layers.keys() - {viewer.id, ADJUDICATION}
            )
            layers = _of_one(layers, viewer.id)
    if selection.layer is not None:
        layers = _of_one(layers, selection.layer)
    resolved = resolve(layers)
    left_out["disputed"] += len(resolved.disputed)
    found = dict(_decided(resolved, stored))
    is_open = article.captions.keys() - resolved.complete
    if selection.suggestions and not selection.only_complete and is_open:
        begun = sorted(at for at, states in layers.items() if states and at != ADJUDICATION)
        reader = viewer.id if viewer and viewer.id in begun else next(iter(begun), None)
        ranking = selection.ranking
        ranked = ranking(store, article_id, reader) if ranking and reader else None
        found |= _undecided(resolved, stored, ranked)
    annotations = defaultdict(list)
    for place in sorted(found):
        annotations[place.caption_id].append(found[place])
    captions = [
        replace(
            caption,
            annotations=tuple(annotations[at]),
            other_entities=_entities(article, at, found=selection.found_entities),
            complete=at in resolved.complete,
        )
        for at, caption in article.captions.items()
        if at in resolved.complete or not selection.only_complete
    ]
    # A decision keeps a copy of its passage, which outlasts a new reading of the paper.
    added = {
        each.passage: replace(each.passage, annotations=tuple(annotations[place.caption_id]))
        for place, each in (resolved.unlinked | resolved.decisions).items()
        if each.passage
    }
    paper = article.paper
    passages = [added.pop(each, each) for each in paper.passages] + list(added.values())
    return replace(paper, captions=tuple(captions), passages=tuple(passages)) if captions else None


def _of_one(layers: Mapping[int, States], layer: int) -> dict[int, States]:
    own = layers.get(layer, {})
    return {layer: own, ADJUDICATION: rulings_on(own, layers.get(ADJUDICATION, {}))}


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
        "variant": decision.variant,
        "use": decision.use,
        "gene": decision.gene,
    }
    return _annotation(decision.place, decision.kind, decision.identifiers, details)


def suggestion_annotation(
    place: Place,
    kind: Kind,
    proposed: StoredAnswer,
    *,
    model: str = "",
    held: Decision | None = None,
    score: float | None = None,
    confidence: float | None = None,
) -> Annotation:
    """`held` is what a curator has said there so far, which may include the role.

    `score` is the chance of the answer, with an ID or without, and `confidence` that of the span.
    """
    confirmed = held.role if held and held.role_confirmed else ""
    details = {
        "status": "suggestion",
        **_of_picks(proposed.picks),
        "no_id_reason": proposed.reason,
        "score" if proposed.picks else "no_id_score": "" if score is None else f"{score:.4f}",
        "confidence": "" if confidence is None else f"{confidence:.4f}",
        "model": model,
        **_of_role(confirmed or proposed.role, bool(confirmed)),
        "family": proposed.family,
        **({"variant": held.variant, "use": held.use} if held else {}),
    }
    return _annotation(place, held.kind if held else kind, proposed.identifiers, details)


def _of_picks(picks: Sequence[LinkedId]) -> dict[str, str]:
    symbols = [pick.symbol for pick in picks]
    return {
        # One for each identifier, to speak for it once the knowledge base no longer does.
        "symbol": "|".join(symbols) if any(symbols) else "",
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
    picks = tuple(linked_as_given(kb, identifier, best) for identifier in each.identifiers)
    proposed = StoredAnswer(picks, each.family, each.no_id_reason, each.role)
    if each.origin == "file":
        model = "imported file"
        return suggestion_annotation(each.place, each.kind, proposed, model=model, held=held)
    score = each.candidates[0][1] if picks and each.candidates else each.no_id_score
    if picks and each.family:
        found = ((entry_of(kb, key), chance) for key, chance in each.candidates)
        score = family_score(picks[0].tax_id, [(e.tax_id, chance) for e, chance in found if e])
    return suggestion_annotation(
        each.place,
        each.kind,
        proposed,
        model=each.model,
        held=held,
        score=score,
        confidence=each.confidence,
    )


def _entities(article: StoredArticle, caption_id: int, *, found: bool) -> tuple[Entity, ...]:
    given = article.captions[caption_id].other_entities
    others = (
        FoundEntity(each.start, each.end, each.label)
        for each in article.found_entities[caption_id]
        if all(each.end <= other.start or other.end <= each.start for other in given)
    )
    return (*given, *others) if found else given
