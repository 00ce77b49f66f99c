"""A stored article, as one curator's program sees it."""

from collections import defaultdict
from dataclasses import asdict

from bioid_app.access.users import User
from bioid_app.api import messages
from bioid_app.articles.resolving import is_complete
from bioid_core.formats.caption_fields import published_as
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.papers.suggestions import read_suggestions
from db.store import Store


def stored_article(store: Store, user: User, article_id: int) -> messages.Article | None:
    with store.reading() as db:
        if (article := articles.read_article(db, article_id, body=False)) is None:
            return None
        states = log.read_states(db, article_id, user.id)
        latest = log.stacks(db, article_id, user.id).latest
        stored = read_suggestions(db, article_id)
    suggestions, decisions = defaultdict(list), defaultdict(list)
    for each in stored:
        if each.origin != "doubtful":
            suggestions[each.caption_id].append(messages.Suggestion(**asdict(each)))
    for place, decision in sorted(states.items()):
        if place.is_span and decision.outcome != "replaced":
            decisions[place.caption_id].append(
                messages.Decision(
                    start=place.start,
                    end=place.end,
                    text=decision.text,
                    kind=decision.kind,
                    identifiers=list(decision.identifiers),
                    outcome=decision.outcome,
                    how=decision.how,
                    role=decision.role,
                    role_confirmed=decision.role_confirmed,
                    family=decision.family,
                )
            )
    paper = published_as(next(iter(article.captions.values())))
    return messages.Article(
        id=article.id,
        key=article.key,
        pmcid=paper.pmcid,
        pmid=paper.pmid,
        doi=paper.doi,
        has_suggestions=bool(article.suggested_with),
        latest_action=latest,
        captions=[
            messages.StoredCaption(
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
    )
