"""Entries as columns of cells. A million of them are indexed in seconds only by the column."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.entry import Entry

ENTRY_COLUMNS = tuple(field.name for field in fields(Entry))
LISTS = {name for name, kind in Entry.__annotations__.items() if kind == tuple[str, ...]}
BATCH = 16_000

_BREAK, _BAR = b"\n|"

Columns = Mapping[str, Sequence[Any]]
"""Cells by column name. A list is joined by `|`, and a column that is absent is empty."""


class Values(NamedTuple):
    """Everything that one column lists, with where each value stands."""

    text: str
    """Each value ends a line."""
    rows: NDArray[np.int64]
    positions: NDArray[np.int64]


def split_values(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()


_READERS: dict[str, Callable[[Any], object]] = {
    name: split_values if name in LISTS else int if name in ("tax_id", "papers") else str
    for name in ENTRY_COLUMNS
}


def as_cell(value: object) -> object:
    if isinstance(value, tuple):
        return "|".join(map(str, value))
    return "" if value is None else int(value) if isinstance(value, bool) else value


def as_entry(cells: Mapping[str, Any]) -> Entry:
    """Passes over columns that it does not know."""
    values: dict[str, Any] = {"gene_id": None, "symbol": ""}
    for name, cell in cells.items():
        if cell and name in _READERS:
            values[name] = _READERS[name](cell)
    return Entry(**values)


def as_columns(entries: Sequence[Entry]) -> Columns:
    return {name: [as_cell(getattr(entry, name)) for entry in entries] for name in ENTRY_COLUMNS}


def in_batches(entries: Iterable[Entry]) -> Iterator[Columns]:
    waiting = iter(entries)
    while batch := list(islice(waiting, BATCH)):
        yield as_columns(batch)


def values_of(columns: Columns, name: str) -> Values:
    cells = columns.get(name, ())
    data = np.frombuffer("\n".join([*cells, ""]).encode("utf-8", "replace"), np.uint8).copy()
    breaks = data == _BREAK
    ends = np.flatnonzero(breaks | (data == _BAR) if name in LISTS else breaks)
    ends_cell = breaks[ends]
    rows = np.cumsum(ends_cell) - ends_cell
    positions = np.arange(len(ends)) - np.append(0, np.flatnonzero(ends_cell) + 1)[rows]
    filled = np.diff(ends, prepend=-1) > 1
    data[ends] = _BREAK
    text = np.delete(data, ends[~filled]).tobytes().decode()
    return Values(text, rows[filled], positions[filled])
