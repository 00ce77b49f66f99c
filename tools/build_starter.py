"""Builds the starter knowledge base's tables from a folder of source tables.

    python -m tools.build_starter SOURCES

The folder holds tables from the packages in the credits: genes.tsv.xz, organisms.tsv and
secondary_accessions.tsv.xz, and in more/ the .tsv.xz tables swissprot_2026, uniprot_2018, hgnc,
model_organism_ids, ensembl_names, hcop, mirbase, cell_lines, taxonomy and taxonomy_synonyms, with
uniprot_codes.tsv and famplex/. No row comes from an annotated corpus. Afterwards, raise `VERSION`
and set `ENTRY_COUNT` in kb/index/starter.py. If genes' names have changed, train the models again.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bioid_core.kb.entry import Entry
from bioid_core.kb.index.columns import ENTRY_COLUMNS, as_cell, as_columns
from bioid_core.kb.organisms import ORGANISM_COLUMNS
from bioid_core.kb.updating.revising.fullness import has_identifiers
from bioid_core.support.home import PACKAGE_DATA
from tools.starter import vocabularies
from tools.starter.genes import gather_entries
from tools.starter.tables import Sources, write_table
from tools.starter.taxonomy import Taxonomy

# An organism is covered in full where this many entries have both a GeneID and an accession.
_FULL = {"fungus": 4_000, "bacterium": 4_000}
_FULL_OTHERWISE = 15_000


def build(sources: Sources, folder: Path) -> None:
    taxonomy = Taxonomy(sources)
    entries = gather_entries(sources, taxonomy)
    counts = Counter({tax_id: len(group) for tax_id, group in entries.items()})
    organisms = [
        replace(
            each,
            full=sum(bool(e.gene_id and e.accessions) for e in entries[each.tax_id])
            >= _FULL.get(each.group, _FULL_OTHERWISE)
            and has_identifiers(each.tax_id, entries[each.tax_id]),
        )
        for each in taxonomy.organisms(counts)
    ]
    rows = ([as_cell(getattr(each, name)) for name in ORGANISM_COLUMNS] for each in organisms)
    write_table(folder / "organisms.tsv", ORGANISM_COLUMNS, rows)

    main = [e for each in organisms if each.main for e in entries[each.tax_id]]
    rare = [e for each in organisms if not each.main for e in entries[each.tax_id]]
    # Most rare entries are an accession and a symbol, and few columns are quicker to index.
    brief = ("tax_id", "symbol", "swissprot", "entry_names")
    proteins = [e for e in rare if _has_only(e, brief)]
    _write_entries(folder / "genes.tsv.xz", main + [e for e in rare if not _has_only(e, brief)])
    _write_entries(folder / "proteins.tsv.xz", sorted(proteins, key=lambda e: e.entry_names), brief)

    retired = sources.rows("secondary_accessions.tsv.xz")
    write_table(
        folder / "secondary_accessions.tsv.xz",
        ("secondary", "primary"),
        sorted(list(row.values()) for row in retired),
    )
    taxonomy.write(folder, counts)
    vocabularies.write_cell_lines(sources, folder)
    vocabularies.write_families(sources, folder, entries)
    print(f"{len(main):,} entries of the main organisms, {len(rare):,} of the others")
    print(f"{len(organisms):,} organisms")


def _has_only(entry: Entry, columns: tuple[str, ...]) -> bool:
    return not any(getattr(entry, name) for name in ENTRY_COLUMNS if name not in columns)


def _write_entries(
    path: Path, entries: list[Entry], names: tuple[str, ...] = ENTRY_COLUMNS
) -> None:
    columns = as_columns(entries)
    write_table(path, names, zip(*(columns[name] for name in names), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("--into", type=Path, default=PACKAGE_DATA / "kb")
    arguments = parser.parse_args()
    build(Sources(arguments.sources), arguments.into)
