"""The inserts that SQLite and PostgreSQL spell alike, but SQLAlchemy builds apart."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.dialects import postgresql, sqlite

from db.schema.base import Base

Rows = Iterable[Mapping[str, Any]]


def add_new(db: Connection, table: type[Base], rows: Rows) -> None:
    """Where the table has a row with the same key, that one stays."""
    if rows := list(rows):
        db.execute(_insert(db, table).on_conflict_do_nothing(), rows)


def put(db: Connection, table: type[Base], rows: Rows) -> None:
    """Where the table has a row with the same primary key, that one takes the given columns."""
    if rows := list(rows):
        statement, key = _insert(db, table), [each.name for each in table.__table__.primary_key]
        changes = {name: statement.excluded[name] for name in rows[0] if name not in key}
        db.execute(statement.on_conflict_do_update(index_elements=key, set_=changes), rows)


def _insert(db: Connection, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)
