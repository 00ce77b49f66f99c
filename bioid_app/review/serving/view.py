"""What the desk's script is sent, as JSON; its types.d.ts has the shapes."""

import io
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from bioid_app.review import audits, colleagues
from bioid_app.review.serving.desks import AtArticle, Caller, open_desk
from bioid_app.review.serving.thin_organisms import fetching, gaps
from bioid_app.review.spreading import SPREADING
from bioid_app.review.tags import as_tag
from bioid_app.suggesting.answers import StoredAnswer, stored_answer
from bioid_app.suggesting.doubts.asking import leaning
from bioid_app.suggesting.linked_ids import entry_of
from bioid_core.formats.caption_fields import published_as
from bioid_core.formats.writers.gene_table import write_gene_table
from bioid_core.kb.entry import Entry
from bioid_core.kb.links import cross_reference_url
from bioid_core.kb.live import live_search_enabled
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import HUMAN, MODEL_ORGANISMS
from bioid_core.text.captions import ROLES, Caption
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE, UNIPROT, identifier_url
from bioid_core.text.mentions import Mention
from bioid_core.text.panels import find_panels
from db.queries.papers import articles
from db.queries.papers.queue import MAYBE_MISSED
from db.records import Decision, LinkedId, Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

Json = dict[str, Any]

_ENTITIES = {"cell": "Cell", "organism": "Organism"}


class Look(AtArticle):
    hold: bool = True
    ranking: str = ""


def view(caller: Caller, look: Look) -> Json:
    from bioid_app.review.doubts import doubts_json

    store, user = caller.store, caller.user
    with store.reading() as db:
        if articles.project_of(db, look.article) is None:
            return {"gone": True}
    presence = colleagues.presence(store, user, look.article, hold=look.hold and not look.ruling)
    with open_desk(caller, look, anew=not look.ranking) as desk:
        desk.rank()
        with store.reading() as db:
            theirs = colleagues.colleagues_decisions(db, desk.article, user, desk.layer)
        images = {at: f"/figures/{name}" for at, name in desk.article.images.items()}
        images |= {at: f"/desk/image?scope={caller.scope}&caption={at}&" for at in caller.images}
        is_known = look.ranking == desk.ranking_id
        return {
            "presence": "" if look.ruling else presence.notice,
            "blind": presence.blind,
            "live": live_search_enabled(),
            "fetching": fetching(user),
            "rankingId": desk.ranking_id,
            "ranking": None if is_known else ranking_json(desk, theirs, images),
            **state_json(desk),
            "doubts": doubts_json(desk),
        }


def gene_table(caller: Caller, at: AtArticle) -> bytes:
    from bioid_app.review.gene_list import shown_article

    file = io.BytesIO()
    with open_desk(caller, at) as desk:
        write_gene_table([shown_article(desk)], "xlsx", file, desk.pipeline.kb)
    return file.getvalue()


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


class Catalogue:
    """Entries and reasons recur all over an article, so each is sent once."""

    def __init__(self, desk: "Desk") -> None:
        self._desk, self._kb = desk, desk.pipeline.kb
        self.entries: dict[str, Json] = {}
        self.reasons: dict[tuple[str, ...], int] = {}
        self._families: dict[tuple[str, int], Json | None] = {}

    def mention(self, place: Place, mention: Mention) -> Json:
        desk, given = self._desk, self._desk.given.get(place, ())
        proposed = stored_answer(self._kb, mention, given)
        tag = None if given else as_tag(mention, proposed)
        candidates = [
            [self._add(each.entry), round(each.score, 4), self._reasons(each.reasons), each.cue]
            for each in mention.candidates
        ]
        optional = {
            "role": mention.role,
            "family": self._family(place, mention),
            "noIdReason": (tag or proposed).reason,
            "asTag": tag and self._answer(tag),
            "given": bool(given),
            "own": not desk.is_suggested(place),
        }
        return {
            "caption": place.caption_id,
            "start": mention.start,
            "end": mention.end,
            "text": mention.text,
            "name": name_of(mention.text),
            "group": desk.group(place),
            "leaning": leaning(mention),
            "kind": mention.kind,
            "confidence": round(mention.confidence, 3),
            "noId": round(mention.no_id_score, 4),
            "candidates": candidates,
            "proposal": self._answer(tag or proposed)
            | {"score": None if given else _score(mention, proposed)},
            **{name: value for name, value in optional.items() if value},
        }

    def add_picks(self, picks: Iterable[LinkedId]) -> None:
        for key in {pick.key or pick.identifier for pick in picks} - self.entries.keys():
            entry = entry_of(self._kb, key)
            self.entries[key] = entry_json(entry, self._kb) if entry else unverified_json(key)

    def json(self) -> Json:
        return {"entries": self.entries, "reasons": list(self.reasons)}

    def _add(self, entry: Entry) -> str:
        if entry.key not in self.entries:
            self.entries[entry.key] = entry_json(entry, self._kb)
        return entry.key

    def _reasons(self, reasons: tuple[str, ...]) -> int:
        return self.reasons.setdefault(reasons, len(self.reasons))

    def _answer(self, proposed: StoredAnswer) -> Json:
        self.add_picks(proposed.picks)
        return {
            "outcome": proposed.outcome,
            "picks": [_pick_json(pick) for pick in proposed.picks],
            "family": proposed.family,
            "reason": proposed.reason,
        }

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


def ranking_json(desk: "Desk", others: Iterable[Decision], images: Mapping[int, str]) -> Json:
    """What changes only when the article is ranked again. `images` are addresses, by caption."""
    kb, article, evidence = desk.pipeline.kb, desk.article, desk.evidence
    catalogue, ids = Catalogue(desk), list(article.captions)
    mentions = [catalogue.mention(place, mention) for place, mention in desk.mentions.items()]
    catalogue.add_picks(pick for d in desk.states.values() if d.place.is_span for pick in d.picks)
    theirs = defaultdict(list)
    for decision in others:
        said = decision_json(decision) | {"curator": decision.curator}
        theirs[place_key(decision.place)].append(said)
    first, inferred = article.captions[ids[0]], desk.organisms[:5]
    organisms = (
        *evidence.organisms,
        *(tax_id for each in evidence.local_organisms for tax_id in each.organisms),
        *(tax_id for tax_id, share in inferred if share >= 0.01),
        *desk.named_organisms,
        *desk.stated,
        *MODEL_ORGANISMS,
    )
    return catalogue.json() | {
        "article": {
            "id": article.id,
            "key": article.key,
            "title": article.title,
            "url": article_url(first),
            "paragraphs": bool(first.paper.abstract) + len(first.paper.passages),
        },
        "captions": [_caption_json(desk, at) | {"image": images.get(at)} for at in ids],
        "mentions": mentions,
        "colleagues": theirs,
        "doubtful": [each.place for each in desk.doubtful if each.confidence >= MAYBE_MISSED],
        "organisms": [organism_json(tax_id, kb) for tax_id in dict.fromkeys(organisms)],
        "inferred": [[tax_id, round(share, 2)] for tax_id, share in inferred],
        "stated": desk.stated,
        "gaps": [{"taxId": tax_id, "message": text} for tax_id, text in gaps(desk).items()],
        "rankedFor": [
            evidence.organisms,
            [(ids[position], *stretch) for position, *stretch in evidence.local_organisms],
        ],
        "spreading": SPREADING,
        "roles": ROLES,
        "model": desk.pipeline.version,
        "knowledgeBase": kb.version,
    }


def _caption_json(desk: "Desk", caption_id: int) -> Json:
    caption = desk.article.captions[caption_id]
    found = desk.article.found_entities.get(caption_id, ())
    entities = {
        (each.start, each.end): " ".join((_ENTITIES[each.type], *each.identifiers))
        for each in (*found, *caption.other_entities)
        if each.type in _ENTITIES
    }
    return {
        "id": caption_id,
        "label": caption.figure or caption.id,
        "text": caption.text,
        "url": figure_url(caption),
        "markup": caption.markup,
        "panels": find_panels(caption.text, caption.markup),
        "entities": [(*span, about) for span, about in entities.items()],
    }


def organism_json(tax_id: int, kb: KnowledgeBase) -> tuple[int, str, str]:
    organism = kb.organisms.described(tax_id)
    return tax_id, kb.organisms.label(tax_id), organism.scientific_name if organism else ""


def state_json(desk: "Desk") -> Json:
    """What changes with every decision."""
    states = {place_key(place): decision_json(each) for place, each in desk.states.items()}
    for place in desk.disagreeing():
        states[place_key(place)]["look"] = True
    direct = (
        d
        for d in desk.states.values()
        if d.how == "direct" and d.place.caption_id and d.outcome != "organisms"
    )
    last = max(direct, key=lambda decision: decision.id, default=None)
    found = audits.finding([(1, audits.outcomes(desk.states.values()))])
    return {
        "states": states,
        "latest": desk.stacks.latest,
        "undoable": len(desk.stacks.undo),
        "redoable": len(desk.stacks.redo),
        "stoppedAt": last.place if last else None,
        "audit": {
            "drawn": audits.drawn(desk.article.key, desk.states),
            "found": found and found._asdict(),
        },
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
        "family": decision.family,
        "role": decision.role,
        "roleConfirmed": decision.role_confirmed,
        "stretches": decision.stretches,
    }
    return {name: value for name, value in values.items() if value}


def article_url(caption: Caption) -> str | None:
    paper = published_as(caption)
    if paper.pmcid:
        return f"https://pmc.ncbi.nlm.nih.gov/articles/{quote(paper.pmcid)}/"
    return f"https://doi.org/{quote(paper.doi)}" if paper.doi else None


def figure_url(caption: Caption) -> str | None:
    """Publishers' figure addresses follow no rule, so the link scrolls to the caption's words."""
    url = article_url(caption)
    words = " ".join(caption.text.split()[1:6])
    return url and f"{url}#:~:text={quote(words, safe='').replace('-', '%2D')}"


def _pick_json(pick: LinkedId) -> Json:
    return {
        "key": pick.key or pick.identifier,
        "id": pick.identifier,
        "symbol": pick.symbol,
        "taxId": pick.tax_id,
    }


def _score(mention: Mention, proposed: StoredAnswer) -> float:
    keys = {pick.key for pick in proposed.picks}
    scores = [each.score for each in mention.candidates if each.entry.key in keys]
    return round(min(1.0, sum(scores)) if keys else mention.no_id_score, 4)
