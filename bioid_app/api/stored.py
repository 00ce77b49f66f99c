"""A stored article, as one curator's program sees it."""

from collections import defaultdict
from dataclasses import asdict

from bioid_app.access.users import User
from bioid_app.api import messages
from bioid_app.articles.resolving import is_complete, with_rulings
from bioid_core.formats.caption_fields import named_paper
from bioid_core.genes.mentions import NO_VARIANT
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.text.captions import Caption
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.papers.suggestions import read_suggestions
from db.records import ADJUDICATION, Place
from db.store import Store


def stored_article(store: Store, user: User, article_id: int) -> messages.ArticleInReview | None:
    with store.reading() as db:
        if (article := articles.read_article(db, article_id, body=False)) is None:
            return None
        own, rulings = (log.read_states(db, article_id, at) for at in (user.id, ADJUDICATION))
        latest = log.stacks(db, article_id, user.id).latest
        stored = read_suggestions(db, article_id)

    states = with_rulings(own, rulings)
    added = {place.caption_id: each.passage for place, each in states.items() if each.passage}
    texts = article.captions | {
        at: Caption(id=each.where, article=article.key, text=each.text)
        for at, each in added.items()
    }

    def variant(place: Place, stated: str = "") -> str | None:
        found = stated or read_name(texts[place.caption_id], place.start, place.end).variant
        return None if found in ("", NO_VARIANT) else found

    suggestions, decisions = defaultdict(list), defaultdict(list)
    for each in stored:
        if each.origin != "doubtful":
            fields = asdict(each) | {"variant": variant(each.place)}
            suggestions[each.caption_id].append(messages.Suggestion(**fields))
    for place, decision in sorted(states.items()):
        if place.is_span and decision.outcome != "replaced":
            decisions[place.caption_id].append(
                messages.Decision(
                    start=place.start,
                    end=place.end,
                    text=decision.text,
                    kind=decision.kind,
                    identifiers=list(decision.identifiers),
                    variant=variant(place, decision.variant),
                    use=decision.use,
                    gene=decision.gene,
                    outcome=decision.outcome,
                    how="adjudicated" if decision is rulings.get(place) else decision.how,
                    role=decision.role,
                    role_confirmed=decision.role_confirmed,
                    family=decision.family,
                )
            )
    paper = article.paper.filled_from(named_paper(article.key))
    return messages.ArticleInReview(
        id=article.id,
        key=article.key,
        pmcid=paper.pmcid,
        pmid=paper.pmid,
        doi=paper.doi,
        has_suggestions=bool(article.suggested_with),
        latest_action=latest,
        captions=[
            messages.CaptionInReview(
                id=at,
                name=caption.id,
                text=caption.text,
                figure=caption.figure,
                markup=[messages.Markup(**each._asdict()) for each in caption.markup],
                complete=is_complete(at, states),
                suggestions=suggestions[at],
                decisions=decisions[at],
            )
            for at, caption in article.captions.items()
        ],
        passages=[
            messages.PassageInReview(
                id=at, where=each.where, text=each.text, decisions=decisions[at]
            )
            for at, each in added.items()
        ],
    )
