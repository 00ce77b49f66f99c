"""Which item of the queue a desk goes to."""

from dataclasses import asdict

from pydantic import BaseModel, Field

from bioid_app.articles.resources import current_pipeline
from bioid_app.review import colleagues, queue
from bioid_app.review.events import Number, Short
from bioid_app.review.name_queue import Desks
from bioid_app.review.queue import Filters, Item
from bioid_app.review.serving.desks import Caller, Json
from db.queries.decisions import overview
from db.queries.papers import articles
from db.store import Store


class Move(BaseModel):
    project: Number
    order: Short = "reading"
    filters: Filters = Filters()
    article: Number = 0
    """The one that is wanted. If the project lacks it, the queue chooses."""
    resume: bool = False
    """Whether to go back to where the curator last stopped, if that is still theirs."""
    passed: list[tuple[Number, Number, str]] = Field([], max_length=1000)
    """The article, caption and name of each item that led here, the present one last."""
    leaving: Number = 0


def has_articles(store: Store, project_id: int) -> bool:
    with store.reading() as db:
        return overview.has_articles(db, project_id)


def move(caller: Caller, wish: Move) -> Json:
    """Without an item, it says why the queue may be empty though the project is not done."""
    store, user = caller.store, caller.user
    with store.reading() as db:
        is_there = articles.project_of(db, wish.article) == wish.project
    item = Item(wish.article) if is_there else None
    if wish.resume:
        item = item or queue.resume(store, user, wish.project)
    item = item or _next(caller, wish)
    if item is None:
        return {"taken": colleagues.taken_note(store, user, wish.project)}
    if wish.leaving not in (0, item.article_id):
        colleagues.leave(store, user, wish.leaving)
    return {"item": asdict(item)}


def _next(caller: Caller, wish: Move) -> Item | None:
    """At the end of the queue, what was passed over comes round again."""
    passed = [Item(article, caption, name=name) for article, caption, name in wish.passed]
    desks = Desks(caller.store, current_pipeline(), caller.user.id)
    for left_out in (passed, passed[-1:]) if len(passed) > 1 else (passed,):
        if item := queue.next_item(
            caller.store,
            caller.user,
            wish.project,
            strategy=wish.order,
            filters=wish.filters,
            passed=left_out,
            hold=True,
            desks=desks,
        ):
            return item
    return None
