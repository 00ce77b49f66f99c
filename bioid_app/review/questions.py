"""What the desk asks while the curator works. Answering changes nothing."""

import io
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from bioid_app.articles.picks import entry_of
from bioid_app.review import gene_list
from bioid_app.review.events import Number
from bioid_app.review.view import Catalogue, Json, decision_json, entry_json, unverified_json
from bioid_core.formats import write_table
from bioid_core.kb import live
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.kb.search import search
from bioid_core.support.errors import InputError
from bioid_core.text.identifiers import UNIPROT, parse_identifier, without_isoform
from db import log
from db.records import Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

_online = ThreadPoolExecutor(2)


class Question(BaseModel):
    id: int
    kind: Literal["search", "live", "orthologs", "span", "why", "history", "genes", "next", "back"]
    text: str = Field("", max_length=500)
    organism: int = 0
    place: tuple[Number, Number, Number] = (0, 0, 0)


def answer(desk: "Desk", question: Question) -> Json:
    kb, place = desk.pipeline.kb, Place(*question.place)
    match question.kind:
        case "search":
            return _search(desk, question)
        case "live":
            return _search_live(desk, question.text)
        case "orthologs":
            return _orthologs(desk, question.text)
        case "span":
            caption = desk.article.captions.get(place.caption_id)
            if caption is None or not place.start < place.end <= len(caption.text):
                raise InputError("The selection is not inside a caption.")
            catalogue, mention = Catalogue(kb), desk.rank_new(place)
            found = catalogue.mention(mention) | {"group": desk.group(mention.text)}
            return {
                "mention": found,
                "occurrences": desk.free_occurrences(place),
                **catalogue.json(),
            }
        case "why":
            candidates = desk.mentions[place].candidates if place in desk.mentions else ()
            return {"attention": {each.entry.key: each.attention for each in candidates}}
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
            desk.rank()
            file = io.BytesIO()
            write_table(gene_list.HEADERS, gene_list.gene_list(desk), "csv", file)
            return {"csv": file.getvalue().decode("utf-8")}
    return {}


def _orthologs(desk: "Desk", key: str) -> Json:
    """The article's organisms first, then the usual model organisms."""
    kb = desk.pipeline.kb
    likely = (tax_id for tax_id, share in desk.organisms if share >= 0.05)
    order = [*desk.told, *likely, *MODEL_ORGANISMS]
    found = kb.orthologs(entry) if (entry := entry_of(kb, key)) else []
    found.sort(key=lambda each: order.index(each.tax_id) if each.tax_id in order else len(order))
    return {"found": [entry_json(each, kb) for each in found]}


def _search(desk: "Desk", question: Question) -> Json:
    kb = desk.pipeline.kb
    prefer = desk.told or [tax_id for tax_id, _ in desk.organisms[:1]]
    only = [question.organism] if question.organism else []
    found = [entry_json(e, kb) for e in search(kb, question.text, organisms=only, prefer=prefer)]
    notice = ""
    if identifier := parse_identifier(question.text):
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
