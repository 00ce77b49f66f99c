"""Writes a knowledge base as one SQLite file, which is never changed afterwards."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, fields
from itertools import islice
from pathlib import Path

from bioid_core.kb.entry import Entry
from bioid_core.kb.lexicon import LexiconBuilder
from bioid_core.kb.organisms import Organism
from bioid_core.support.progress import Progress

FORMAT_VERSION = 1
ENTRY_COLUMNS = [field.name for field in fields(Entry)]

_STEP = "Indexing the knowledge base"
_BATCH = 5_000
_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -200000;
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE organisms (tax_id INTEGER, scientific_name, common_name, same_as);
CREATE TABLE entries (id INTEGER PRIMARY KEY, {", ".join(ENTRY_COLUMNS)});
CREATE TABLE names (folded TEXT, tax_id INTEGER, entry INTEGER, source TEXT, name TEXT);
CREATE TABLE identifiers (identifier TEXT, entry INTEGER);
CREATE TABLE families (family TEXT, tax_id INTEGER, entry INTEGER);
CREATE TABLE retired (identifier TEXT, successor TEXT);
CREATE TABLE lexicons (name TEXT PRIMARY KEY, hashes BLOB, classes BLOB);
CREATE VIRTUAL TABLE words USING fts5(names, content='', detail=none, columnsize=0);
"""
_INDEXES = """
CREATE INDEX names_by_folded ON names (folded, tax_id, source, entry);
CREATE INDEX identifiers_by_identifier ON identifiers (identifier);
CREATE INDEX families_by_family ON families (family, tax_id, entry);
CREATE INDEX retired_by_identifier ON retired (identifier);
"""


@dataclass(frozen=True, kw_only=True)
class Contents:
    version: str
    organisms: Iterable[Organism]
    entries: Iterable[Entry]
    entry_count: int
    """Only for showing progress; an estimate will do."""
    retired: Iterable[tuple[str, str]]


def write_index(contents: Contents, path: Path, progress: Progress) -> None:
    """Build beside `path` and rename, so that `path` is whole or absent. Callers hold the lock."""
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(_SCHEMA)
            _fill(connection, contents, progress)
            connection.executescript(_INDEXES)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    progress(_STEP, 1.0)


def _fill(connection: sqlite3.Connection, contents: Contents, progress: Progress) -> None:
    progress(_STEP, 0.0)
    connection.execute("INSERT INTO about VALUES ('version', ?)", (contents.version,))
    connection.executemany(
        "INSERT INTO organisms VALUES (?, ?, ?, ?)",
        (
            (each.tax_id, each.scientific_name, each.common_name, "|".join(map(str, each.same_as)))
            for each in contents.organisms
        ),
    )
    lexicons = LexiconBuilder()
    numbered = enumerate(contents.entries, 1)
    while batch := list(islice(numbered, _BATCH)):
        _insert(connection, batch, lexicons)
        progress(_STEP, 0.8 * min(1.0, batch[-1][0] / contents.entry_count))
    connection.executemany("INSERT INTO retired VALUES (?, ?)", contents.retired)
    for name, lexicon in lexicons.build().items():
        connection.execute(
            "INSERT INTO lexicons VALUES (?, ?, ?)",
            (name, lexicon.hashes.astype("<u8").tobytes(), lexicon.classes.tobytes()),
        )
    progress(_STEP, 0.9)


def _insert(
    connection: sqlite3.Connection, batch: list[tuple[int, Entry]], lexicons: LexiconBuilder
) -> None:
    tables: dict[str, list[tuple[object, ...]]] = {
        name: [] for name in ("entries", "names", "identifiers", "families", "words (rowid, names)")
    }
    entries, names, identifiers, families, words = tables.values()
    for number, entry in batch:
        values = (getattr(entry, column) for column in ENTRY_COLUMNS)
        entries.append((number, *("|".join(v) if isinstance(v, tuple) else v for v in values)))
        for squeezed, (source, name) in entry.names().items():
            lexicons.add(entry, squeezed, source)
            names.append((squeezed.lower(), entry.tax_id, number, source, name))
        identifiers.extend((each, number) for each in entry.identifiers + entry.cross_references)
        families.extend((family, entry.tax_id, number) for family in entry.families)
        if entry.name or entry.designations:
            words.append((number, " ".join((entry.symbol, entry.name, *entry.designations))))
    for table, rows in tables.items():
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            connection.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
