"""Keeps what the providers' files hold on disk, so that one organism at a time is in memory."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Spool:
    """Records in the order they came, each under a key."""

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path)
        self._connection.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            "CREATE TABLE records (key TEXT, record TEXT); CREATE INDEX by_key ON records (key);"
        )
        self.counts: Counter[str] = Counter()

    def add(self, key: str, record: object) -> None:
        self.counts[key] += 1
        self._connection.execute("INSERT INTO records VALUES (?, ?)", (key, json.dumps(record)))

    def records(self, key: str) -> Iterator[Any]:
        sql = "SELECT record FROM records WHERE key = ? ORDER BY rowid"
        return (json.loads(record) for (record,) in self._connection.execute(sql, (key,)))

    def close(self) -> None:
        self._connection.close()
