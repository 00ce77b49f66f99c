"""Reads an index by column name, whichever release wrote it."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from bioid_core.kb.entry import Entry
from bioid_core.kb.index.columns import BATCH, Columns, as_entry
from bioid_core.kb.organisms import Organism, as_organism
from bioid_core.support.errors import BioidError
from bioid_core.support.files import check_format

FORMAT_VERSION = 3
FULL_TEXT = "fts5"

_CACHED_KILOBYTES = 8_000


class DamagedIndexError(BioidError):
    def __init__(self, path: Path, cause: Exception) -> None:
        next_step = (
            "Delete it, and the next start builds it again."
            if path.name.startswith("starter")
            else "Run `bioid kb rollback`, then update it again."
        )
        super().__init__(f"The knowledge base {path} is missing or damaged ({cause}). {next_step}")

    def __reduce__(self) -> tuple[type[BioidError], tuple[str]]:
        """A worker process sends its message on."""
        return BioidError, (str(self),)


def require_full_text_search() -> None:
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute(f"CREATE VIRTUAL TABLE trial USING {FULL_TEXT}(words)")
        except sqlite3.OperationalError as error:
            raise BioidError(
                "This Python's SQLite lacks full-text search (FTS5), which the knowledge base "
                "needs. Use a Python from python.org, uv or conda-forge."
            ) from error


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a network share is written as part of the path."""
    name = path.as_posix()
    return "file://" + quote(
        name if name.startswith("/") else f"/{name}", "/:", errors="surrogateescape"
    )


class IndexFile:
    """Read-only, and safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        uri = f"{file_uri(path.resolve())}?mode=ro&immutable=1"
        try:
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise DamagedIndexError(path, error) from error
        try:
            # Mapping the file is no quicker, and each mapping counts as the process's memory.
            self.query(f"PRAGMA cache_size = -{_CACHED_KILOBYTES}")
            self._format = self.query("PRAGMA user_version")[0][0]
            check_format(f"The knowledge base {path}", self._format, FORMAT_VERSION)
            self.about: dict[str, str] = dict(self.query("SELECT key, value FROM about"))
            self._columns = [row["name"] for row in self.rows("PRAGMA table_info(entries)")]
        except BioidError:
            self.close()  # Windows cannot replace a file that is open.
            raise

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def query(self, sql: str, *values: object) -> list[Any]:
        return self._fetch(sql, values)[1]

    def rows(self, sql: str, *values: object) -> list[dict[str, Any]]:
        cursor, rows = self._fetch(sql, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def organisms(self) -> list[Organism]:
        return [as_organism(row) for row in self.rows("SELECT * FROM organisms ORDER BY rowid")]

    def entries(self, condition: str = "1") -> Iterator[Columns]:
        """The entries that meet an SQL condition, in their order."""
        sql = f"SELECT * FROM entries WHERE id > ? AND ({condition}) ORDER BY id LIMIT {BATCH}"
        last = 0
        while rows := self.query(sql, last):
            columns = dict(zip(self._columns, zip(*rows, strict=True), strict=True))
            last = columns.pop("id")[-1]
            yield columns

    def entry(self, number: int) -> Entry:
        (row,) = self.query("SELECT * FROM entries WHERE id = ?", number)
        return as_entry(dict(zip(self._columns, row, strict=True)))

    def each_entry(self, condition: str) -> Iterator[Entry]:
        for columns in self.entries(condition):
            for row in zip(*columns.values(), strict=True):
                yield as_entry(dict(zip(columns, row, strict=True)))

    def retirements(self) -> list[tuple[str, str]]:
        return self.query("SELECT identifier, successor FROM retired")

    def summaries(self) -> list[tuple[str, str]]:
        return self.query("SELECT gene_id, summary FROM summaries") if self._format > 1 else []

    def _fetch(self, sql: str, values: Sequence[object]) -> tuple[sqlite3.Cursor, list[Any]]:
        try:
            with self._lock:
                cursor = self._connection.execute(sql, values)
                return cursor, cursor.fetchall()
        except (sqlite3.ProgrammingError, sqlite3.DataError):
            raise
        except sqlite3.DatabaseError as error:
            raise DamagedIndexError(self._path, error) from error
