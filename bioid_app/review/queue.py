"""What to review next, and why."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bioid_app.access.users import User
from bioid_app.review import colleagues, name_queue
from bioid_core.support.errors import InputError
from db.queries.decisions import overview
from db.queries.papers import queue
from db.queries.papers.queue import MAYBE_MISSED, Filters, Waiting
from db.store import Store

__all__ = ["STRATEGIES", "Filters", "Item", "next_item", "resume"]

STRATEGIES = {
    "reading": "Whole articles",
    "names": "Names across the project",
    "random": "Random",
    "uncertain": "Most uncertain",
}
RANDOM_SHARE = 0.1
"""Of the items of the uncertain order, so that some decisions are an unbiased sample."""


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
    """Serves an article, a name or a caption, from the curator's own articles first.

    `passed` are left out. With `hold`, the article is kept from other curators, also from one who
    asks at the same moment. With `desks`, names are ranked again after each answer, and come with
    their uses.
    """
    if strategy not in STRATEGIES:
        raise InputError(f'There is no order "{strategy}". Choose from: {", ".join(STRATEGIES)}.')
    filters = filters or Filters()
    if strategy == "names":
        filters = Filters(article=filters.article, tax_id=filters.tax_id)
        if desks and passed:
            name_queue.estimate_again(desks, passed[-1].article_id)
    # The other orders go from article to article, and would be caught in the first that was begun.
    own = replace(filters, own="assigned or begun" if strategy == "reading" else "assigned")
    with store.reading() as db:
        has_own = queue.has_open_articles(db, project_id, user.id, own)
    for among in (own, filters) if has_own else (filters,):
        while item := (
            _next_name(store, desks, user, project_id, among, passed)
            if strategy == "names"
            else _choose(store, user, project_id, strategy, among, passed, chance)
        ):
            if not hold or colleagues.hold_if_free(store, user, item.article_id):
                return item
    return None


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
        first = partial(queue.first_waiting, db, project_id, user.id, filters=filters)
        if strategy == "reading":
            articles = [item.article_id for item in passed]
            return _item(first(order="reading", passed_articles=articles), strategy)
        first = partial(first, passed_captions=[item.caption_id for item in passed])
        if strategy == "random" or (chance or random).random() < RANDOM_SHARE:
            # A draw among the captions that were filtered for doubt is no unbiased sample.
            fair = filters == Filters(
                article=filters.article, tax_id=filters.tax_id, own=filters.own
            )
            why = ", for an unbiased sample" if fair and strategy != "random" else ""
            logged = "random" if fair else "filtered random"
            item = _item(first(order="random"), logged, f"Drawn at random{why}")
        else:
            found = first(order="uncertain")
            item = _item(found, strategy, _doubt(found) if found else "")
        why = "Next in reading order, since the models have not scored the rest yet"
        return item or _item(first(order="reading"), "reading", why)


def _next_name(
    store: Store,
    desks: name_queue.Desks | None,
    user: User,
    project_id: int,
    filters: Filters,
    passed: Sequence[Item],
) -> Item | None:
    """When no name is in doubt any more, the articles are left to read."""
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


def _item(found: Waiting | None, strategy: str, why: str = "") -> Item | None:
    return Item(found.article_id, found.caption_id, strategy, why) if found else None


def _doubt(item: Waiting) -> str:
    doubt = f"The least sure mention has {item.confidence:.0%} confidence"
    if (item.missed or 0) < MAYBE_MISSED:
        return doubt
    missed = f"mention may have been missed ({item.missed:.0%})"
    return f"A {missed}" if item.confidence == 1 else f"{doubt}, and a {missed}"
