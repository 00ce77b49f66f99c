"""Ties entries to their human orthologs, and estimates how much each is studied."""

import re
from collections import defaultdict
from dataclasses import replace

from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import HUMAN
from bioid_core.kb.updating.revising.priors import estimated_papers, plain_symbol
from bioid_core.text.folding import fold
from tools.starter.tables import Sources, unambiguous
from tools.starter.taxonomy import Taxonomy

_HCOP_ORGANISMS = {
    "cattle": 9913,
    "chicken": 9031,
    "dog": 9615,
    "pig": 9823,
    "s.cerevisiae": 559292,
    "s.pombe": 4896,
    "xenopus": 8364,
    "zebrafish": 7955,
}
_LEAST_SUPPORT = 3
_MOST_ORTHOLOGS = 3


def add_listed(sources: Sources, entries: dict[int, list[Entry]]) -> None:
    """From HGNC, HCOP and HomoloGene, for entries that have no ortholog yet."""
    humans = [entry for entry in entries[HUMAN] if entry.gene_id]
    by_symbol = unambiguous((entry.symbol, entry.gene_id or "") for entry in humans)
    listed: dict[object, list[str]] = defaultdict(list)
    for row in sources.rows("more/hgnc.tsv.xz"):
        if gene_id := row["NCBI Gene ID(supplied by NCBI)"]:
            for reference in re.findall(r"\b(?:MGI|RGD):[0-9]+", "\t".join(row.values())):
                listed[reference].append(gene_id)
    support: dict[tuple[int, str, str], set[str]] = defaultdict(set)
    for row in sources.rows("more/hcop.tsv.xz"):
        if row["human_symbol"] in by_symbol and row["symbol"] != "-":
            pair = _HCOP_ORGANISMS[row["organism"]], row["symbol"], row["human_symbol"]
            support[pair].update(row["support"].split(","))
    for (tax_id, symbol, human), backers in sorted(support.items(), key=lambda p: -len(p[1])):
        if len(backers) >= _LEAST_SUPPORT:
            listed[tax_id, symbol].append(by_symbol[human])
    for entry in sorted(humans, key=lambda entry: -entry.papers):
        if entry.homologene:
            listed[entry.homologene].append(entry.gene_id or "")
    for tax_id, group in entries.items():
        for at, entry in enumerate(group if tax_id != HUMAN else ()):
            keys = (*entry.cross_references, (tax_id, entry.symbol), entry.homologene)
            found = next((listed[key] for key in keys if key in listed), None)
            if found and not entry.human_orthologs:
                group[at] = replace(entry, human_orthologs=tuple(found[:_MOST_ORTHOLOGS]))


def add_namesakes(entries: dict[int, list[Entry]], taxonomy: Taxonomy) -> None:
    """Swiss-Prot gives animals' orthologs one mnemonic, and vertebrates share symbols too."""
    humans = [entry for entry in entries[HUMAN] if entry.gene_id]
    by_mnemonic = unambiguous((name, e.gene_id) for e in humans for name in e.mnemonics)
    by_symbol = unambiguous((fold(e.symbol), e.gene_id) for e in humans)
    for tax_id, group in entries.items():
        kind = taxonomy.group(tax_id)
        if tax_id == HUMAN or kind not in ("mammal", "vertebrate", "invertebrate"):
            continue
        for at, entry in enumerate(group):
            found = [by_mnemonic.get(name) for name in entry.mnemonics]
            if kind != "invertebrate":
                found.insert(0, by_symbol.get(fold(plain_symbol(entry))))
            if not entry.human_orthologs and (gene_id := next(filter(None, found), None)):
                group[at] = replace(entry, human_orthologs=(gene_id,))


def add_papers(entries: dict[int, list[Entry]], main: set[int]) -> None:
    """Only human genes have counts. Others take their ortholog's, or an estimate if higher."""
    papers = {entry.gene_id: entry.papers for entry in entries[HUMAN]}
    for tax_id, group in entries.items():
        for at, entry in enumerate(group if tax_id != HUMAN else ()):
            inherited = papers.get(entry.human_orthologs[0], 0) if entry.human_orthologs else 0
            estimate = estimated_papers(entry) if tax_id in main or entry.name else 0
            if count := max(inherited, estimate):
                group[at] = replace(entry, papers=count)
