"""Who is working, and what they may do. The shared functions check this, not only the pages."""

import getpass
from dataclasses import dataclass

from bioid_core.errors import BioidError
from db.projects import clean_name, curators, ensure_curator, read_about, write_about
from db.store import Store

_LOCAL_CURATOR = "local curator"


class AccessError(BioidError):
    """The user's role does not allow this."""


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    is_admin: bool

    def require_admin(self, work: str) -> None:
        if not self.is_admin:
            raise AccessError(f"Only an admin can {work}. Ask one, or ask for that role.")


def user_named(store: Store, name: str, *, is_admin: bool = True) -> User:
    """Whoever works on their own machine is its admin."""
    name = clean_name(name, "curator")
    with store.reading() as db:
        curator_id = curators(db).get(name)
    if curator_id is None:
        with store.writing() as db:
            curator_id = ensure_curator(db, name)
    return User(curator_id, name, is_admin)


def local_user(store: Store, name: str | None = None) -> User:
    """The named curator, or else the one who last gave a name here, or else the account."""
    with store.reading() as db:
        last = read_about(db, _LOCAL_CURATOR)
    return user_named(store, name or last or _account_name())


def remember_local_user(store: Store, name: str) -> User:
    user = user_named(store, name)
    with store.writing() as db:
        write_about(db, _LOCAL_CURATOR, user.name)
    return user


def _account_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "curator"
