"""Look-ups in an indexed knowledge base."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from bioid_core.kb.entry import Entry
from bioid_core.kb.index.columns import split_values
from bioid_core.kb.index.reading import IndexFile
from bioid_core.kb.index.writing import ENTRY_BITS, STORED_SOURCES
from bioid_core.kb.lookup.lexicon import WELL_STUDIED_PAPERS, Lexicon
from bioid_core.kb.lookup.postings import Postings
from bioid_core.kb.organisms import Organisms
from bioid_core.kb.vocabularies import Family, Vocabularies
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE, UNIPROT, without_isoform

LAST_CHARACTER = "\U0010ffff"
_CACHED_ENTRIES, _CACHED_FAMILIES, _CACHED_NAMES = 20_000, 8_000, 6_000
_STORED_AS = re.compile(rf"{GENE}([0-9]+)|{UNIPROT}([A-Z][A-Z0-9]*)|(\w+:[\w-]+)")


class NameMatch(NamedTuple):
    entry: Entry
    source: str
    """`symbol`, `synonym`, `name`, `designation` or `entry name`."""
    name: str
    """As the knowledge base spells it."""


class KnowledgeBase:
    """Read-only, and safe to share between threads.

    Look-ups by name reach the main organisms, or exactly those given as `organisms`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.index = IndexFile(path)
        self._query = self.index.query
        self._family = lru_cache(_CACHED_FAMILIES)(self._read_family)
        self._entry = lru_cache(_CACHED_ENTRIES)(self._read_entry)
        self._named = lru_cache(_CACHED_NAMES)(self._read_named)
        self._holders = lru_cache(_CACHED_NAMES)(self._read_holders)
        self._scope = lru_cache(1_000)(self._write_scope)
        self.version = self.index.about["version"]
        self.vocabularies = Vocabularies(self.index)
        self.organisms = Organisms(self.index.organisms(), self.vocabularies)
        self._indexed_as_rare = {each.tax_id for each in self.organisms.all() if not each.main}

    def named(self, name: str, *, organisms: Sequence[int] = ()) -> list[NameMatch]:
        """Entries with this name, whatever its case, punctuation or Greek spelling."""
        matches = []
        for _, number, stored, position in self._rows_named(fold(name), organisms):
            entry, source = self._entry(number), STORED_SOURCES[stored]
            matches.append(NameMatch(entry, source, entry.spellings(source)[position]))
        return matches

    def rare_bearers(self, name: str) -> list[int]:
        """The rare organisms in which an entry has this name, from the largest to the smallest."""
        return self._in_rare_order(row[0] for row in self._named(fold(name), True))

    def lab_entries(self, name: str) -> list[Entry]:
        """The entries that the lab gave this name, as a symbol or as a synonym."""
        return []

    def names_starting(
        self,
        prefix: str,
        *,
        lengths: tuple[int, int],
        organisms: Sequence[int] = (),
        limit: int = 2_000,
    ) -> list[str]:
        """Folded names between two lengths that are longer than the folded prefix."""
        prefix = fold(prefix)
        rows = self._query(
            "SELECT DISTINCT folded FROM names WHERE folded > ? AND folded < ? "
            f"AND length(folded) BETWEEN ? AND ? AND {self._scope(*organisms)} LIMIT ?",
            *(prefix, prefix + LAST_CHARACTER, *lengths, limit),
        )
        return [folded for (folded,) in rows]

    def bearers(self, folded: str) -> list[tuple[int, str, int]]:
        """How many entries have the folded name, for each main organism and source."""
        rows = self._rows_named(folded)
        counts = Counter((tax_id, STORED_SOURCES[stored]) for tax_id, _, stored, _ in rows)
        return [(*group, count) for group, count in sorted(counts.items())]

    def completing(
        self, prefix: str, *, organisms: Sequence[int] = (), limit: int, rare: bool = False
    ) -> list[Entry]:
        """Entries with a name that begins with the prefix: symbols first, then the most studied.

        `rare` asks for the rare organisms instead.
        """
        prefix, scope = fold(prefix), "rare = 1" if rare else self._scope(*organisms)
        return self._entries(
            "SELECT entry FROM (SELECT entry, max(source = ?) AS official FROM names "
            f"WHERE folded > ? AND folded < ? AND {scope} GROUP BY entry) "
            "JOIN entries ON id = entry ORDER BY official DESC, papers DESC, entry LIMIT ?",
            *(STORED_SOURCES.index("symbol"), prefix, prefix + LAST_CHARACTER, limit),
        )

    def described(
        self, text: str, *, organisms: Sequence[int] = (), limit: int, unfinished: bool = False
    ) -> list[Entry]:
        """Entries whose full names hold every word, the most studied first; rare ones too."""
        words = [f'"{word}"' for word in re.findall(r"[^\W_]+", text, re.ASCII)]
        if not words:
            return []
        only = f"AND tax_id IN ({_listed(organisms)})" if organisms else ""
        return self._entries(
            f"SELECT id FROM words CROSS JOIN entries ON id = words.rowid % {2**ENTRY_BITS} "
            f"WHERE words MATCH ? {only} ORDER BY words.rowid LIMIT ?",
            *(" ".join(words) + ("*" if unfinished else ""), limit),
        )

    def identified(self, identifier: str) -> list[Entry]:
        """Entries with `NCBI gene:…` or `Uniprot:…`; a retired one gives its successors'."""
        if found := self.holding(identifier):
            return found
        successors = self.successors(identifier)
        return list(dict.fromkeys(entry for each in successors for entry in self.holding(each)))

    def holding(self, identifier: str) -> list[Entry]:
        """As `identified`, without following a retired identifier."""
        return [self._entry(number) for (number,) in self._holders(identifier)]

    def knows(self, identifier: str) -> bool:
        """Whether it is in use here, or known to be retired."""
        return bool(self.holding(identifier)) or self.is_retired(identifier)

    def successors(self, identifier: str) -> list[str]:
        """What replaced a retired identifier; nothing for a withdrawn, current or unknown one."""
        sql = "SELECT successor FROM retired WHERE identifier = ? AND successor != ''"
        return [successor for (successor,) in self._query(sql, without_isoform(identifier))]

    def is_retired(self, identifier: str) -> bool:
        """Whether its provider merged, split or withdrew it. An unknown one is not retired."""
        sql = "SELECT 1 FROM retired WHERE identifier = ?"
        return bool(self._query(sql, without_isoform(identifier))) and not self.holding(identifier)

    def retirements(self) -> list[tuple[str, str]]:
        """Each retired identifier with a successor, which is empty for a withdrawn one."""
        return self.index.retirements()

    def orthologs(self, entry: Entry, *, organisms: Sequence[int] = ()) -> list[Entry]:
        """The same gene in other organisms, the best supported first."""
        members = [
            self._entry(number)
            for family in entry.families
            for tax_id, number in self._family(family)
            if tax_id != entry.tax_id
            and (tax_id in organisms if organisms else tax_id not in self._rare_order)
        ]
        return list({member.key: member for member in members}.values())

    def cell_line(self, name: str) -> tuple[str, ...]:
        """Cellosaurus accessions, such as `CVCL_0030`; the likeliest first."""
        return self.vocabularies.cell_line(name)

    def taxon(self, name: str) -> int | None:
        """The taxonomy id of a scientific, short or common name, even without entries."""
        return self.vocabularies.taxon(name)

    def family(self, identifier: str) -> Family | None:
        return self.vocabularies.family(identifier)

    def family_named(self, name: str) -> Family | None:
        return self.vocabularies.family_named(name)

    def members(self, family: Family, tax_id: int) -> list[Entry]:
        """The family's genes in one organism, by way of the human ones; the most studied first."""
        found = (n for gene in family.members for its, n in self._family(gene) if its == tax_id)
        return sorted(map(self._entry, dict.fromkeys(found)), key=lambda entry: -entry.papers)

    def summary(self, entry: Entry) -> str:
        """NCBI's paragraph on the gene, where an update brought one."""
        return self.summary_of(entry.gene_id or "")

    def summary_of(self, gene_id: str) -> str:
        rows = self._query("SELECT summary FROM summaries WHERE gene_id = ?", gene_id)
        return rows[0][0] if rows else ""

    def coverage(self, tax_id: int) -> Literal["absent", "thin", "full"]:
        """An update would bring a thin organism many genes, proteins or identifiers."""
        organism = self.organisms.get(tax_id)
        if not organism or organism.tax_id not in self._organisms_held:
            return "absent"
        return "full" if organism.full else "thin"

    @cached_property
    def _organisms_held(self) -> frozenset[int]:
        return frozenset(+self.entry_counts())

    def entries(self, organisms: Sequence[int] = ()) -> Iterator[Entry]:
        """Those of some organisms, or of all."""
        condition = f"tax_id IN ({_listed(organisms)})" if organisms else "1"
        return map(self._shown, self.index.each_entry(condition))

    def entry_counts(self) -> Counter[int]:
        """How many entries each taxonomy id has."""
        return Counter(dict(self._query("SELECT tax_id, entries FROM organisms")))

    def studied_names(self) -> list[str]:
        """Symbols and synonyms of the much studied genes, in every main organism."""
        rows = self._query(
            "SELECT symbol, synonyms FROM entries WHERE papers >= ? AND swissprot != '' "
            "AND tax_id IN (SELECT tax_id FROM organisms WHERE main)",
            WELL_STUDIED_PAPERS,
        )
        return [name for symbol, synonyms in rows for name in (symbol, *split_values(synonyms)[:1])]

    @cached_property
    def lexicons(self) -> dict[str, Lexicon]:
        """`folded` and `cased` hold the starter's main organisms, whatever was updated since."""
        return self._read_lexicons()

    @cached_property
    def _postings(self) -> dict[str, Postings]:
        rows = self._query("SELECT name, hashes, numbers, width FROM postings")
        return {name: Postings.from_blobs(*blobs) for name, *blobs in rows}

    @cached_property
    def _rare_order(self) -> dict[int, int]:
        return {each.tax_id: at for at, each in enumerate(self.organisms.all()) if not each.main}

    @cached_property
    def _adopted(self) -> set[int]:
        """The lab's organisms are main ones, though the index does not know it."""
        return self._indexed_as_rare - self._rare_order.keys()

    def _in_rare_order(self, tax_ids: Iterable[int]) -> list[int]:
        return sorted(self._rare_order.keys() & tax_ids, key=self._rare_order.__getitem__)

    def _write_scope(self, *organisms: int) -> str:
        """The condition on `names` for these organisms, or else for the main ones."""
        if organisms:
            parts = {int(tax_id in self._indexed_as_rare) for tax_id in organisms}
            return f"rare IN ({_listed(parts)}) AND tax_id IN ({_listed(organisms)})"
        if self._adopted:
            return f"rare IN (0, 1) AND (NOT rare OR tax_id IN ({_listed(self._adopted)}))"
        return "rare = 0"

    def _read_lexicons(self) -> dict[str, Lexicon]:
        return {
            name: Lexicon(np.frombuffer(hashes, "<u8"), np.frombuffer(classes, np.uint8))
            for name, hashes, classes in self._query("SELECT name, hashes, classes FROM lexicons")
        }

    def _entries(self, sql: str, *values: object) -> list[Entry]:
        return [self._entry(number) for (number,) in self._query(sql, *values)]

    def _rows_named(self, folded: str, organisms: Sequence[int] = ()) -> list[tuple[int, ...]]:
        """The taxonomy id, entry, source and position of each use of the name."""
        rows = self._named(folded, False)
        if not self._indexed_as_rare.isdisjoint(organisms or self._adopted):
            rows = rows + self._named(folded, True)
        if organisms:
            return [row for row in rows if row[0] in organisms]
        return [row for row in rows if row[0] not in self._rare_order]

    def _read_named(self, folded: str, rare: bool) -> list[tuple[int, ...]]:
        sql = "SELECT tax_id, entry, source, position FROM names WHERE rare = ? AND folded = ?"
        return self._query(sql, rare, folded)

    def _read_holders(self, identifier: str) -> list[tuple[int, ...]]:
        stored = _STORED_AS.fullmatch(without_isoform(identifier))
        return self._postings["identifiers"].of(stored[stored.lastindex or 0]) if stored else []

    def _read_family(self, family: str) -> list[tuple[int, ...]]:
        return self._postings["orthologs"].of(family)

    def _read_entry(self, number: int) -> Entry:
        return self._shown(self.index.entry(number))

    def _shown(self, entry: Entry) -> Entry:
        """What an entry of the index is to callers."""
        return entry


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(str(int(number)) for number in numbers)
