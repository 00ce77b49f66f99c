"""What the desk asks while the curator works. Answering changes nothing."""

from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic import Field

from bioid_app.review.events import SentPlace
from bioid_app.review.gene_list import gene_table, grid_rows
from bioid_app.review.serving import thin_organisms
from bioid_app.review.serving.desks import AtArticle, Caller, open_desk
from bioid_app.review.serving.quotes import Quotes
from bioid_app.review.serving.view import (
    Catalogue,
    Json,
    decision_json,
    entry_json,
    name_of,
    organism_json,
    unverified_json,
)
from bioid_app.suggesting.linked_ids import entry_of
from bioid_core.kb import live
from bioid_core.kb.lookup.search import search
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.support.errors import InputError
from bioid_core.text.captions import MAX_CAPTION_LENGTH
from bioid_core.text.identifiers import UNIPROT, parse_identifier, without_isoform
from db.queries.decisions import log
from db.records import Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

_LONGEST_NAME = 500

_online = ThreadPoolExecutor(2)


class Question(AtArticle):
    kind: str
    text: str = Field("", max_length=MAX_CAPTION_LENGTH)
    organism: int = 0
    place: SentPlace = (0, 0, 0)


def answer(caller: Caller, question: Question) -> Json:
    if question.kind == "fetch":
        thin_organisms.fetch(caller.user, question.organism)
        return {}
    with open_desk(caller, question) as desk:
        return _answer(desk, question)


def _answer(desk: "Desk", question: Question) -> Json:
    kb, place = desk.pipeline.kb, Place(*question.place)
    text = question.text[:_LONGEST_NAME]
    match question.kind:
        case "search":
            return _search(desk, text, question.organism, place)
        case "live":
            return _search_live(desk, text)
        case "orthologs":
            return _orthologs(desk, text, place)
        case "organisms":
            return {"found": [organism_json(o.tax_id, kb) for o in kb.organisms.matching(text)]}
        case "span":
            caption = desk.article.captions.get(place.caption_id)
            if caption is None or not place.start < place.end <= len(caption.text):
                raise InputError("The selection is not inside a caption.")
            catalogue = Catalogue(desk)
            mention = catalogue.mention(place, desk.rank_new(place))
            occurrences = desk.free_occurrences(place)
            return {"mention": mention, "occurrences": occurrences, **catalogue.json()}
        case "paper":
            best = {name: _quotes(desk).best(each) for name, each in _spellings(desk, text).items()}
            return {
                "quotes": {
                    name: {"best": [quote._asdict() for quote in quotes], "total": total}
                    for name, (quotes, total) in best.items()
                }
            }
        case "quotes":
            spellings = _spellings(desk, text).get(name_of(text), ())
            return {"quotes": [quote._asdict() for quote in _quotes(desk).about(spellings)]}
        case "history":
            with desk.store.reading() as db:
                steps = log.history(db, desk.article.id, desk.layer, place)
            return {
                "history": [
                    decision_json(d) | {"undone": undone, "curator": d.curator, "at": f"{d.at}Z"}
                    for d, undone in steps
                ]
            }
        case "genes":
            return {"csv": gene_table(desk)}
        case "grid":
            return {"rows": grid_rows(desk)}
    raise InputError("The app has been updated. Reload this page.")


@lru_cache(maxsize=8)
def _quotes(desk: "Desk") -> Quotes:
    return Quotes(desk.article.paper, desk.pipeline.organism_cues)


def _spellings(desk: "Desk", text: str) -> dict[str, set[str]]:
    """By name: those of this text's name, or without a text, those of all the article's names."""
    found = defaultdict(set)
    for each in filter(None, (text, *(mention.text for mention in desk.mentions.values()))):
        if not text or name_of(each) == name_of(text):
            found[name_of(each)].add(each[:_LONGEST_NAME])
    return found


def _orthologs(desk: "Desk", key: str, place: Place) -> Json:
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


def _search(desk: "Desk", text: str, organism: int, place: Place) -> Json:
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


def _search_live(desk: "Desk", name: str) -> Json:
    """The services are asked on another thread, so that saving never waits for them."""
    asked = _ask(name)
    if not asked.done():
        return {"waiting": True}
    _ask.cache_clear()
    kb, result = desk.pipeline.kb, asked.result()
    found = [entry_json(entry, kb) | {"live": True} for entry in result.entries]
    return {"found": found, "notice": result.notice}


@lru_cache(maxsize=32)
def _ask(name: str) -> Future[live.LiveResult]:
    return _online.submit(live.live_search, name)
