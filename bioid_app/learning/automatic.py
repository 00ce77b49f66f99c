"""Starts a retraining once enough new decisions have been made, if an admin has asked for that.

Every attempt uses its decisions up, however it ends, so nothing is tried twice on the same ones.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from filelock import FileLock
from pydantic import BaseModel

from bioid_app.access.users import OPERATOR, User
from bioid_app.articles.resources import current_store
from bioid_app.learning import jobs
from bioid_app.suggesting.background import suggester
from bioid_core.models.versions import models_folder
from bioid_core.support.background import BackgroundJob
from bioid_core.support.errors import InputError
from bioid_core.support.files import check_format
from db.queries.decisions import new_decisions
from db.queries.team.projects import read_about, write_about
from db.store import Store

USUAL, LEAST, MOST = 500, 50, 100_000
"""New decisions between two retrainings."""

_SETTING, _FORMAT = "automatic retraining", 1
_CHECK_SECONDS = 60
_STARTER = replace(OPERATOR, name="automatic retraining")

watcher = BackgroundJob[bool]("Starting a retraining")


@dataclass(frozen=True, slots=True)
class Countdown:
    after: int
    made: int
    """New decisions so far, counted no further than `after`."""

    def __str__(self) -> str:
        return f"{self.made:,} of {self.after:,} new decisions have been made."


class Setting(BaseModel):
    format: int = _FORMAT
    after: int = 0
    """0 while it is off."""
    last_chosen: int = USUAL

    @property
    def number(self) -> int:
        return self.after or self.last_chosen


def setting(store: Store) -> Setting:
    with store.reading() as db:
        stored = json.loads(read_about(db, _SETTING) or "{}")
    check_format("The setting for automatic retraining", stored.get("format", _FORMAT), _FORMAT)
    return Setting(**stored)


def countdown(store: Store) -> Countdown | None:
    """None while it is off."""
    if not (after := setting(store).after):
        return None
    with store.reading() as db:
        return Countdown(after, new_decisions.count_up_to(db, after))


def choose(store: Store, user: User, after: int, *, on: bool = True) -> None:
    """Retrain after so many new decisions; with 0, or unless `on`, only when asked."""
    user.require_admin("turn automatic retraining on or off")
    if after and not LEAST <= after <= MOST:
        raise InputError(f"Give {LEAST} to {MOST:,} decisions, or 0 to turn it off.")
    new = Setting(after=after if on else 0, last_chosen=after or setting(store).number)
    with store.writing() as db:
        write_about(db, _SETTING, new.model_dump_json())


def watch() -> None:
    """Look now, and from now on every so often, in a thread apart from the desk's."""
    watcher.repeat(
        lambda _: start_if_due(current_store(), then=suggester.wake), seconds=_CHECK_SECONDS
    )


def start_if_due(store: Store, *, then: Callable[[], None] = lambda: None) -> bool:
    # Of two servers, the second waits here, and then finds the decisions used up.
    with FileLock(models_folder() / "automatic.lock"):
        due = countdown(store)
        if due is None or due.made < due.after or jobs.is_running():
            return False
        with store.writing() as db:
            new_decisions.count_anew(db)
        jobs.start(store, _STARTER, then=then, unattended=True)
    return True
