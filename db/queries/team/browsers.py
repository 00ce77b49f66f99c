"""What is remembered of each browser: its curator, its project, and since when it is signed in."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, select, update

from db.dialects import put
from db.schema.base import now
from db.schema.team import BrowserRow, CuratorRow

SIGNED_IN_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Browser:
    id: str
    """Empty for one that keeps no cookies, of which nothing can be remembered."""
    curator_id: int | None = None
    curator: str | None = None
    project_id: int | None = None
    signed_in_at: datetime | None = None

    @property
    def is_signed_in(self) -> bool:
        return self.signed_in_at is not None and now() - self.signed_in_at < SIGNED_IN_FOR


def read_browser(db: Connection, browser_id: str) -> Browser:
    row = BrowserRow
    query = select(row.curator_id, CuratorRow.name, row.project_id, row.signed_in_at)
    found = db.execute(query.outerjoin(CuratorRow).where(row.id == browser_id)).first()
    return Browser(browser_id, *(found or ()))


def update_browser(db: Connection, browser_id: str, **changes: object) -> None:
    put(db, BrowserRow, [{"id": browser_id, **changes}])


def replace_browser(db: Connection, old: Browser, new_id: str, *, signed_in: bool) -> None:
    """Only its project passes to the new ID."""
    expired = BrowserRow.signed_in_at < now() - SIGNED_IN_FOR
    db.execute(delete(BrowserRow).where((BrowserRow.id == old.id) | expired))
    if signed_in or old.project_id:
        since = now() if signed_in else None
        update_browser(db, new_id, project_id=old.project_id, signed_in_at=since)


def sign_all_out(db: Connection) -> None:
    db.execute(update(BrowserRow).values(signed_in_at=None))
