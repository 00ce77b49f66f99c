"""Puts millions of rows into SQLite quickly."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.index.columns import BATCH, Columns
from bioid_core.kb.index.lines import Lines

_VALUES_A_STATEMENT = 32_000
_MOST_WAITING = 9


class BulkWriter:
    """Runs statements in order, in a thread, while the caller prepares the next rows."""

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, check_same_thread=False)
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[Future[None]] = deque()
        most = self._connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
        self._most_values = min(most, _VALUES_A_STATEMENT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                self._submit(self._connection.commit)
                for future in self._waiting:
                    future.result()
        finally:
            self._thread.shutdown(cancel_futures=True)
            self._connection.close()

    def run(self, script: str) -> None:
        self._submit(self._connection.executescript, script)

    def insert(self, table: str, columns: Columns) -> None:
        """Of rows with one key, the first stays."""
        width = len(columns)
        cells: list[Any] = [None] * sum(map(len, columns.values()))
        for at, column in enumerate(columns.values()):
            cells[at::width] = column
        names = ", ".join(f'"{name}"' for name in columns)
        self._insert_cells(f"{table} ({names})", cells, width)

    def insert_rows(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        waiting = iter(rows)
        while batch := list(islice(waiting, self._most_values // 2)):
            self._insert_cells(table, list(chain.from_iterable(batch)), len(batch[0]))

    def _insert_cells(self, target: str, cells: list[Any], width: int) -> None:
        """Many rows a statement take half the time. Few sizes of statement keep parsing rare."""
        row, start = f"({','.join('?' * width)})", 0
        for count in (self._most_values // width, min(self._most_values // width, 100), 1):
            step = count * width
            if parts := [cells[at : at + step] for at in range(start, len(cells) - step + 1, step)]:
                sql = f"INSERT OR IGNORE INTO {target} VALUES {','.join([row] * count)}"
                self._submit(self._connection.executemany, sql, parts)
                start += len(parts) * step

    def _submit(self, method: Callable[..., object], *arguments: object) -> None:
        def call() -> None:
            # No cursor may leave the thread: freeing one resets a statement that may be in use.
            method(*arguments)

        self._waiting.append(self._thread.submit(call))
        if len(self._waiting) > _MOST_WAITING:
            self._waiting.popleft().result()


class WaitingRows:
    """A table's rows, held compactly until all are there: in key order they go in twice as fast."""

    def __init__(self) -> None:
        self._keys: list[NDArray[np.uint64]] = []
        self._batches: list[list[Any]] = []

    def add(self, keys: NDArray[np.uint64], *columns: Lines | NDArray[Any]) -> None:
        self._keys.append(keys)
        self._batches.append(list(columns))

    def in_order(self) -> Iterator[tuple[float, list[list[Any]]]]:
        """Batches of columns, each with the share of the rows that came before it."""
        order = np.argsort(np.concatenate(self._keys), kind="stable")
        parts = list(zip(*self._batches, strict=True))
        self._batches.clear()
        self._keys.clear()
        # One column at a time is held twice.
        columns = [_joined(parts.pop(0)) for _ in range(len(parts))]
        for start in range(0, len(order), BATCH):
            chosen = order[start : start + BATCH]
            yield start / len(order), [column[chosen].tolist() for column in columns]


def _joined(parts: Sequence[Any]) -> Lines | NDArray[Any]:
    return Lines.joined(parts) if isinstance(parts[0], Lines) else np.concatenate(parts)
