"""Shares a project's unclaimed work among curators: first as a plan, then for real."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from bioid_app.access.users import User, allowed_user
from bioid_core.support.errors import InputError
from db.queries.team import assignments, holds
from db.queries.team.projects import clean_name, curators, known_spelling
from db.store import Store


@dataclass(frozen=True, slots=True)
class Share:
    """One curator's place in one article."""

    article_id: int
    article: str
    curator: str
    captions: int
    """Those that this curator has yet to complete."""
    blind: bool
    begun: bool
    """Whether this curator has worked in it, or has it open."""


@dataclass(frozen=True, slots=True)
class Plan:
    project_id: int
    shares: list[Share]
    left: dict[str, int]
    """The captions that each curator will then have to do, with those they had."""
    finished: int
    """Articles with a free place, but nothing to do."""
    unfilled: int
    """Blind articles for which none of these curators can be the second."""


def plan(store: Store, user: User, project_id: int, names: Sequence[str]) -> Plan:
    """Evens out the captions left to do. Nothing is stored."""
    user.require_admin("assign articles")
    if not names:
        raise InputError("Choose the curators among whom to share the articles.")
    with store.reading() as db:
        ids = curators(db)
        name_of = {at: name for name, at in ids.items()}
        cleaned = (clean_name(name, "curator") for name in names)
        left = {known_spelling(name, ids) or name: 0 for name in cleaned}
        standing = assignments.standing(db, project_id)
        begun = assignments.worked_in(db, project_id) | holds.project_holds(db, project_id)
        readers, done = _seated(db, project_id, left), assignments.completed_counts(db)

    def to_do(name: str, article_id: int) -> int:
        return standing[article_id].captions - done.get((ids.get(name, -1), article_id), 0)

    def has_begun(name: str, article_id: int) -> bool:
        return (article_id, ids.get(name, -1)) in begun

    for article_id, own in readers.items():
        for name in own & left.keys():
            left[name] += to_do(name, article_id)
    free = [at for at, each in standing.items() if len(readers[at]) < each.seats]
    wanted = [at for at in free if not standing[at].is_finished]
    # Whoever has read all of a blind article is one of its two, even after releasing it.
    for (curator_id, article_id), complete in done.items():
        if article_id in standing and curator_id and complete == standing[article_id].captions:
            readers[article_id].add(name_of[curator_id])

    shares = []
    # Begun articles stay with their curator, so they go first and the rest even them out.
    for only_begun in (True, False):
        for at in sorted(wanted, key=lambda at: -standing[at].captions):
            article = standing[at]
            for name in sorted(left, key=lambda name: (to_do(name, at), left[name])):
                can_take = name not in readers[at] and len(readers[at]) < article.seats
                if can_take and has_begun(name, at) == only_begun:
                    readers[at].add(name)
                    left[name] += (captions := to_do(name, at))
                    shares.append(Share(at, article.key, name, captions, article.blind, only_begun))
    unfilled = sum(len(readers[at]) < standing[at].seats for at in wanted)
    shares.sort(key=lambda share: (share.article_id, share.curator))
    return Plan(project_id, shares, left, len(free) - len(wanted), unfilled)


def share_out(store: Store, user: User, shown: Plan) -> None:
    """Exactly what was shown, or nothing."""
    user.require_admin("assign articles")
    ids = {name: allowed_user(store, name).id for name in {each.curator for each in shown.shares}}
    with store.writing() as db:
        seats = assignments.lock_seats(db, shown.project_id)
        readers = _seated(db, shown.project_id, shown.left)
        for share in shown.shares:
            if (at := share.article_id) not in seats:
                raise _changed(f"{share.article} has been deleted")
            if share.curator not in readers[at] and len(readers[at]) >= seats[at]:
                raise _changed(f"{share.article} has gone to {' and '.join(sorted(readers[at]))}")
            readers[at].add(share.curator)
        assignments.add_holders(db, [(each.article_id, ids[each.curator]) for each in shown.shares])


def _seated(db: Connection, project_id: int, among: Container[str]) -> defaultdict[int, set[str]]:
    """Each article's curators, and whoever has it open and is not among those who share."""
    readers = assignments.readers(db, project_id)
    name_of = {at: name for name, at in curators(db).items()}
    for article_id, curator_id in holds.project_holds(db, project_id):
        if name_of[curator_id] not in among:
            readers[article_id].add(name_of[curator_id])
    return readers


def _changed(what: str) -> InputError:
    return InputError(f"{what} meanwhile, so nothing was shared out. Look at the new plan.")
