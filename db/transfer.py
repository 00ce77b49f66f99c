"""Copies a whole store into another, of either kind."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, Table, func, select, text

from bioid_core.support.progress import Progress, silent
from db.schema.base import Base
from db.store import Store, StoreError

_TABLES = Base.metadata.sorted_tables
_ROWS_AT_ONCE = 5_000


def transfer(source: Store, target: Store, progress: Progress = silent) -> dict[str, int]:
    """Replace all that the target holds, or else change nothing. Gives each table's size.

    The source may be in use. Every row is read back and compared before the copy counts.
    """
    with source.reading() as old, target.writing() as new:
        sizes = {t.name: old.scalar(select(func.count()).select_from(t)) or 0 for t in _TABLES}
        if target.is_sqlite:
            for table in reversed(_TABLES):
                new.execute(table.delete())
        else:
            new.exec_driver_sql(f"TRUNCATE {', '.join(sizes)}")
        done = 0
        for table in _TABLES:
            checksum = 0
            for rows in _read(old, table):
                new.execute(table.insert(), [row._asdict() for row in rows])
                checksum += _checksum(rows)
                done += len(rows)
                progress("Copying the store", done / sum(sizes.values()))
            if checksum != sum(map(_checksum, _read(new, table))):
                raise StoreError(f"The copy of the table {table.name} differs. Nothing was stored.")
            if table.autoincrement_column is not None:
                _set_last_id(new, table, _last_id(old, table))
        if not target.is_sqlite:
            new.exec_driver_sql(f"ANALYZE {', '.join(sizes)}")
    target.id = source.id
    return sizes


def _read(db: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    with db.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        yield from result.partitions(_ROWS_AT_ONCE)


def _checksum(rows: Sequence[Row[Any]]) -> int:
    """A sum, since the two databases give rows in different orders."""
    return sum(int.from_bytes(hashlib.sha256(ascii(tuple(row)).encode()).digest()) for row in rows)


def _last_id(db: Connection, table: Table) -> int:
    """The highest ever given out, which may be that of a deleted row."""
    if db.dialect.name == "sqlite":
        given = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    else:
        given = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))"
    highest = db.scalar(select(func.max(table.c.id))) or 0
    return max(highest, db.scalar(text(given), {"name": table.name}) or 0)


def _set_last_id(db: Connection, table: Table, last: int) -> None:
    # A sequence is not rolled back with a failed copy, so it may only ever go up.
    values = {"name": table.name, "last": max(last, _last_id(db, table))}
    if db.dialect.name == "sqlite":
        db.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        db.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    elif values["last"]:
        db.execute(text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"), values)
