"""Who is working, and what they may do. The shared functions check this, not only the pages."""

import getpass
from dataclasses import dataclass

from bioid_core.errors import BioidError
from db.projects import clean_name, curators, ensure_curator
from db.store import Store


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


def account_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "curator"
