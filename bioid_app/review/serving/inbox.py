"""Takes the events of a browser's outbox, and says which of them are on disk."""

from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ValidationError

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.review.events import EVENT, Event, Number, Short, Unreadable
from bioid_app.review.recording import record
from bioid_app.review.serving.desks import Caller, Json


class _Numbered(BaseModel):
    number: Number


class Unsent(BaseModel):
    client: Short
    """A tab, which may have been closed since."""
    events: list[dict[str, Any]]


def save(caller: Caller, unsent: Unsent) -> Json:
    sent = [_read(each) for each in unsent.events]
    receipt = record(caller.store, current_knowledge_base(), caller.user, unsent.client, sent)
    refusals = _refusals(caller.scope, unsent.client)
    refusals |= receipt.refusals
    return {"saved": receipt.last_number, "refusals": dict(refusals)}


@lru_cache(maxsize=256)
def _refusals(scope: str, client: str) -> dict[int, str]:
    """A reply can be lost, so a client's refusals are repeated in all of them."""
    return {}


def _read(sent: dict[str, Any]) -> Event | Unreadable:
    """An event that cannot be read is refused in its turn, so that it blocks no later one."""
    try:
        return EVENT.validate_python(sent)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        return Unreadable(_Numbered.model_validate(sent).number, cause)
