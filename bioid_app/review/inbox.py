"""Takes the events of a browser's outbox, and says which of them are on disk."""

from typing import Any

from pydantic import BaseModel, ValidationError

from bioid_app.access.users import AccessError, User
from bioid_app.review.events import EVENT, Event, Number, Short, Unreadable
from bioid_app.review.questions import Question
from bioid_app.review.recording import record
from bioid_app.review.view import Json
from bioid_core.kb.lookup.base import KnowledgeBase
from db.store import Store, StoreError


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


class Inbox:
    def __init__(self, store: Store, user: User) -> None:
        self._store, self._user = store, user
        self.scope = f"{store.id}:{user.id}"
        self.reply: Json = {}
        # A reply can be overtaken by the next, so refusals are repeated in all of them.
        self._refusals: dict[str, str] = {}

    def receive(self, kb: KnowledgeBase, sent: Any) -> Message | None:
        """None for a message that was written for another curator or store."""
        message = Message.model_validate(sent)
        if message.scope != self.scope:
            return None
        self.reply = {"to": message.id}
        try:
            for client, events in message.outboxes.items():
                receipt = record(self._store, kb, self._user, client, [*map(_read, events)])
                self.reply.setdefault("saved", {})[client] = receipt.last_number
                self._refusals |= {f"{client}:{n}": why for n, why in receipt.refusals.items()}
        except (StoreError, AccessError) as error:
            self.reply["error"] = str(error)
        return message

    def view(self) -> Json:
        return {"scope": self.scope, "reply": self.reply, "refusals": self._refusals}


def _read(sent: dict[str, Any]) -> Event | Unreadable:
    """An event that cannot be read is refused in its turn, so that it blocks no later one."""
    try:
        return EVENT.validate_python(sent)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        return Unreadable(_Numbered.model_validate(sent).number, cause)
