"""One curator at the desk: takes the script's messages, and makes the replies."""

import uuid
from typing import TYPE_CHECKING, Any

from bioid_app.access.users import User
from bioid_app.review import queue
from bioid_app.review.colleagues import colleagues_decisions
from bioid_app.review.desk import Desk
from bioid_app.review.inbox import Inbox
from bioid_app.review.questions import Question, answer
from bioid_app.review.queue import Filters, Item
from bioid_app.review.view import Json, ranking_json, state_json
from bioid_core.kb.live import live_search_enabled
from bioid_core.support.errors import InputError
from db import articles, overview
from db.records import ADJUDICATION, Decision
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

_REMEMBERED_ITEMS = 200


class ReviewSession:
    def __init__(
        self, store: Store, user: User, project_id: int, *, adjudicating: bool = False
    ) -> None:
        if adjudicating:
            user.require_admin("adjudicate")
        self.store, self.user, self.project_id = store, user, project_id
        self.layer = ADJUDICATION if adjudicating else user.id
        self._inbox = Inbox(store, user)
        self.strategy, self.filters = "reading", Filters()
        self.item = queue.resume(store, user, project_id)
        self._passed: list[Item] = []
        self._desk: Desk | None = None
        self._visit = self._ranking = ""
        self._held = ""
        self._others: list[str] = []
        self._theirs: list[Decision] = []

    @property
    def article_id(self) -> int | None:
        return self.item.article_id if self.item else None

    def open(self, item: Item | None) -> None:
        self.item, self._desk = item, None

    def use_queue(self, strategy: str, filters: Filters) -> None:
        if (strategy, filters) != (self.strategy, self.filters):
            self.strategy, self.filters, self._passed = strategy, filters, []
            self.open(None)

    def open_article(
        self, article_id: int, caption_id: int = 0, span: tuple[int, int] = (-1, -1)
    ) -> None:
        """Unless it is open already, or belongs to another project."""
        with self.store.reading() as db:
            if articles.project_of(db, article_id) != self.project_id:
                return
        if caption_id or article_id != self.article_id:
            self.open(Item(article_id, caption_id, span=span))

    def has_articles(self) -> bool:
        with self.store.reading() as db:
            return overview.has_articles(db, self.project_id)

    def receive(self, pipeline: "Pipeline", sent: Any) -> None:
        """Store the message's events, and keep the reply for `view`."""
        if (message := self._inbox.receive(pipeline.kb, sent)) is None:
            return
        self._held, reply = message.ranking, self._inbox.reply
        question = message.question
        if question and question.kind in ("next", "back"):
            reply["answer"] = {"id": question.id, **self._move(question)}
        elif question and (desk := self._open_desk(pipeline)):
            try:
                reply["answer"] = {"id": question.id, **answer(desk, question)}
            except InputError as error:
                reply["answer"] = {"id": question.id, "error": str(error)}
        elif message.idle and (desk := self._open_desk(pipeline)) and desk.rank():
            self._ranking = uuid.uuid4().hex

    def view(self, pipeline: "Pipeline") -> Json:
        """Without an article, it still carries the replies that closed tabs' events wait for."""
        desk = self._open_desk(pipeline)
        common = self._inbox.view()
        if desk is None or self.item is None:
            return common
        return common | {
            "visit": self._visit,
            "item": {
                "caption": self.item.caption_id,
                "start": self.item.span[0],
                "end": self.item.span[1],
                "strategy": self.item.strategy,
            },
            "why": self.item.why,
            "others": self._others,
            "blind": desk.article.blind,
            "adjudicating": self.layer == ADJUDICATION,
            "live": live_search_enabled(),
            "rankingId": self._ranking,
            "ranking": None if self._held == self._ranking else ranking_json(desk, self._theirs),
            **state_json(desk),
        }

    def _open_desk(self, pipeline: "Pipeline") -> Desk | None:
        with self.store.reading() as db:
            if self.item and articles.project_of(db, self.item.article_id) is None:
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
            self._theirs = colleagues_decisions(db, self._desk.article, self.user, self.layer)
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
                return {"error": "This is the first item of this session."}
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
