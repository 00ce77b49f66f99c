"""The one statement that SQLite and PostgreSQL spell alike, but SQLAlchemy builds apart."""

from sqlalchemy import Connection
from sqlalchemy.dialects import postgresql, sqlite

from db.schema.base import Base


def upsert(db: Connection, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)
