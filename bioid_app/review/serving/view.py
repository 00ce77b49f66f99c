"""The open article as the desk's script is sent it; its types.d.ts has the shapes."""

import io
from collections import defaultdict
from urllib.parse import quote
from weakref import WeakKeyDictionary

from bioid_app.review import audits, colleagues
from bioid_app.review.desk import Desk
from bioid_app.review.events import Number, Short
from bioid_app.review.gene_list import Gene, gene_list, offered_answer, offers, shown_article
from bioid_app.review.serving import thin_organisms
from bioid_app.review.serving.catalogue import (
    Catalogue,
    answer_json,
    decision_json,
    organism_json,
    passage_json,
    place_key,
)
from bioid_app.review.serving.desks import AtArticle, Caller, Json, open_desk
from bioid_core.formats.caption_fields import published_as
from bioid_core.formats.writers.gene_table import write_gene_table
from bioid_core.kb.live import live_search_enabled
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.text.captions import ROLES, USES, Caption
from bioid_core.text.panels import find_panels
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.papers.queue import MAYBE_MISSED
from db.records import Author, States

_ENTITIES = {"cell": "Cell", "organism": "Organism"}

_lists: WeakKeyDictionary[Desk, tuple[object, States, Json]] = WeakKeyDictionary()


class Look(AtArticle):
    client: Short
    hold: bool = True
    """Whether the curator is at work, so that the article is kept for them."""
    ranking: str = ""
    """The one that the script has, which need not be sent again."""
    latest: Number = 0
    """The article's latest action that the script knows of."""
    steps: bool = False
    """Whether it lacks what there is to undo and redo."""


def view(caller: Caller, look: Look) -> Json:
    store, user = caller.store, caller.user
    with store.reading() as db:
        if articles.project_of(db, look.article) is None:
            return {"gone": True}
    presence = colleagues.presence(store, user, look.article, hold=look.hold and not look.ruling)
    with open_desk(caller, look, anew=not look.ranking) as desk:
        desk.rank()
        found = audits.finding([(1, audits.outcomes(desk.states.values()))])
        states = {place_key(place): decision_json(each) for place, each in desk.states.items()}
        for place in desk.ruled:
            states[place_key(place)]["isRuled"] = True
        return {
            "presence": "" if look.ruling else presence.notice,
            "blind": presence.blind,
            "live": live_search_enabled(),
            "fetching": thin_organisms.fetching(user),
            "rankingId": desk.ranking_id,
            "ranking": None if look.ranking == desk.ranking_id else _ranking(caller, desk),
            "states": states,
            "latest": desk.stacks.latest,
            "steps": _steps(caller, desk, look),
            **_listed(desk, with_offers=bool(look.ranking)),
            "audit": {
                "drawn": list(map(place_key, audits.drawn(desk.article.key, desk.states))),
                "found": found and found._asdict(),
            },
        }


def gene_table(caller: Caller, at: AtArticle) -> bytes:
    file = io.BytesIO()
    with open_desk(caller, at) as desk:
        write_gene_table([shown_article(desk)], "xlsx", file, desk.pipeline.kb)
    return file.getvalue()


def _listed(desk: Desk, *, with_offers: bool) -> Json:
    """Reading the title and the lettering can wait until the article is on the screen."""
    made_for, states, listed = _lists.get(desk, (None, {}, {}))
    if made_for != (desk.ranking_id, with_offers) or desk.has_changed(states):
        genes = gene_list(desk)
        offered = offers(desk, genes) if with_offers else []
        places = (*desk.mentions, *(each.place for each in offered))
        passages = {place.caption_id for place in places if place.in_passage}
        listed = {
            "genes": [_gene_json(desk, gene) for gene in genes],
            "offers": [each._asdict() for each in offered],
            "passages": [passage_json(at, desk.passages[at]) for at in passages],
        }
        _lists[desk] = (desk.ranking_id, with_offers), desk.states, listed
    return listed


def _gene_json(desk: Desk, gene: Gene) -> Json:
    row = gene.row
    return {
        "key": gene.key,
        "section": gene.section,
        "places": list(map(place_key, gene.places)),
        "best": place_key(gene.best),
        "strays": {
            place_key(at): answer_json(offered_answer(desk, gene, at)) for at in gene.strays
        },
        "row": row
        and {
            "symbol": row.symbol,
            "taxId": row.tax_id,
            "use": row.use,
            "variants": row.variants,
            "confidence": row.confidence,
            "hasId": bool(row.identifiers),
            "isDoubtful": row.is_doubtful,
            "isUnlikely": row.is_unlikely_gene,
        },
    }


def _steps(caller: Caller, desk: Desk, look: Look) -> Json | None:
    """The script keeps count itself, for as long as no other tab acts."""
    who = Author(
        article_id=look.article, curator_id=caller.user.id, layer=desk.layer, client=look.client
    )
    with caller.store.reading() as db:
        if not (look.steps or log.changed_elsewhere(db, who, look.latest)):
            return None
        actions = log.actions(db, look.article, desk.layer)

    def step(action: log.Action) -> Json:
        changes = {place_key(after.place): (before, after) for before, after in action.changes}
        return {
            "kind": action.kind,
            "undo": {at: before and decision_json(before) for at, (before, _) in changes.items()},
            "redo": {at: decision_json(after) for at, (_, after) in changes.items()},
        }

    stacks = {"undo": desk.stacks.undo, "redo": desk.stacks.redo}
    return {name: [step(actions[at]) for at in stack] for name, stack in stacks.items()}


def _ranking(caller: Caller, desk: Desk) -> Json:
    """What changes only when the article is ranked again."""
    kb, article, evidence = desk.pipeline.kb, desk.article, desk.evidence
    catalogue, ids = Catalogue(desk), list(article.captions)
    mentions = [catalogue.mention(place, mention) for place, mention in desk.mentions.items()]
    catalogue.add_picks(pick for d in desk.states.values() if d.place.is_span for pick in d.picks)
    theirs = defaultdict(list)
    with caller.store.reading() as db:
        for each in colleagues.colleagues_decisions(db, article, caller.user, desk.layer):
            theirs[place_key(each.place)].append(decision_json(each) | {"curator": each.curator})
    images = {at: f"/figures/{name}" for at, name in article.images.items()}
    images |= {at: f"/desk/image?scope={caller.scope}&caption={at}" for at in caller.images}
    inferred = desk.organisms[:5]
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
            "key": article.key,
            "title": article.title,
            "url": _article_url(article.captions[ids[0]]),
            "passages": len(desk.passages),
        },
        "captions": [_caption_json(desk, at) | {"image": images.get(at)} for at in ids],
        "mentions": mentions,
        "colleagues": theirs,
        "doubtful": [each.place for each in desk.doubtful if each.confidence >= MAYBE_MISSED],
        "organisms": [organism_json(tax_id, kb) for tax_id in dict.fromkeys(organisms)],
        "inferred": [[tax_id, round(share, 2)] for tax_id, share in inferred],
        "stated": desk.stated,
        "gaps": list(thin_organisms.gaps(desk).items()),
        "rankedFor": [
            evidence.organisms,
            [(ids[position], *stretch) for position, *stretch in evidence.local_organisms],
        ],
        "roles": ROLES,
        "uses": USES,
        "model": desk.pipeline.version,
        "knowledgeBase": kb.version,
    }


def _caption_json(desk: Desk, caption_id: int) -> Json:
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
        "url": _figure_url(caption),
        "markup": caption.markup,
        "panels": find_panels(caption.text, caption.markup),
        "entities": [(*span, about) for span, about in entities.items()],
    }


def _article_url(caption: Caption) -> str | None:
    paper = published_as(caption)
    if paper.pmcid:
        return f"https://pmc.ncbi.nlm.nih.gov/articles/{quote(paper.pmcid)}/"
    return f"https://doi.org/{quote(paper.doi)}" if paper.doi else None


def _figure_url(caption: Caption) -> str | None:
    """Publishers' figure addresses follow no rule, so the link scrolls to the caption's words."""
    url = _article_url(caption)
    words = " ".join(caption.text.split(maxsplit=6)[1:6])
    return url and f"{url}#:~:text={quote(words, safe='').replace('-', '%2D')}"
