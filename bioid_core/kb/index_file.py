"""Reads an index by column name, whichever release wrote it."""

import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from bioid_core.kb.columns import BATCH, Columns, as_entry
from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import Organism, as_organism
from bioid_core.support.files import check_format

FORMAT_VERSION = 2

_MAPPED_BYTES = 400_000_000


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a network share is written as part of the path."""
    name = path.as_posix()
    return "file://" + quote(
        name if name.startswith("/") else f"/{name}", "/:", errors="surrogateescape"
    )


class IndexFile:
    """Read-only, and safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._connection = sqlite3.connect(
            f"{file_uri(path.resolve())}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )
        # Mapped pages cost no system call and no copy, and all workers share them.
        self._connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        found = self.query("PRAGMA user_version")[0][0]
        check_format(f"The knowledge base {path}", found, FORMAT_VERSION)
        self.about: dict[str, str] = dict(self.query("SELECT key, value FROM about"))

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()

    def rows(self, sql: str, *values: object) -> list[dict[str, Any]]:
        with self._lock:
            cursor = self._connection.execute(sql, values)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def organisms(self) -> list[Organism]:
        return [as_organism(row) for row in self.rows("SELECT * FROM organisms ORDER BY rowid")]

    def entries(self, condition: str = "1") -> Iterator[Columns]:
        """The entries that meet an SQL condition, in their order."""
        names = [row["name"] for row in self.rows("PRAGMA table_info(entries)")]
        sql = f"SELECT * FROM entries WHERE id > ? AND ({condition}) ORDER BY id LIMIT {BATCH}"
        last = 0
        while rows := self.query(sql, last):
            columns = dict(zip(names, zip(*rows, strict=True), strict=True))
            last = columns.pop("id")[-1]
            yield columns

    def each_entry(self, condition: str) -> Iterator[Entry]:
        for columns in self.entries(condition):
            for row in zip(*columns.values(), strict=True):
                yield as_entry(dict(zip(columns, row, strict=True)))

    def retirements(self) -> list[tuple[str, str]]:
        return self.query("SELECT identifier, successor FROM retired")
