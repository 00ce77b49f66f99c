"""What the desk asks while the curator works. No answer changes a decision."""

from collections import defaultdict
from functools import lru_cache
from itertools import islice
from typing import Literal

from pydantic import Field

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.review.desk import Desk
from bioid_app.review.events import Number, SentPlace
from bioid_app.review.serving import thin_organisms
from bioid_app.review.serving.catalogue import (
    Catalogue,
    decision_json,
    entry_json,
    name_of,
    organism_json,
    passage_json,
    place_key,
    unverified_json,
)
from bioid_app.review.serving.desks import AtArticle, Caller, Json, open_desk
from bioid_app.review.serving.quotes import Quote, Quotes
from bioid_app.suggesting.errors import error_chances
from bioid_core.kb import live
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.kb.lookup.search import search
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.linker.names.glossary import glossary_of
from bioid_core.linker.names.glossary.identifiers import entries_of
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.support.errors import InputError
from bioid_core.text.identifiers import UNIPROT, parse_identifier, without_isoform
from db.queries.decisions import log
from db.records import Place

_LONGEST_NAME = 500
# The sentences on so many names come with the paper, and no key waits for them.
_QUOTED_AHEAD = 100


class Question(AtArticle):
    kind: Literal[
        "search", "live", "orthologs", "organisms", "fetch", "span", "paper", "quotes", "history",
        "chances",
    ]  # fmt: skip
    text: str = Field("", max_length=_LONGEST_NAME)
    organism: Number = 0
    place: SentPlace = (0, 0, 0)


def answer(caller: Caller, question: Question) -> Json:
    kb, text = current_knowledge_base(), question.text
    match question.kind:
        case "live":
            result = live.live_search(text)
            found = [entry_json(entry, kb) | {"live": True} for entry in result.entries]
            return {"found": found, "notice": result.notice}
        case "organisms":
            return {"found": [organism_json(o.tax_id, kb) for o in kb.organisms.matching(text)]}
        case "fetch":
            thin_organisms.fetch(caller.user, question.organism)
            return {}
    with open_desk(caller, question) as desk:
        return _about_article(desk, question)


def _about_article(desk: Desk, question: Question) -> Json:
    place = Place(*question.place)
    match question.kind:
        case "search":
            return _search(desk, question.text, question.organism, place)
        case "orthologs":
            return _orthologs(desk, question.text, place)
        case "span":
            return _new_span(desk, place)
        case "paper":
            passages = [passage_json(*each) for each in desk.passages.items()]
            names = islice(_spellings(desk).items(), _QUOTED_AHEAD)
            return {"passages": passages, "quotes": {n: _quotes(desk, each) for n, each in names}}
        case "quotes":
            name = name_of(question.text)
            return {"quotes": {name: _quotes(desk, {question.text, *_spellings(desk)[name]})}}
        case "chances":
            chances = error_chances(desk.pipeline, list(desk.mentions.values()), desk.evidence)
            return {"chances": dict(zip(map(place_key, desk.mentions), chances, strict=True))}
    with desk.store.reading() as db:
        steps = log.history(db, desk.article.id, desk.layer, place)
    return {
        "history": [
            decision_json(each) | {"undone": undone, "curator": each.curator, "at": f"{each.at}Z"}
            for each, undone in steps
        ]
    }


def _new_span(desk: Desk, place: Place) -> Json:
    is_known = place.caption_id in desk.article.captions or place.caption_id in desk.passages
    if not (is_known and place.start < place.end <= len(desk.source(place.caption_id).text)):
        raise InputError("The selection is not inside the paper.")
    catalogue = Catalogue(desk)
    mention = catalogue.mention(place, desk.rank_new(place))
    return {"mention": mention, "occurrences": desk.free_occurrences(place), **catalogue.json()}


def _spellings(desk: Desk) -> dict[str, set[str]]:
    """By name. A member of a list is looked for as it is meant: `ERK2`, not `2`."""
    found: dict[str, set[str]] = defaultdict(set)
    for place, mention in desk.mentions.items():
        meant = read_name(desk.source(place.caption_id), place.start, place.end).name
        written = {meant} if len(mention.text) < 2 else {meant, mention.text}
        found[name_of(mention.text)] |= {each[:_LONGEST_NAME] for each in written}
    return found


def _quotes(desk: Desk, spellings: set[str]) -> Json:
    quotes, kb = _quotes_of(desk), desk.pipeline.kb
    best = [_quote_json(each, kb) for each in quotes.best(spellings)]
    return {"best": best, "places": quotes.places(spellings)}


@lru_cache(maxsize=8)
def _quotes_of(desk: Desk) -> Quotes:
    glossary = glossary_of(desk.article.paper, desk.pipeline.kb)
    return Quotes(desk.passages, glossary, desk.pipeline.organism_cues)


def _quote_json(quote: Quote, kb: KnowledgeBase) -> Json:
    """With what each of its identifiers means, so that a click can choose that."""
    written = (quote.text[start:end] for start, end, what in quote.marks if what == "identifier")
    meant = {each: entries[0] for each in written if (entries := entries_of(each, kb))}
    return quote._asdict() | {"entries": {text: entry_json(e, kb) for text, e in meant.items()}}


def _orthologs(desk: Desk, key: str, place: Place) -> Json:
    """With the entry itself. The article's organisms first, then the usual model organisms."""
    kb = desk.pipeline.kb
    likely = (tax_id for tax_id, share in desk.organisms if share >= 0.05)
    own = [*desk.told_at(place), *likely]
    order = [*own, *MODEL_ORGANISMS]
    entry = entry_of(kb, key)
    # A rare organism's genes come only when they are asked for.
    found = [*kb.orthologs(entry, organisms=own), *kb.orthologs(entry), entry] if entry else []
    found.sort(key=lambda each: order.index(each.tax_id) if each.tax_id in order else len(order))
    return {"found": [entry_json(each, kb) for each in dict.fromkeys(found)]}


def _search(desk: Desk, text: str, organism: int, place: Place) -> Json:
    kb, only = desk.pipeline.kb, [organism] if organism else []
    candidates = desk.mentions[place].candidates[:1] if place in desk.mentions else ()
    prefer = [
        *desk.told_at(place),
        *(each.entry.tax_id for each in candidates),
        *desk.likely_at(place),
    ]
    entries = search(kb, text, organisms=only, prefer=list(dict.fromkeys(prefer)))
    found = [entry_json(entry, kb) for entry in entries]
    notice = ""
    if identifier := parse_identifier(text):
        known = {entry.key for entry in kb.identified(identifier)}
        if successors := kb.successors(identifier):
            notice = f"{identifier} is retired. It was replaced by {', '.join(successors)}."
            found += [unverified_json(each) for each in successors if not kb.identified(each)]
        elif not known:
            found.append(unverified_json(identifier))
            if identifier != without_isoform(identifier):
                found[-1]["accession"] = identifier.removeprefix(UNIPROT)
        elif identifier.startswith(UNIPROT):
            for each in (each for each in found if each["key"] in known):
                each["accession"] = identifier.removeprefix(UNIPROT)
    return {"found": found, "notice": notice}
