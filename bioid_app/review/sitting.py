"""One curator at the desk: takes the script's messages, and makes the replies."""

import uuid
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from bioid_app.access import User
from bioid_app.review import queue
from bioid_app.review.desk import Desk
from bioid_app.review.events import EVENT, Event, Number, Short, Unreadable
from bioid_app.review.questions import Question, answer
from bioid_app.review.queue import Filters, Item
from bioid_app.review.recording import record
from bioid_app.review.view import Json, ranking_json, state_json
from bioid_core.errors import InputError
from bioid_core.kb.live import live_search_enabled
from db import articles, overview
from db.records import ADJUDICATION
from db.store import Store, StoreError

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

_REMEMBERED_ITEMS = 200


class _Numbered(BaseModel):
    number: Number


class Message(BaseModel):
    id: int
    scope: str
    """The store and curator that the script believes it works for."""
    outboxes: dict[Short, list[dict[str, Any]]] = {}
    """The unacknowledged events of this tab, and of tabs that were closed, by client."""
    question: Question | None = None
    ranking: str = ""
    """The ranking that the script has, which need not be sent again."""
    idle: bool = False
    """Nothing waits, so there is time to rank again."""


class Sitting:
    def __init__(
        self, store: Store, user: User, project_id: int, *, adjudicating: bool = False
    ) -> None:
        if adjudicating:
            user.require_admin("adjudicate")
        self.store, self.user, self.project_id = store, user, project_id
        self.layer = ADJUDICATION if adjudicating else user.id
        self.scope = f"{store.id}:{user.id}"
        self.strategy, self.filters = "reading", Filters()
        self.item = queue.resume(store, user, project_id)
        self._passed: list[Item] = []
        self._desk: Desk | None = None
        self._visit = self._ranking = ""
        self._held = ""
        self._others: list[str] = []
        self._reply: Json = {}
        self._refusals: dict[str, str] = {}

    def open(self, item: Item | None) -> None:
        self.item, self._desk = item, None

    def use_queue(self, strategy: str, filters: Filters) -> None:
        if (strategy, filters) != (self.strategy, self.filters):
            self.strategy, self.filters, self._passed = strategy, filters, []
            self.open(None)

    def has_articles(self) -> bool:
        with self.store.reading() as db:
            return overview.has_articles(db, self.project_id)

    def receive(self, pipeline: "Pipeline", sent: Any) -> None:
        """Store the message's events, and keep the reply for `view`."""
        message = Message.model_validate(sent)
        self._held, self._reply = message.ranking, {"to": message.id}
        if message.scope != self.scope:
            return
        try:
            for client, events in message.outboxes.items():
                receipt = record(self.store, pipeline.kb, self.user, client, [*map(_read, events)])
                self._reply.setdefault("saved", {})[client] = receipt.last_number
                self._reply["changed"] = receipt.changed[:1]
                self._refusals |= {f"{client}:{n}": why for n, why in receipt.refusals.items()}
        except StoreError as error:
            self._reply["error"] = str(error)
        question = message.question
        if question and question.kind in ("next", "back"):
            self._reply["answer"] = {"id": question.id, **self._move(question)}
        elif question and (desk := self._open_desk(pipeline)):
            try:
                self._reply["answer"] = {"id": question.id, **answer(desk, question)}
            except InputError as error:
                self._reply["answer"] = {"id": question.id, "error": str(error)}
        elif message.idle and (desk := self._open_desk(pipeline)) and desk.rank():
            self._ranking = uuid.uuid4().hex

    def view(self, pipeline: "Pipeline") -> Json:
        """Without an article, it still carries the replies that closed tabs' events wait for."""
        desk = self._open_desk(pipeline)
        common = {"scope": self.scope, "reply": self._reply, "refusals": self._refusals}
        if desk is None or self.item is None:
            return common
        return common | {
            "visit": self._visit,
            "item": {"caption": self.item.caption_id, "strategy": self.item.strategy},
            "why": self.item.why,
            "others": self._others,
            "blind": desk.article.blind,
            "adjudicating": self.layer == ADJUDICATION,
            "live": live_search_enabled(),
            "rankingId": self._ranking,
            "ranking": None if self._held == self._ranking else ranking_json(desk),
            **state_json(desk),
        }

    def _open_desk(self, pipeline: "Pipeline") -> Desk | None:
        with self.store.reading() as db:
            if self.item and not articles.article_exists(db, self.item.article_id):
                self.open(None)
        self.item = self.item or self._next()
        if self.item is None:
            return None
        if self._desk and self._desk.pipeline is pipeline:
            self._desk.reload()
            return self._desk
        if self._desk is None:
            self._visit = uuid.uuid4().hex
        self._desk = Desk(self.store, pipeline, self.item.article_id, self.layer)
        self._ranking = uuid.uuid4().hex
        with self.store.reading() as db:
            self._others = overview.other_curators(db, self.item.article_id, self.user.id)
        return self._desk

    def _next(self) -> Item | None:
        return queue.next_item(
            self.store,
            self.user,
            self.project_id,
            strategy=self.strategy,
            filters=self.filters,
            passed=self._passed,
        )

    def _move(self, question: Question) -> Json:
        # A question that was sent twice must not move twice.
        if question.text != self._visit:
            return {}
        if question.kind == "back":
            if not self._passed:
                return {"error": "This is the first item of this sitting."}
            self.open(self._passed.pop())
            return {}
        here = [self.item] if self.item else []
        for passed in (self._passed[-_REMEMBERED_ITEMS:] + here, here):
            self._passed, before = passed, self._passed
            if item := self._next():
                self.open(item)
                return {}
            self._passed = before
        return {"error": "Nothing else waits in the queue. Add captions, or export your decisions."}


def _read(sent: dict[str, Any]) -> Event | Unreadable:
    """An event that cannot be read is refused in its turn, so that it blocks no later one."""
    try:
        return EVENT.validate_python(sent)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        return Unreadable(_Numbered.model_validate(sent).number, cause)
