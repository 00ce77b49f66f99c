"""What to review next, and why."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from rapidfuzz import fuzz
from sqlalchemy import Connection

from bioid_app.access import User
from db import overview, queue
from db.queue import MAYBE_MISSED, Filters, Waiting
from db.store import Store

__all__ = ["STRATEGIES", "Filters", "Item", "next_item", "resume"]

STRATEGIES = {
    "reading": "Reading order",
    "informative": "Uncertain, recurring and new",
    "uncertain": "Most uncertain",
    "random": "Random",
}
RANDOM_SHARE = 0.1
"""Of the items of the two uncertainty orders, so that some decisions are an unbiased sample."""

_POOL = 60
_RECENT = 40


@dataclass(frozen=True, slots=True)
class Item:
    article_id: int
    caption_id: int = 0
    """Where the desk opens; 0 for where the curator stopped."""
    strategy: str = "reading"
    why: str = ""


def resume(store: Store, user: User, project_id: int) -> Item | None:
    with store.reading() as db:
        article_id = overview.last_article(db, project_id, user.id)
    return None if article_id is None else Item(article_id)


def next_item(
    store: Store,
    user: User,
    project_id: int,
    *,
    strategy: str = "reading",
    filters: Filters | None = None,
    passed: Sequence[Item] = (),
    chance: random.Random | None = None,
) -> Item | None:
    """Reading order serves whole articles; the others serve captions. `passed` are left out."""
    with store.reading() as db:
        waiting = partial(queue.waiting, db, project_id, user.id, filters=filters or Filters())
        if strategy == "reading":
            found = waiting(
                order="reading", limit=1, passed_articles=[i.article_id for i in passed]
            )
            return Item(found[0].article_id, found[0].caption_id) if found else None
        waiting = partial(waiting, passed_captions=[item.caption_id for item in passed])
        if strategy == "random" or (chance or random).random() < RANDOM_SHARE:
            found = waiting(order="random", limit=1)
            why = "Drawn at random" + ("" if strategy == "random" else ", for an unbiased sample")
            return Item(found[0].article_id, found[0].caption_id, "random", why) if found else None
        found = waiting(order="uncertain", limit=1 if strategy == "uncertain" else _POOL)
        if not found:
            return None
        best, more = found[0], ""
        if strategy == "informative":
            best, more = _most_informative(db, project_id, user, found)
    return Item(best.article_id, best.caption_id, strategy, _doubt(best) + more)


def _doubt(item: Waiting) -> str:
    doubt = f"The least sure mention has {item.confidence:.0%} confidence"
    if (item.missed or 0) < MAYBE_MISSED:
        return doubt
    missed = f"mention may have been missed ({item.missed:.0%})"
    return f"A {missed}" if item.confidence == 1 else f"{doubt}, and a {missed}"


def _most_informative(
    db: Connection, project_id: int, user: User, pool: list[Waiting]
) -> tuple[Waiting, str]:
    """Doubt counts more for an undecided name that recurs, and less in a text like a recent one."""
    ids = [each.caption_id for each in pool]
    names = queue.suggested_names(db, ids)
    doubted = {name for found in names.values() for name, sure in found.items() if sure < 0.9}
    new = doubted - queue.decided_names(db, project_id, user.id, doubted)
    counts = {name: queue.recurrence(db, name) for name in new}
    texts = queue.texts(db, ids)
    recent = queue.texts(db, queue.recently_completed(db, user.id, _RECENT)).values()

    def commonest(item: Waiting) -> tuple[int, str]:
        return max(
            ((counts.get(name, 0), name) for name in names[item.caption_id]), default=(0, "")
        )

    def worth(item: Waiting) -> float:
        text = texts[item.caption_id][:400]
        likeness = max((fuzz.ratio(text, other[:400]) / 100 for other in recent), default=0.0)
        novelty = min(1.0, 2 * (1.02 - likeness))
        return (item.uncertainty or 0) * (0.5 + math.log1p(commonest(item)[0])) * novelty

    best = max(pool, key=worth)
    times, name = commonest(best)
    return best, f"; {name} is new, and occurs {times} times or more" if times > 1 else ""
