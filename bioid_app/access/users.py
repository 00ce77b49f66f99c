"""Who is working, and what they may do. The shared functions check this, not only the pages."""

import getpass
from dataclasses import dataclass

from bioid_app.access.sign_in import read_sign_in
from bioid_core.support.errors import BioidError
from db.queries.team.projects import (
    clean_name,
    curators,
    ensure_curator,
    known_spelling,
    read_about,
)
from db.store import Store

_LOCAL_CURATOR = "local curator"
"""Stores of schema 0001 kept one name for all browsers. It is still their default."""


class AccessError(BioidError):
    """The user's role does not allow this."""


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    is_admin: bool
    listed: bool = False
    """Whether the rights come from the lists of allowed people. These can change at any time."""

    def require_access(self) -> None:
        if self.listed:
            _is_listed_admin(self.name)

    def require_admin(self, work: str) -> None:
        if not self.is_admin or (self.listed and not _is_listed_admin(self.name)):
            raise AccessError(f"Only an admin can {work}. Ask one, or ask for that role.")


OPERATOR = User(-1, "command line", is_admin=True)
"""Whoever runs a command on the data folder. It has every right, and makes no decisions."""


def user_named(store: Store, name: str, *, is_admin: bool = True, listed: bool = False) -> User:
    """Whoever works on their own machine is its admin."""
    name = clean_name(name, "curator")
    with store.reading() as db:
        known = curators(db)
    if not listed:  # A typed name may differ in its capitals; a verified address is as it is.
        name = known_spelling(name, known) or name
    if name not in known:
        with store.writing() as db:
            known[name] = ensure_curator(db, name, exactly=listed)
    return User(known[name], name, is_admin, listed)


def allowed_user(store: Store, name: str) -> User:
    """With sign-in, only a listed person, in their present role. Without it, anyone."""
    if read_sign_in() is None:
        return user_named(store, name)
    email = name.strip()
    # Lowering some other letters gives ASCII ones, and so another person's address.
    email = email.lower() if email.isascii() else email
    return user_named(store, email, is_admin=_is_listed_admin(email), listed=True)


def colleagues(store: Store) -> list[str]:
    """Those who can be given work."""
    if sign_in := read_sign_in():
        return sign_in.people
    with store.reading() as db:
        return sorted(curators(db))


def local_user(store: Store) -> User:
    """Whoever is at a browser that has been given no name: the account that runs the app."""
    with store.reading() as db:
        named = read_about(db, _LOCAL_CURATOR)
    return user_named(store, named or _account_name())


def _is_listed_admin(email: str) -> bool:
    sign_in = read_sign_in()
    if sign_in is None or email not in sign_in.people:
        raise AccessError(f"{email} is not among the people allowed here. Ask an admin.")
    return email in sign_in.admins


def _account_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "curator"
