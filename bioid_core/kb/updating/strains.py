"""NCBI files the genes of many microbes under the strain that was sequenced."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import Organism
from bioid_core.kb.updating import ncbi, uniprot
from bioid_core.kb.updating.tables import Table


def reference_strains(
    kb: KnowledgeBase, organisms: Sequence[Organism], paths: Sequence[Path]
) -> dict[int, int]:
    """By organism, its strain with the most genes in the files, if that has more than it has."""
    lacking = {each.tax_id: each for each in organisms if not each.full}
    if not lacking:
        return {}
    sizes, linked = _genes_by_taxon(paths)
    own = {tax_id for each in kb.organisms for tax_id in (each.tax_id, *each.same_as)}
    strains: dict[int, int] = {}
    for taxon, size in sizes.most_common():
        if lineage := kb.vocabularies.lineage(taxon):
            above = [each.tax_id for each in lineage[1:] if each.species]
        else:  # The taxonomy at hand is partial, but a species' proteins point to their genes.
            above = [tax_id for tax_id, _ in linked[taxon].most_common(1)]
        for organism in [lacking[each] for each in above if each in lacking][:1]:
            held = sum(sizes[each] for each in (organism.tax_id, *organism.same_as))
            # SARS-CoV-2 is of SARS-CoV's species, and its name shows that it is no mere strain.
            known = kb.organisms.exactly(taxon)
            is_named = known and known.common_name not in ("", organism.common_name)
            if size > held and taxon not in own and not is_named:
                strains.setdefault(organism.tax_id, taxon)
    return strains


def _genes_by_taxon(paths: Sequence[Path]) -> tuple[Counter[int], dict[int, Counter[int]]]:
    """How many genes each taxon has, and how many of those each taxon's proteins point to."""
    encoding = {
        gene_id.strip(): tax_id
        for path in paths
        for tax_id, cell in _by_taxon(Table.find(path, uniprot.is_export), "organismid")
        for gene_id in cell.split(";")
    }
    sizes, linked = Counter[int](), defaultdict[int, Counter[int]](Counter)
    for path in paths:
        for tax_id, gene_id in _by_taxon(Table.find(path, ncbi.is_gene_info), "taxid"):
            sizes[tax_id] += 1
            if gene_id in encoding:
                linked[tax_id][encoding[gene_id]] += 1
    return sizes, linked


def _by_taxon(table: Table | None, column: str) -> Iterator[tuple[int, str]]:
    if table and {column, "geneid"} <= set(table.columns):
        rows = table.skimmed(column, "geneid")
        yield from ((int(t), cell) for t, cell in rows if t.isdecimal() and len(t) < 10)
