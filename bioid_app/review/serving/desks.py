"""Who is asking, and the ranked articles that are kept from one request to the next."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from bioid_app.access.users import AccessError, User
from bioid_app.articles.resources import current_pipeline
from bioid_app.review.desk import Desk
from bioid_app.review.events import Number
from db.queries.team import assignments
from db.records import ADJUDICATION
from db.store import Store

Json = dict[str, Any]


@dataclass(frozen=True)
class Caller:
    store: Store
    user: User
    images: Mapping[int, bytes] = field(default_factory=dict)
    """By caption, where they are in memory and not among the stored figures."""

    @property
    def scope(self) -> str:
        """A browser keeps unsent events apart by this."""
        return f"{self.store.id}:{self.user.id}"


class AtArticle(BaseModel):
    article: Number
    ruling: bool = False


@dataclass
class _Kept:
    desk: Desk | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@contextmanager
def open_desk(caller: Caller, at: AtArticle, *, anew: bool = False) -> Iterator[Desk]:
    """Up to date with the store, and one request's alone. Losing one costs only time.

    With `anew`, it takes in what was decided in other articles meanwhile.
    """
    if at.ruling:
        caller.user.require_admin("adjudicate")
        with caller.store.reading() as db:
            if assignments.is_blind_to(db, at.article, caller.user.id):
                raise AccessError("This article is blind. Read it yourself before you rule on it.")
    layer = ADJUDICATION if at.ruling else caller.user.id
    kept, pipeline = _kept(caller.store.id, at.article, layer), current_pipeline()
    with kept.lock:
        desk, kept.desk = kept.desk, None
        if anew or desk is None or desk.pipeline is not pipeline or desk.is_outdated():
            desk = Desk(caller.store, pipeline, at.article, layer)
        desk.reload()
        kept.desk = desk
        yield desk


@lru_cache(maxsize=24)
def _kept(store_id: str, article_id: int, layer: int) -> _Kept:
    return _Kept()
