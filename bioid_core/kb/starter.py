"""Reads the starter knowledge base that ships with the package."""

import lzma
from collections.abc import Iterator
from dataclasses import replace

from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import Organism
from bioid_core.support.home import PACKAGE_DATA
from bioid_core.text.identifiers import UNIPROT

VERSION = "starter-1"
"""Change this with the files, so that users' indexes are built again."""
DATED = "2014 to 2026"
ENTRY_COUNT = 319_766


def _rows(name: str) -> Iterator[list[str]]:
    path = PACKAGE_DATA / "kb" / name
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        next(lines)
        for line in lines:
            yield line.rstrip("\n").split("\t")


def split_values(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()


def organisms() -> list[Organism]:
    return [
        Organism(int(tax_id), scientific, common, tuple(map(int, split_values(same_as))))
        for tax_id, scientific, common, _, same_as in _rows("organisms.tsv")
    ]


def entries() -> Iterator[Entry]:
    # Human genes come first in the file, so their paper counts are known for their orthologs.
    papers: dict[str | None, int] = {}
    for row in _rows("genes.tsv.xz"):
        entry = Entry(
            tax_id=int(row[0]),
            gene_id=row[1] or None,
            symbol=row[2],
            name=row[3],
            synonyms=split_values(row[4]),
            designations=split_values(row[5]),
            gene_type=row[6],
            swissprot=split_values(row[7]),
            entry_names=split_values(row[8]),
            trembl=split_values(row[9]),
            homologene=row[10],
            human_orthologs=split_values(row[11]),
            papers=int(row[12] or 0),
        )
        if entry.papers:
            papers[entry.gene_id] = entry.papers
        elif entry.human_orthologs:
            entry = replace(entry, papers=papers.get(entry.human_orthologs[0], 0))
        yield entry


def retired() -> Iterator[tuple[str, str]]:
    """Each retired identifier with a successor."""
    for secondary, primary in _rows("secondary_accessions.tsv.xz"):
        yield UNIPROT + secondary, UNIPROT + primary
