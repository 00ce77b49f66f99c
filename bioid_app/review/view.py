"""What the desk's script is sent, as JSON. Offsets are code points."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from bioid_app.articles.picks import entry_of, pick_as_given
from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import Entry
from bioid_core.kb.links import cross_reference_url
from bioid_core.text.captions import Caption
from bioid_core.text.identifiers import GENE, UNIPROT, identifier_url
from bioid_core.text.mentions import Mention
from db.queue import MAYBE_MISSED
from db.records import Decision, Pick, Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk
    from bioid_core.pipeline import Pipeline

Json = dict[str, Any]


def place_key(place: Place) -> str:
    return "{}:{}:{}".format(*place)


def entry_json(entry: Entry, kb: KnowledgeBase) -> Json:
    identifiers = [GENE + entry.gene_id] if entry.gene_id else []
    identifiers += [UNIPROT + accession for accession in entry.accessions[:1]]
    links = [[each.partition(":")[2], identifier_url(each)] for each in identifiers]
    links += [[each, url] for each in entry.cross_references if (url := cross_reference_url(each))]
    return {
        "key": entry.key,
        "symbol": entry.symbol,
        "name": entry.name or next(iter(entry.designations), ""),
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


class Catalogue:
    """Entries and reasons recur all over an article, so each is sent once."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.entries: dict[str, Json] = {}
        self.reasons: dict[tuple[str, ...], int] = {}

    def mention(self, mention: Mention) -> Json:
        candidates = []
        for each in mention.candidates:
            if (key := each.entry.key) not in self.entries:
                self.entries[key] = entry_json(each.entry, self._kb)
            reasons = self.reasons.setdefault(each.reasons, len(self.reasons))
            candidates.append([key, round(each.score, 4), reasons])
        return {
            "start": mention.start,
            "end": mention.end,
            "text": mention.text,
            "kind": mention.kind,
            "confidence": round(mention.confidence, 3),
            "noId": round(mention.no_id_score, 4),
            "candidates": candidates,
        }

    def add_picks(self, picks: Iterable[Pick]) -> None:
        for key in {pick.key or pick.identifier for pick in picks} - self.entries.keys():
            entry = entry_of(self._kb, key)
            self.entries[key] = entry_json(entry, self._kb) if entry else unverified_json(key)

    def json(self) -> Json:
        return {"entries": self.entries, "reasons": list(self.reasons)}


def ranking_json(desk: "Desk", colleagues: Iterable[Decision]) -> Json:
    """What changes only when the article is ranked again."""
    kb, article = desk.pipeline.kb, desk.article
    catalogue, mentions = Catalogue(kb), []
    for place, mention in desk.mentions.items():
        more: Json = {"caption": place.caption_id, "group": desk.group(mention.text)}
        if not desk.is_suggested(place):
            more["own"] = True
        if given := [pick_as_given(kb, each) for each in desk.given.get(place, ())]:
            catalogue.add_picks(given)
            more["given"] = [_pick_json(pick) for pick in given]
        mentions.append(catalogue.mention(mention) | more)
    catalogue.add_picks(pick for d in desk.states.values() if d.place.is_span for pick in d.picks)
    captions, theirs = article.captions, defaultdict(list)
    for decision in colleagues:
        said = decision_json(decision) | {"curator": decision.curator}
        theirs[place_key(decision.place)].append(said)
    return catalogue.json() | {
        "article": {"id": article.id, "key": article.key, "title": article.title},
        "url": article_url(next(iter(captions.values()))),
        "captions": [
            {"id": at, "label": c.figure or c.id, "text": c.text, "url": figure_url(c)}
            for at, c in captions.items()
        ],
        "mentions": mentions,
        "colleagues": theirs,
        "doubtful": [
            [each.caption_id, each.start, each.end]
            for each in desk.doubtful
            if each.confidence >= MAYBE_MISSED
        ],
        "inferred": [[tax_id, round(share, 2)] for tax_id, share in desk.organisms[:5]],
        "organisms": [[o.tax_id, o.label, o.scientific_name] for o in kb.organisms],
        "model": desk.pipeline.version,
        "knowledgeBase": kb.version,
    }


def demo_json(pipeline: "Pipeline", text: str, organism: int | None) -> Json:
    catalogue = Catalogue(pipeline.kb)
    mentions = [
        catalogue.mention(mention) | {"attention": [c.attention for c in mention.candidates]}
        for mention in pipeline.annotate(text, organism=organism).mentions
    ]
    return catalogue.json() | {"text": text, "mentions": mentions}


def state_json(desk: "Desk") -> Json:
    """What changes with every decision."""
    states = {place_key(place): decision_json(each) for place, each in desk.states.items()}
    for place in desk.disagreeing():
        states[place_key(place)]["look"] = True
    direct = (d for d in desk.states.values() if d.how == "direct" and d.place.caption_id)
    last = max(direct, key=lambda decision: decision.id, default=None)
    return {
        "states": states,
        "told": desk.told,
        "latest": desk.stacks.latest,
        "undoable": len(desk.stacks.undo),
        "redoable": len(desk.stacks.redo),
        "stoppedAt": last.place if last else None,
        "stale": not desk.is_ranked,
    }


def decision_json(decision: Decision) -> Json:
    values = {
        "outcome": decision.outcome,
        "text": decision.text,
        "kind": decision.kind,
        "how": decision.how,
        "picks": [_pick_json(pick) for pick in decision.picks],
        "reason": decision.reason,
        "note": decision.note,
        "added": decision.added,
    }
    return {name: value for name, value in values.items() if value}


def article_url(caption: Caption) -> str | None:
    if caption.article.startswith("PMC") and caption.article[3:].isdigit():
        return f"https://pmc.ncbi.nlm.nih.gov/articles/{caption.article}/"
    doi = caption.doi or caption.article
    return f"https://doi.org/{quote(doi)}" if doi.startswith("10.") and "/" in doi else None


def figure_url(caption: Caption) -> str | None:
    """Publishers' figure addresses follow no rule, so the link scrolls to the caption's words."""
    url = article_url(caption)
    words = " ".join(caption.text.split()[1:6])
    return url and f"{url}#:~:text={quote(words, safe='').replace('-', '%2D')}"


def _pick_json(pick: Pick) -> Json:
    return {
        "key": pick.key or pick.identifier,
        "id": pick.identifier,
        "symbol": pick.symbol,
        "taxId": pick.tax_id,
    }
