"""Who works on which article. An article has one curator, and a blind one has two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from bioid_app.access.users import User, allowed_user, colleagues
from bioid_core.support.errors import InputError
from db.queries.papers import articles
from db.queries.team import assignments, holds
from db.queries.team.projects import curators
from db.store import Store


@dataclass(frozen=True, slots=True)
class Workload:
    curator: str
    articles: int
    captions: int
    complete: int


def claim(store: Store, user: User, article_ids: Sequence[int]) -> None:
    """All of them or none. The first decision in an article also claims it."""
    user.require_access()
    with store.writing() as db:
        for article_id in _locked(db, article_ids):
            key, blind = assignments.heading(db, article_id)
            held = assignments.holders(db, article_id)
            if user.id not in held and len(held) >= assignments.seats(blind):
                raise InputError(
                    f"{key} is with {' and '.join(sorted(held.values()))}. They can release it, "
                    "or an admin can assign it anew."
                )
            visitors = {at: n for at, n in holds.held_by(db, article_id).items() if at not in held}
            visitors.pop(user.id, None)
            if user.id not in held and len(held) + len(visitors) >= assignments.seats(blind):
                raise InputError(
                    f"{key} is open on the desk of {' and '.join(sorted(visitors.values()))}. "
                    "Try again when they have left it, or ask an admin to assign it."
                )
            assignments.add_holders(db, [(article_id, user.id)])


def release(store: Store, user: User, article_ids: Sequence[int]) -> None:
    """The articles return to the others' queues. Decisions already made stay."""
    user.require_access()
    with store.writing() as db:
        for article_id in _locked(db, article_ids):
            assignments.remove_holders(db, article_id, [user.id])
            holds.let_go(db, user.id, article_id)


def assign(store: Store, user: User, article_ids: Sequence[int], names: Sequence[str]) -> None:
    """These curators replace the present ones. Naming two makes an article blind.

    One in the place of two ends that. One for an article that the share drew is its first reader.
    """
    user.require_admin("assign articles")
    if len(names) > 2:
        raise InputError("An article takes one curator, or two who are blind to each other.")
    chosen = {allowed_user(store, name).id for name in names}
    with store.writing() as db:
        for article_id in _locked(db, article_ids):
            held = assignments.holders(db, article_id)
            had_two = len(held) > 1 or assignments.was_assigned_blind(db, article_id)
            assignments.remove_holders(db, article_id, held.keys() - chosen)
            assignments.add_holders(db, [(article_id, each) for each in chosen])
            if len(chosen) == 2 or (chosen and had_two):
                assignments.set_blind(db, article_id, blind=len(chosen) == 2)


def workloads(store: Store, project_id: int) -> list[Workload]:
    """Of everyone who can be given work, or still holds some."""
    with store.reading() as db:
        ids, sizes = curators(db), assignments.caption_counts(db, project_id)
        readers, done = assignments.readers(db, project_id), assignments.completed_counts(db)
    found = []
    for name in dict.fromkeys([*colleagues(store), *sorted(set().union(*readers.values()))]):
        own = [at for at, names in readers.items() if name in names]
        complete = sum(done.get((ids[name], at), 0) for at in own)
        found.append(Workload(name, len(own), sum(sizes.get(at, 0) for at in own), complete))
    return found


def _locked(db: Connection, article_ids: Sequence[int]) -> Iterator[int]:
    for article_id in sorted(set(article_ids)):
        if not articles.lock_article(db, article_id):
            raise InputError("One of the articles has been deleted. Reload the page.")
        yield article_id
