"""Mentions, entries and decisions as the desk's script gets them; its types.d.ts has the shapes."""

from collections.abc import Iterable

from bioid_app.review.desk import Desk
from bioid_app.review.serving.desks import Json
from bioid_app.suggesting.answers import StoredAnswer, stored_answer
from bioid_core.kb.entry import Entry
from bioid_core.kb.links import cross_reference_url
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.kb.organisms import HUMAN
from bioid_core.text.article import Passage
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE, UNIPROT, identifier_url
from bioid_core.text.mentions import Mention
from db.records import Decision, LinkedId, Place


def place_key(place: Place) -> str:
    return "{}:{}:{}".format(*place)


def name_of(text: str) -> str:
    """What all spellings of a name share."""
    return fold(text) or text


def entry_json(entry: Entry, kb: KnowledgeBase) -> Json:
    identifiers = [GENE + entry.gene_id] if entry.gene_id else []
    identifiers += [UNIPROT + accession for accession in entry.accessions[:1]]
    links = [[each.partition(":")[2], identifier_url(each)] for each in identifiers]
    links += [[each, url] for each in entry.cross_references if (url := cross_reference_url(each))]
    return {
        "key": entry.key,
        "symbol": entry.symbol,
        "name": entry.name or next(iter(entry.designations), ""),
        "summary": kb.summary(entry),
        "organism": kb.organisms.label(entry.tax_id),
        "taxId": entry.tax_id,
        "accessions": (entry.swissprot + entry.trembl)[:30],
        "reviewed": entry.swissprot[:30],
        "links": links[:3],
    }


def unverified_json(identifier: str) -> Json:
    return {
        "key": identifier,
        "symbol": identifier.partition(":")[2] or identifier,
        "name": "Not in the knowledge base",
        "organism": "unverified",
        "accessions": [],
        "links": [[identifier, url]] if (url := identifier_url(identifier)) else [],
    }


def organism_json(tax_id: int, kb: KnowledgeBase) -> tuple[int, str, str]:
    organism = kb.organisms.described(tax_id)
    return tax_id, kb.organisms.label(tax_id), organism.scientific_name if organism else ""


def passage_json(at: int, passage: Passage) -> Json:
    return {"id": at, "label": passage.where, "kind": passage.kind, "text": passage.text}


def answer_json(answer: StoredAnswer) -> Json:
    picks, family, reason = list(map(_pick_json, answer.picks)), answer.family, answer.reason
    return {"outcome": answer.outcome, "picks": picks, "family": family, "reason": reason}


def decision_json(decision: Decision) -> Json:
    same = "outcome text kind how reason note added family role stretches variant use gene".split()
    values = {name: getattr(decision, name) for name in same} | {
        "picks": list(map(_pick_json, decision.picks)),
        "roleConfirmed": decision.role_confirmed,
    }
    return {name: value for name, value in values.items() if value}


def _pick_json(pick: LinkedId) -> Json:
    key = pick.key or pick.identifier
    return {"key": key, "id": pick.identifier, "symbol": pick.symbol, "taxId": pick.tax_id}


class Catalogue:
    """Entries and reasons recur all over an article, so each is sent once."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._kb = desk, desk.pipeline.kb
        self._entries: dict[str, Json] = {}
        self._reasons: dict[tuple[str, ...], int] = {}
        self._families: dict[tuple[str, int], Json | None] = {}

    def mention(self, place: Place, mention: Mention) -> Json:
        given = self._desk.given.get(place, ())
        proposed = stored_answer(self._kb, mention, given)
        self.add_picks(proposed.picks)
        candidates = [
            [
                self._add(each.entry),
                round(each.score, 4),
                self._reasons.setdefault(each.reasons, len(self._reasons)),
                each.cue,
            ]
            for each in mention.candidates
        ]
        optional = {
            "role": mention.role,
            "variant": mention.variant,
            "family": self._family(place, mention),
            "noIdReason": proposed.reason,
            "own": not self._desk.is_suggested(place),
        }
        return {
            "caption": place.caption_id,
            "start": mention.start,
            "end": mention.end,
            "text": mention.text,
            "name": name_of(mention.text),
            "kind": mention.kind,
            "confidence": round(mention.confidence, 3),
            "noId": round(mention.no_id_score, 4),
            "candidates": candidates,
            "proposal": answer_json(proposed),
            "score": None if given else round(min(1.0, mention.score), 4),
            **{name: value for name, value in optional.items() if value},
        }

    def add_picks(self, picks: Iterable[LinkedId]) -> None:
        for key in {pick.key or pick.identifier for pick in picks}.difference(self._entries):
            entry = entry_of(self._kb, key)
            self._entries[key] = entry_json(entry, self._kb) if entry else unverified_json(key)

    def json(self) -> Json:
        return {"entries": self._entries, "reasons": list(self._reasons)}

    def _add(self, entry: Entry) -> str:
        if entry.key not in self._entries:
            self._entries[entry.key] = entry_json(entry, self._kb)
        return entry.key

    def _family(self, place: Place, mention: Mention) -> Json | None:
        """The proposed one; or else one of that name, which the curator may still choose."""
        if family := mention.family:
            members = [self._add(entry) for entry in family.members]
            return {"id": family.identifier, "name": family.name, "members": members}
        leading = (each.entry.tax_id for each in mention.candidates[:1])
        key = mention.text, next(leading, 0) or next(iter(self._desk.likely_at(place)), HUMAN)
        if key not in self._families:
            self._families[key] = None
            if named := self._kb.family_named(mention.text):
                members = [self._add(entry) for entry in self._kb.members(named, key[1])]
                self._families[key] = {
                    "id": named.identifier,
                    "name": named.name,
                    "members": members,
                }
        return self._families[key]
