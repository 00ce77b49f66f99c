"""Who else is in an article, and what they said where the one at the desk may see it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from bioid_app.access.users import User
from bioid_core.support.wording import count
from db.queries.decisions import log
from db.queries.papers import articles, queue
from db.queries.papers.articles import StoredArticle
from db.queries.team import assignments, holds
from db.records import ADJUDICATION, Decision
from db.store import Store, StoreError

_RENEWED_AFTER = timedelta(minutes=1)
# A hold is a courtesy, so the desk does not wait for one behind a large import.
_WAIT_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Presence:
    notice: str = ""
    """A warning that the curator's work may be done twice."""
    blind: bool = False


def presence(store: Store, user: User, article_id: int, *, hold: bool = True) -> Presence:
    """As it is now. `hold` takes or renews the curator's own hold, even beside another's."""
    with store.reading() as db:
        if articles.project_of(db, article_id) is None:
            return Presence()
        blind = assignments.heading(db, article_id)[1]
        claimed, held = assignments.holders(db, article_id), holds.held_by(db, article_id)
        is_due = holds.time_left(db, article_id, user.id) < holds.HELD_FOR - _RENEWED_AFTER
    if hold and is_due:
        with suppress(StoreError), store.writing(wait=_WAIT_SECONDS) as db:
            if articles.lock_article(db, article_id):
                holds.hold(db, article_id, user.id)
    owners = sorted(name for at, name in claimed.items() if at != user.id)
    visitors = sorted(name for at, name in held.items() if at != user.id and at not in claimed)
    seats, notice = assignments.seats(blind), ""
    if len(owners) >= seats and user.id in claimed:
        notice = f"This article is also with {_listed(owners)}. Where you differ, an admin rules."
    elif len(owners) >= seats:
        notice = (
            f"This article is with {_listed(owners)}. Anything you decide here is a second "
            "opinion. Press n for a free one."
        )
    elif len(owners) + len(visitors) >= seats:
        verb = "has" if len(visitors) == 1 else "have"
        notice = f"{_listed(visitors)} {verb} this article open too."
    return Presence(notice, blind)


def hold_if_free(store: Store, user: User, article_id: int) -> bool:
    """False if another curator was quicker."""
    with suppress(StoreError), store.writing(wait=_WAIT_SECONDS) as db:
        if not (articles.lock_article(db, article_id) and queue.has_room(db, article_id, user.id)):
            return False
        holds.hold(db, article_id, user.id)
    return True


def leave(store: Store, user: User, article_id: int) -> None:
    with suppress(StoreError), store.writing(wait=_WAIT_SECONDS) as db:
        holds.let_go(db, user.id, article_id)


def taken_note(store: Store, user: User, project_id: int) -> str:
    """Why a queue may be empty though the project is not done."""
    with store.reading() as db:
        taken = queue.count_taken(db, project_id, user.id)
    return f"Other curators have claimed or opened {count(taken, 'article')}." if taken else ""


def _listed(names: list[str]) -> str:
    return " and ".join(names)


def colleagues_decisions(
    db: Connection, article: StoredArticle, user: User, layer: int
) -> list[Decision]:
    """In a blind article only an adjudicator sees them."""
    if article.blind and (
        layer != ADJUDICATION or assignments.is_blind_to(db, article.id, user.id)
    ):
        return []
    layers = log.read_layers(db, article.id)
    return [
        decision
        for other, states in sorted(layers.items())
        if other != layer
        for place, decision in states.items()
        if place.is_span and decision.outcome not in ("replaced", "open")
    ]
