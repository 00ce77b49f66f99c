"""Look-ups in an indexed knowledge base."""

import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bioid_core.kb.entry import Entry
from bioid_core.kb.index import ENTRY_COLUMNS, FORMAT_VERSION
from bioid_core.kb.lexicon import WELL_STUDIED_PAPERS, Lexicon
from bioid_core.kb.organisms import Organism, Organisms
from bioid_core.kb.starter import split_values
from bioid_core.support.errors import BioidError
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import without_isoform

_LISTS = {name for name, kind in Entry.__annotations__.items() if kind == tuple[str, ...]}
LAST_CHARACTER = "\U0010ffff"
_MAPPED_BYTES = 300_000_000
_CACHED_ENTRIES = 50_000


class NameMatch(NamedTuple):
    entry: Entry
    source: str
    """`symbol`, `synonym`, `name`, `designation` or `entry name`."""
    name: str
    """As the knowledge base spells it."""


class KnowledgeBase:
    """Read-only, and safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._connection = sqlite3.connect(
            f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )
        # Mapped pages cost no system call and no copy, and all workers share them.
        self._connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        self._family = lru_cache(_CACHED_ENTRIES)(self._read_family)
        self._entry = lru_cache(_CACHED_ENTRIES)(self._read_entry)
        if (found := self._query("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            raise BioidError(
                f"The knowledge base {path} has format {found}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade BioID Curator."
            )
        self.version: str = self._query("SELECT value FROM about WHERE key = 'version'")[0][0]
        self.organisms = Organisms(
            Organism(tax_id, scientific, common, tuple(map(int, split_values(same_as))))
            for tax_id, scientific, common, same_as in self._query("SELECT * FROM organisms")
        )

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def named(self, name: str, *, organisms: Sequence[int] = ()) -> list[NameMatch]:
        """Entries with this name, whatever its case, punctuation or Greek spelling."""
        sql = f"SELECT entry, source, name FROM names WHERE folded = ? {_only(organisms)}"
        return [NameMatch(self._entry(n), *rest) for n, *rest in self._query(sql, fold(name))]

    def names_starting(
        self, prefix: str, *, lengths: tuple[int, int], organisms: Sequence[int] = ()
    ) -> list[str]:
        """Folded names between two lengths that are longer than the folded prefix."""
        prefix = fold(prefix)
        rows = self._query(
            "SELECT DISTINCT folded FROM names WHERE folded > ? AND folded < ? "
            f"AND length(folded) BETWEEN ? AND ? {_only(organisms)} LIMIT 2000",
            *(prefix, prefix + LAST_CHARACTER, *lengths),
        )
        return [folded for (folded,) in rows]

    def bearers(self, folded: str) -> list[tuple[int, str, int]]:
        """How many entries have the folded name, for each taxonomy id and source."""
        sql = "SELECT tax_id, source, count(*) FROM names WHERE folded = ? GROUP BY 1, 2"
        return self._query(sql, folded)

    def completing(self, prefix: str, *, organisms: Sequence[int] = (), limit: int) -> list[Entry]:
        """Entries with a name that begins with the prefix: symbols first, then the most studied."""
        prefix = fold(prefix)
        return self._entries(
            "SELECT entry FROM (SELECT entry, source FROM names WHERE folded > ? AND folded < ? "
            f"{_only(organisms)} LIMIT 20000) JOIN entries ON id = entry GROUP BY entry "
            "ORDER BY max(source = 'symbol') DESC, papers DESC, entry LIMIT ?",
            *(prefix, prefix + LAST_CHARACTER, limit),
        )

    def described(
        self, text: str, *, organisms: Sequence[int] = (), limit: int, unfinished: bool = False
    ) -> list[Entry]:
        """Entries whose full names hold every word, the most studied first."""
        words = [f'"{word}"' for word in re.findall(r"[^\W_]+", text, re.ASCII)]
        if not words:
            return []
        return self._entries(
            "SELECT id FROM (SELECT rowid AS entry FROM words WHERE words MATCH ? LIMIT 20000) "
            f"JOIN entries ON id = entry {_only(organisms)} ORDER BY papers DESC, id LIMIT ?",
            *(" ".join(words) + ("*" if unfinished else ""), limit),
        )

    def identified(self, identifier: str) -> list[Entry]:
        """Entries with `NCBI gene:…` or `Uniprot:…`; a retired one gives its successors'."""
        sql = "SELECT entry FROM identifiers WHERE identifier = ?"
        if found := self._entries(sql, without_isoform(identifier)):
            return found
        successors = self.successors(identifier)
        return list(dict.fromkeys(e for each in successors for e in self._entries(sql, each)))

    def successors(self, identifier: str) -> list[str]:
        """What replaced a retired identifier; nothing for a withdrawn, current or unknown one."""
        sql = "SELECT successor FROM retired WHERE identifier = ? AND successor != ''"
        return [successor for (successor,) in self._query(sql, without_isoform(identifier))]

    def is_retired(self, identifier: str) -> bool:
        """Whether its provider merged, split or withdrew it. An unknown one is not retired."""
        sql = (
            "SELECT 1 FROM retired WHERE identifier = ? AND NOT EXISTS "
            "(SELECT 1 FROM identifiers WHERE identifiers.identifier = retired.identifier)"
        )
        return bool(self._query(sql, without_isoform(identifier)))

    def retirements(self) -> list[tuple[str, str]]:
        """Each retired identifier with a successor, which is empty for a withdrawn one."""
        return self._query("SELECT * FROM retired")

    def orthologs(self, entry: Entry, *, organisms: Sequence[int] = ()) -> list[Entry]:
        """The same gene in other organisms, the best supported first."""
        members = (
            self._entry(number)
            for family in entry.families
            for number, tax_id in self._family(family)
            if not organisms or tax_id in organisms
        )
        found = {member.key: member for member in members}
        return [other for other in found.values() if other.tax_id != entry.tax_id]

    def entries(self) -> Iterator[Entry]:
        last = self._query("SELECT coalesce(max(id), 0) FROM entries")[0][0]
        return map(self._read_entry, range(1, last + 1))

    def entry_counts(self) -> Counter[int]:
        """How many entries each taxonomy id has."""
        return Counter(dict(self._query("SELECT tax_id, count(*) FROM entries GROUP BY 1")))

    def studied_names(self) -> list[str]:
        """Symbols and synonyms of the much studied genes, in every organism."""
        sql = "SELECT symbol, synonyms FROM entries WHERE papers >= ? AND swissprot != ''"
        rows = self._query(sql, WELL_STUDIED_PAPERS)
        return [name for symbol, synonyms in rows for name in (symbol, *split_values(synonyms)[:1])]

    @cached_property
    def lexicons(self) -> dict[str, Lexicon]:
        return self._read_lexicons()

    def _read_lexicons(self) -> dict[str, Lexicon]:
        return {
            name: Lexicon(np.frombuffer(hashes, "<u8"), np.frombuffer(classes, np.uint8))
            for name, hashes, classes in self._query("SELECT * FROM lexicons")
        }

    def _entries(self, sql: str, *values: object) -> list[Entry]:
        return [self._entry(number) for (number,) in self._query(sql, *values)]

    def _read_family(self, family: str) -> list[tuple[int, int]]:
        return self._query("SELECT entry, tax_id FROM families WHERE family = ?", family)

    def _read_entry(self, number: int) -> Entry:
        row = self._query("SELECT * FROM entries WHERE id = ?", number)[0][1:]
        values: dict[str, Any] = {
            column: split_values(value) if column in _LISTS else value
            for column, value in zip(ENTRY_COLUMNS, row, strict=True)
        }
        return Entry(**values)

    def _query(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()


def _only(organisms: Sequence[int]) -> str:
    listed = ", ".join(str(int(tax_id)) for tax_id in organisms)
    return f"AND tax_id IN ({listed})" if listed else ""
