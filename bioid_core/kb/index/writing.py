"""Writes a knowledge base as one SQLite file, which is never changed afterwards."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.entry import SOURCES
from bioid_core.kb.index import starter
from bioid_core.kb.index.bulk import BulkWriter, WaitingRows
from bioid_core.kb.index.columns import ENTRY_COLUMNS, Columns, as_cell, split_values, values_of
from bioid_core.kb.index.reading import FORMAT_VERSION
from bioid_core.kb.lookup import lexicon
from bioid_core.kb.lookup.lexicon import Lexicon, LexiconBuilder, Names, line_hashes
from bioid_core.kb.lookup.postings import Postings
from bioid_core.kb.organisms import HUMAN, ORGANISM_COLUMNS, Organism
from bioid_core.support.files import replacing
from bioid_core.support.progress import Progress
from bioid_core.text.folding import fold

STORED_SOURCES = sorted(SOURCES)
"""A name's source is stored as its place here."""
ENTRY_BITS = 24
"""A row of `words` is numbered by its entry's rank, with the entry's id in these low bits."""

STEP = "Indexing the knowledge base"
_MOST_PAPERS = 2**20
_POSITION_BITS = 20
_TEXT_COLUMNS = [name for name in ENTRY_COLUMNS if name not in ("tax_id", "papers")]
_NAME_KEY = "rare, folded, tax_id, place"
_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE organisms ({", ".join(f'"{name}"' for name in ORGANISM_COLUMNS)}, entries);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, tax_id INTEGER, papers INTEGER DEFAULT 0,
    {", ".join(f"{name} DEFAULT ''" for name in _TEXT_COLUMNS)}
);
CREATE TABLE postings (name TEXT PRIMARY KEY, hashes BLOB, numbers BLOB, width INTEGER);
-- Rare organisms' names lie apart, so that look-ups in the main ones never pass over them.
CREATE TABLE placed_names ({_NAME_KEY}, PRIMARY KEY ({_NAME_KEY})) WITHOUT ROWID;
-- A name's source, entry and position are one number, which is quicker to write than three.
CREATE VIEW names AS SELECT rare, folded, tax_id, place >> {ENTRY_BITS + _POSITION_BITS} AS source,
    (place >> {_POSITION_BITS}) % {2**ENTRY_BITS} AS entry, place % {2**_POSITION_BITS} AS position
    FROM placed_names;
CREATE TABLE retired (identifier, successor, PRIMARY KEY (identifier, successor)) WITHOUT ROWID;
CREATE TABLE summaries (gene_id TEXT PRIMARY KEY, summary TEXT);
CREATE TABLE lexicons (name TEXT PRIMARY KEY, hashes BLOB, classes BLOB);
CREATE TABLE taxa (
    tax_id INTEGER PRIMARY KEY, parent INTEGER, species INTEGER, "group", scientific_name,
    common_name, synonyms
);
CREATE TABLE taxon_names (folded TEXT PRIMARY KEY, tax_id INTEGER) WITHOUT ROWID;
CREATE TABLE cell_lines (folded TEXT PRIMARY KEY, accessions) WITHOUT ROWID;
CREATE TABLE gene_families (identifier TEXT PRIMARY KEY, name, members, synonyms);
CREATE TABLE family_names (folded TEXT PRIMARY KEY, identifier) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(names, content='', detail=none, columnsize=0);
"""
_FILL_WORDS = f"""
INSERT INTO words (rowid, names)
SELECT (max({_MOST_PAPERS} - papers, 0) << {ENTRY_BITS}) + id,
    symbol || ' ' || name || ' ' || designations
FROM entries WHERE name != '' OR designations != '' ORDER BY 1
"""


@dataclass(frozen=True, kw_only=True)
class Contents:
    version: str
    organisms: Sequence[Organism]
    entries: Iterable[Columns]
    entry_count: int
    """Only for showing progress; an estimate will do."""
    retired: Iterable[tuple[str, str]]
    summaries: Iterable[tuple[str, str]] = ()
    """GeneIDs with a paragraph on each; of two for one gene, the first stays."""
    lexicons: Mapping[str, Lexicon] | None = None
    """By default, the names of the main organisms' entries."""


def write_index(contents: Contents, path: Path, progress: Progress) -> None:
    """`path` is whole or absent afterwards. Callers hold the lock."""
    progress(STEP, 0.0)
    with replacing(path) as draft, BulkWriter(draft) as file:
        _Writer(file).write(contents, progress)
    progress(STEP, 1.0)


class _Writer:
    def __init__(self, file: BulkWriter) -> None:
        self._file = file
        self._count = 0
        self._names = WaitingRows()
        self._postings: dict[str, list[Postings]] = {"identifiers": [], "orthologs": []}
        file.run(_SCHEMA)

    def write(self, contents: Contents, progress: Progress) -> None:
        self._file.insert_rows("about", [("version", contents.version)])
        rare = [each.tax_id for each in contents.organisms if not each.main]
        builder = None if contents.lexicons else LexiconBuilder()
        tax_ids = []
        for columns in (each for each in contents.entries if each["tax_id"]):
            tax_ids.append(self._add_entries(columns, rare, builder))
            progress(STEP, 0.6 * min(1.0, self._count / contents.entry_count))
        counts = dict(np.transpose(np.unique(np.concatenate(tax_ids), return_counts=True)).tolist())
        self._file.insert_rows(
            "organisms",
            (
                (*(as_cell(getattr(each, n)) for n in ORGANISM_COLUMNS), counts.get(each.tax_id, 0))
                for each in contents.organisms
            ),
        )
        self._file.insert_rows("summaries", contents.summaries)
        self._file.insert_rows("retired", contents.retired)
        self._file.run(_FILL_WORDS)
        lexicons = {**(builder.build() if builder else contents.lexicons or {})}
        lexicons["entities"] = self._add_vocabularies()
        self._file.insert_rows(
            "lexicons",
            (
                (name, each.hashes.astype("<u8").tobytes(), each.classes.tobytes())
                for name, each in lexicons.items()
            ),
        )
        self._file.insert_rows(
            "postings",
            ((name, *Postings.joined(parts).as_blobs()) for name, parts in self._postings.items()),
        )
        for share, arrays in self._names.in_order():
            progress(STEP, 0.7 + 0.29 * share)
            self._file.insert("placed_names", dict(zip(_NAME_KEY.split(", "), arrays, strict=True)))

    def _add_entries(
        self, columns: Columns, rare: list[int], builder: LexiconBuilder | None
    ) -> NDArray[np.int64]:
        tax_ids = _as_numbers(columns["tax_id"])
        numbers = np.arange(len(tax_ids)) + self._count + 1
        self._count += len(tax_ids)
        # Columns that are empty throughout are left to their defaults.
        known = {n: columns[n] for n in ENTRY_COLUMNS if any(columns.get(n, ()))}
        self._file.insert("entries", known | {"tax_id": tax_ids.tolist()})

        names = Names.of(columns)
        is_rare = np.isin(tax_ids, rare)[names.rows]
        sources = np.array([STORED_SOURCES.index(each) for each in SOURCES])[names.sources]
        places = (sources << ENTRY_BITS | numbers[names.rows]) << _POSITION_BITS | names.positions
        self._names.add(
            names.folded.sort_keys() >> np.uint64(1) | is_rare.astype(np.uint64) << np.uint64(63),
            *(is_rare.astype(np.int8), names.folded, tax_ids[names.rows], places),
        )
        if builder and len((main := names.only(~is_rare)).rows):
            papers = _as_numbers(columns["papers"])
            builder.add(main, tax_ids[main.rows], papers[main.rows])

        # GeneIDs, accessions and other databases' identifiers cannot be taken for each other.
        for name in ("gene_id", "swissprot", "trembl", "cross_references"):
            text, rows, _ = values_of(columns, name)
            found = Postings(line_hashes(text.encode()), numbers[rows, np.newaxis])
            self._postings["identifiers"].append(found)
        for name, prefix in (("gene_id", ""), ("human_orthologs", ""), ("homologene", "H")):
            text, rows, _ = values_of(columns, name)
            prefixed = (prefix + text.replace("\n", f"\n{prefix}")).removesuffix(prefix)
            families = line_hashes(prefixed.encode())
            if name == "gene_id":
                human = tax_ids[rows] == HUMAN
                families, rows = families[human], rows[human]
            members = np.column_stack([tax_ids[rows], numbers[rows]])
            self._postings["orthologs"].append(Postings(families, members))
        return tax_ids

    def _add_vocabularies(self) -> Lexicon:
        """Taxa, cell lines and families are the starter's in every version."""
        parts = []

        def add(table: str, columns: Columns, kind: int) -> None:
            self._file.insert(table, columns)
            hashes = line_hashes("\n".join([*columns["folded"], ""]).encode())
            parts.append((hashes, np.full(len(hashes), kind, np.uint8)))

        for columns in starter.table("taxa.tsv.xz"):
            self._file.insert("taxa", columns)
        for table, kind in (("taxon_names", lexicon.ORGANISM), ("cell_lines", lexicon.CELL_LINE)):
            for columns in starter.table(f"{table}.tsv.xz"):
                add(table, columns, kind)
        for columns in starter.table("families.tsv.xz"):
            self._file.insert("gene_families", columns)
            ids = columns["identifier"]
            listed = zip(ids, map(split_values, columns["synonyms"]), strict=True)
            named = {fold(name): identifier for identifier, names in listed for name in names}
            named |= zip(map(fold, columns["name"]), ids, strict=True)
            names = {"folded": list(named), "identifier": list(named.values())}
            add("family_names", names, lexicon.FAMILY)
        return Lexicon.of(parts)


def _as_numbers(cells: Sequence[str | int]) -> NDArray[np.int64]:
    """Few are distinct, so each is read once."""
    read = {cell: int(cell) for cell in set(cells)}
    return np.fromiter(map(read.__getitem__, cells), np.int64, len(cells))
