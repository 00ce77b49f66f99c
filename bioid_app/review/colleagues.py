"""What other curators said in an article, where the one at the desk may see it."""

from sqlalchemy import Connection

from bioid_app.access.users import User
from bioid_app.articles.resolving import is_complete
from db import assignments, log
from db.articles import Article
from db.records import ADJUDICATION, Decision


def colleagues_decisions(
    db: Connection, article: Article, user: User, layer: int
) -> list[Decision]:
    """In a blind article only an adjudicator sees them, after reading the caption if assigned."""
    if article.blind and layer != ADJUDICATION:
        return []
    layers = log.read_layers(db, article.id)
    reads_blind = article.blind and user.id in assignments.holders(db, article.id)
    own = layers.get(user.id, {})
    return [
        decision
        for other, states in sorted(layers.items())
        if other != layer
        for place, decision in states.items()
        if place.is_span and decision.outcome not in ("replaced", "open")
        if not reads_blind or is_complete(place.caption_id, own)
    ]
