"""What to review next, and why."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from rapidfuzz import fuzz
from sqlalchemy import Connection

from bioid_app.access.users import User
from bioid_app.review import colleagues, name_queue
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count
from db.queries.decisions import overview
from db.queries.papers import queue
from db.queries.papers.queue import COUNTED, MAYBE_MISSED, Filters, Undecided, Waiting
from db.store import Store

__all__ = ["STRATEGIES", "Filters", "Item", "next_item", "resume"]

STRATEGIES = {
    "reading": "Whole articles",
    "names": "Names across the project",
    "random": "Random",
    "informative": "Uncertain, recurring and new",
    "uncertain": "Most uncertain",
}
RANDOM_SHARE = 0.1
"""Of the items of the two uncertainty orders, so that some decisions are an unbiased sample."""

_POOL, _FINALISTS = 150, 12
_RECENT = 40
_COMPARED = 400
# What is left of the doubt about a name once it has been decided in another article.
_KNOWN = 0.4


@dataclass(frozen=True, slots=True)
class Item:
    article_id: int
    caption_id: int = 0
    """Where the desk opens; 0 for where the curator stopped."""
    strategy: str = "reading"
    why: str = ""
    span: tuple[int, int] = (-1, -1)
    """The mention to open at, if it is a certain one."""
    name: str = ""
    """What is asked about, where that is a name and not a caption."""
    uses: tuple[name_queue.Line, ...] = ()
    """Of that name, in other articles."""


def resume(store: Store, user: User, project_id: int) -> Item | None:
    """Where the curator stopped, unless that article has gone to someone else."""
    with store.reading() as db:
        article_id = overview.last_article(db, project_id, user.id)
        return Item(article_id) if article_id and queue.has_room(db, article_id, user.id) else None


def next_item(
    store: Store,
    user: User,
    project_id: int,
    *,
    strategy: str = "reading",
    filters: Filters | None = None,
    passed: Sequence[Item] = (),
    chance: random.Random | None = None,
    hold: bool = False,
    desks: name_queue.Desks | None = None,
) -> Item | None:
    """Serves an article, a name or a caption, as the order has it. `passed` are left out.

    With `hold`, the article is kept from other curators, also from one who asks at the same moment.
    With `desks`, names are ranked again after each answer, and come with their uses.
    """
    if strategy not in STRATEGIES:
        raise InputError(f'There is no order "{strategy}". Choose from: {", ".join(STRATEGIES)}.')
    filters = filters or Filters()
    while item := (
        _next_name(store, desks, user, project_id, filters, passed)
        if strategy == "names"
        else _choose(store, user, project_id, strategy, filters, passed, chance)
    ):
        if not hold or colleagues.hold_if_free(store, user, item.article_id):
            break
    return item


def _choose(
    store: Store,
    user: User,
    project_id: int,
    strategy: str,
    filters: Filters,
    passed: Sequence[Item],
    chance: random.Random | None,
) -> Item | None:
    with store.reading() as db:
        waiting = partial(queue.waiting, db, project_id, user.id, filters=filters)
        if strategy == "reading":
            articles = [item.article_id for item in passed]
            return _first(waiting(order="reading", limit=1, passed_articles=articles), strategy)
        waiting = partial(waiting, passed_captions=[item.caption_id for item in passed])
        if strategy == "random" or (chance or random).random() < RANDOM_SHARE:
            # A draw among the captions that were filtered for doubt is no unbiased sample.
            fair = filters == Filters(article=filters.article, tax_id=filters.tax_id)
            why = ", for an unbiased sample" if fair and strategy != "random" else ""
            found = waiting(order="random", limit=1)
            item = _first(found, "random" if fair else "filtered random", f"Drawn at random{why}")
        elif strategy == "uncertain":
            found = waiting(order="uncertain", limit=1)
            item = _first(found, strategy, _doubt(found[0]) if found else "")
        else:
            item = _most_informative(db, project_id, user, waiting(order="uncertain", limit=_POOL))
        why = "Next in reading order, since the models have not scored the rest yet"
        return item or _first(waiting(order="reading", limit=1), "reading", why)


def _next_name(
    store: Store,
    desks: name_queue.Desks | None,
    user: User,
    project_id: int,
    filters: Filters,
    passed: Sequence[Item],
) -> Item | None:
    """When no name is in doubt any more, the articles are left to read."""
    filters = Filters(article=filters.article, tax_id=filters.tax_id)
    if desks and passed:
        name_queue.estimate_again(desks, passed[-1].article_id)
    left = [(item.article_id, item.name) for item in passed]
    if asked := name_queue.next_name(store, desks, project_id, user.id, filters, left):
        uses = (
            name_queue.lines(store, desks.pipeline.kb, project_id, user.id, asked) if desks else ()
        )
        caption_id, start, end = asked.place
        why = name_queue.why(asked)
        return Item(asked.article_id, caption_id, "names", why, (start, end), asked.name, (*uses,))
    read = [item for item in passed if not item.name]
    item = _choose(store, user, project_id, "reading", filters, read, None)
    return item and replace(item, why="Next in reading order, since no doubtful name waits")


def _first(found: Sequence[Waiting], strategy: str, why: str = "") -> Item | None:
    return Item(found[0].article_id, found[0].caption_id, strategy, why) if found else None


def _doubt(item: Waiting) -> str:
    doubt = f"The least sure mention has {item.confidence:.0%} confidence"
    if (item.missed or 0) < MAYBE_MISSED:
        return doubt
    missed = f"mention may have been missed ({item.missed:.0%})"
    return f"A {missed}" if item.confidence == 1 else f"{doubt}, and a {missed}"


def _name_doubt(each: Undecided) -> float:
    """As in `suggesting.priority`: doubt about the span, and half the doubt about its link."""
    if not each.suggested:
        return 2 * min(each.confidence, 0.5)
    first, second, *_ = sorted([0.0, *each.scores], reverse=True)
    link = 0.5 * (1 - first + second) if first else 0.0
    return 2 * min(each.confidence, 1 - each.confidence) + link


def _most_informative(
    db: Connection, project_id: int, user: User, pool: list[Waiting]
) -> Item | None:
    """The doubt that decisions have not yet removed, for each decision that it will cost.

    It counts more for a name that recurs, and less in a text like one that was just completed.
    """
    if not pool:
        return None
    doubts: dict[int, dict[str, float]] = defaultdict(dict)
    to_decide: dict[int, set[str]] = defaultdict(set)
    for each in queue.undecided(db, user.id, [item.caption_id for item in pool]):
        own = doubts[each.caption_id]
        own[each.name] = max(own.get(each.name, 0.0), _name_doubt(each))
        if each.suggested:
            to_decide[each.caption_id].add(each.name)

    def for_its_cost(item: Waiting) -> float:
        at = item.caption_id
        return sum(doubts[at].values()) / (2 + len(to_decide[at]))

    # Only the best few are worth the queries and comparisons that follow.
    finalists = sorted(pool, key=for_its_cost, reverse=True)[:_FINALISTS]
    ids = [item.caption_id for item in finalists]
    doubted = {name for at in ids for name, doubt in doubts[at].items() if doubt > 0.1}
    known = queue.decided_names(db, project_id, user.id, doubted)
    recurring = queue.recurrence(db, project_id, doubted - known)
    for own in (doubts[at] for at in ids):
        for name in own.keys() & doubted:
            times, articles = recurring.get(name, (0, 0))
            own[name] *= _KNOWN if name in known else 1 + math.log(max(1, times * articles)) / 4
    texts = queue.texts(db, ids)
    recent = queue.texts(db, queue.recently_completed(db, user.id, _RECENT)).values()

    def worth(item: Waiting) -> float:
        text = texts[item.caption_id][:_COMPARED]
        likeness = max((fuzz.ratio(text, other[:_COMPARED]) / 100 for other in recent), default=0)
        return for_its_cost(item) * min(1.0, 2 * (1.02 - likeness))

    best = max(finalists, key=worth)
    own, why = doubts[best.caption_id], _doubt(best)
    if new := [name for name in own if recurring.get(name, (0, 0))[0] > 1]:
        times, articles = recurring[name := max(new, key=own.__getitem__)]
        more = " or more" if times == COUNTED else ""
        why += f"; {name} is undecided, and occurs {times} times{more}"
        why += f" in {count(articles, 'article')}"
    return Item(best.article_id, best.caption_id, "informative", why)
