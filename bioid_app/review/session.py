"""One curator at the desk: takes the script's messages, and makes the replies."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from bioid_app.access.users import User
from bioid_app.review import colleagues, queue, thin_organisms
from bioid_app.review.desk import Desk
from bioid_app.review.doubts import doubts_json
from bioid_app.review.inbox import Inbox
from bioid_app.review.name_queue import Desks
from bioid_app.review.questions import Question, answer
from bioid_app.review.queue import Filters, Item
from bioid_app.review.view import Json, ranking_json, state_json
from bioid_core.kb.live import live_search_enabled
from bioid_core.support.errors import BioidError
from db.queries.decisions import overview
from db.queries.papers import articles
from db.records import ADJUDICATION
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

_REMEMBERED_ITEMS = 200
# A tab that was left open lets go of its article.
_IDLE_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Visit:
    """One stay at one item of the queue."""

    item: Item
    ruling: bool = False
    passed: tuple[Item, ...] = ()
    """The items that led here."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class ReviewSession:
    def __init__(self, store: Store, user: User, project_id: int) -> None:
        self.store, self.user, self.project_id = store, user, project_id
        self._inbox = Inbox(store, user)
        self.strategy, self.filters = "reading", Filters()
        item = queue.resume(store, user, project_id)
        self._visit = Visit(item) if item else None
        self._before_move: Visit | None = None
        self._desk: Desk | None = None
        self._ranking_in_browser = self._news = ""
        self._doubted: tuple[object, Json] = None, {}
        self._is_saving = False
        self._active_at = time.monotonic()

    @property
    def article_id(self) -> int | None:
        return self._visit.item.article_id if self._visit else None

    @property
    def is_ruling(self) -> bool:
        return self._visit is not None and self._visit.ruling

    def use_queue(self, strategy: str, filters: Filters) -> None:
        if (strategy, filters) != (self.strategy, self.filters):
            self.strategy, self.filters = strategy, filters
            self._begin(None)

    def open_article(
        self,
        article_id: int,
        caption_id: int = 0,
        span: tuple[int, int] = (-1, -1),
        *,
        ruling: bool = False,
    ) -> None:
        """Unless it is open already, or belongs to another project. Ruling holds for it alone."""
        with self.store.reading() as db:
            if articles.project_of(db, article_id) != self.project_id:
                article_id, caption_id, ruling = self.article_id or 0, 0, False
        if ruling:
            self.user.require_admin("adjudicate")
        if article_id and (caption_id or (article_id, ruling) != (self.article_id, self.is_ruling)):
            passed = self._visit.passed if self._visit else ()
            self._begin(Visit(Item(article_id, caption_id, span=span), ruling, passed))

    def close(self) -> None:
        """Lets go of the open article."""
        self._begin(None)

    def has_articles(self) -> bool:
        with self.store.reading() as db:
            return overview.has_articles(db, self.project_id)

    def receive(self, pipeline: "Pipeline", sent: Any) -> None:
        """Store the message's events, and keep the reply for `view`."""
        if (message := self._inbox.receive(pipeline.kb, sent)) is None:
            return
        self._ranking_in_browser, self._active_at = message.ranking, time.monotonic()
        if question := message.question:
            try:
                answered = self._answer(pipeline, question)
            except BioidError as error:
                answered = {"error": str(error)}
            self._inbox.reply["answer"] = {"id": question.id, **answered}
        if message.idle and (desk := self._open_desk(pipeline)):
            desk.rank()
        elif self._desk and self._desk.ranking_id == message.ranking:
            self._is_saving = any(message.outboxes.values())

    def view(self, pipeline: "Pipeline") -> Json:
        """Without an article, it still carries the replies that closed tabs' events wait for."""
        # The reply to a save leaves all that can wait to the next pause in the keys.
        is_saving, self._is_saving = self._is_saving, False
        if self._desk and not is_saving and self._desk.is_outdated():
            self._desk = None
        desk, visit = self._open_desk(pipeline), self._visit
        common = self._inbox.view() | {"news": self._news, "demo": False}
        if desk is None or visit is None:
            return common | {"news": f"{self._news} {self._taken()}".strip()}
        item, is_active = visit.item, time.monotonic() - self._active_at < _IDLE_SECONDS
        holds = is_active and not visit.ruling
        presence = colleagues.presence(self.store, self.user, item.article_id, hold=holds)
        if not is_saving:
            desk.rank()
        is_known = self._ranking_in_browser == desk.ranking_id
        is_stale = is_saving
        return common | {
            "visit": visit.id,
            "item": {
                "caption": item.caption_id,
                "start": item.span[0],
                "end": item.span[1],
                "strategy": item.strategy,
            },
            "why": item.why,
            "uses": item.uses,
            "presence": "" if visit.ruling else presence.notice,
            "blind": presence.blind,
            "adjudicating": visit.ruling,
            "live": live_search_enabled(),
            "fetching": thin_organisms.fetching(self.user),
            "rankingId": desk.ranking_id,
            "ranking": None if is_known else self._ranking(desk),
            **state_json(desk),
            "stale": is_stale,
            "doubts": None if is_stale else self._doubts(desk),
        }

    def _doubts(self, desk: Desk) -> Json:
        if self._doubted[0] != (moment := (desk.ranking_id, desk.stacks.latest)):
            self._doubted = moment, doubts_json(desk)
        return self._doubted[1]

    def _ranking(self, desk: Desk) -> Json:
        with self.store.reading() as db:
            theirs = colleagues.colleagues_decisions(db, desk.article, self.user, desk.layer)
        return ranking_json(desk, theirs, self._images(desk))

    def _images(self, desk: Desk) -> Mapping[int, str]:
        return {at: f"/figures/{name}" for at, name in desk.article.images.items()}

    def _answer(self, pipeline: "Pipeline", question: Question) -> Json:
        visit, before = self._visit, self._before_move
        match question.kind:
            case "next" | "back" | "stop ruling":
                # A question that was sent twice must not move twice.
                if visit and question.text == visit.id:
                    self._begin(self._moved(pipeline, visit, question.kind))
                    self._before_move = visit
            case "stay":
                if before and question.text == before.id and visit != before:
                    self._begin(before)
            case "fetch":
                thin_organisms.fetch(self.user, question.organism)
            case _:
                if (desk := self._open_desk(pipeline)) is None:
                    raise BioidError("No article is open.")
                return answer(desk, question)
        return {}

    def _moved(self, pipeline: "Pipeline", visit: Visit, kind: str) -> Visit | None:
        """Ruling ends with any move, also where nothing else waits."""
        own = replace(visit, ruling=False, id=uuid.uuid4().hex) if visit.ruling else None
        if kind == "back" and visit.passed:
            return Visit(visit.passed[-1], passed=visit.passed[:-1])
        if kind == "next":
            here = (visit.item,)
            for passed in (visit.passed[-_REMEMBERED_ITEMS:] + here, here):
                if found := self._next(pipeline, passed):
                    return found
        if own:
            return own
        if kind == "back":
            raise BioidError("This is the first item of this session.")
        advice = self._taken() or "Add captions, or export your decisions."
        raise BioidError(f"Nothing else waits in the queue. {advice}")

    def _taken(self) -> str:
        return colleagues.taken_note(self.store, self.user, self.project_id)

    def _begin(self, visit: Visit | None) -> None:
        stops_ruling = self.is_ruling and not (visit and visit.ruling)
        own = f"You have stopped ruling. What you decide now is stored as {self.user.name}'s own."
        self._news = own if stops_ruling else ""
        if self.article_id and self.article_id != (visit and visit.item.article_id):
            colleagues.leave(self.store, self.user, self.article_id)
        self._visit, self._desk, self._active_at = visit, None, time.monotonic()

    def _open_desk(self, pipeline: "Pipeline") -> Desk | None:
        with self.store.reading() as db:
            is_gone = self.article_id and articles.project_of(db, self.article_id) is None
        if is_gone:
            self._begin(None)
        self._visit = visit = self._visit or self._next(pipeline, ())
        if visit is None:
            return None
        if self._desk and self._desk.pipeline is pipeline:
            self._desk.reload()
        else:
            layer = ADJUDICATION if visit.ruling else self.user.id
            self._desk = Desk(self.store, pipeline, visit.item.article_id, layer)
        return self._desk

    def _next(self, pipeline: "Pipeline", passed: tuple[Item, ...]) -> Visit | None:
        item = queue.next_item(
            self.store,
            self.user,
            self.project_id,
            strategy=self.strategy,
            filters=self.filters,
            passed=passed,
            hold=True,
            desks=Desks(self.store, pipeline, self.user.id, self._desk),
        )
        return Visit(item, passed=passed) if item else None
