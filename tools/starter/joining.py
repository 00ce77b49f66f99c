"""Joins a protein that has no GeneID with its gene, where the two go by different symbols."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import HUMAN
from bioid_core.kb.updating.revising.priors import VERTEBRATES
from bioid_core.text.folding import fold
from tools.starter.tables import unambiguous
from tools.starter.taxonomy import Taxonomy

Keys = Callable[[Entry], Iterable[str]]

_ARABIDOPSIS = 3702


def join_duplicates(entries: dict[int, list[Entry]], taxonomy: Taxonomy) -> None:
    """Each rule gives a protein's keys and a gene's; the surest rules come first."""
    humans = [entry for entry in entries[HUMAN] if entry.gene_id]
    by_mnemonic = unambiguous((name, e.gene_id or "") for e in humans for name in e.mnemonics)
    relatives: dict[str, list[Entry]] = defaultdict(list)
    for entry in (e for group in entries.values() for e in group if e.homologene):
        relatives[entry.homologene].append(entry)

    def human_namesakes(protein: Entry) -> list[str]:
        return [by_mnemonic[name] for name in protein.mnemonics if name in by_mnemonic]

    for organism in taxonomy.main:
        group = entries[organism.tax_id]
        group = _join(group, _accessions, _accessions, sure=True)
        group = _join(group, _references, _references, sure=True)
        group = _join(group, _symbol, _symbol)
        group = _join(group, _symbol, _swissprot_spelling)
        group = _join(group, _stated_names, _names)
        group = _join(group, _symbol, partial(_renamed_as_relatives, relatives))
        if taxonomy.group(organism.tax_id) in VERTEBRATES:
            group = _join(group, human_namesakes, lambda gene: gene.human_orthologs[:1])
        entries[organism.tax_id] = group


def _join(entries: list[Entry], of_protein: Keys, of_gene: Keys, sure: bool = False) -> list[Entry]:
    """Unless the rule is `sure`, the pair must be each other's only match, and the gene bare."""
    genes = unambiguous((k, at) for at, e in enumerate(entries) if e.gene_id for k in of_gene(e))
    ties = unambiguous(
        (at, genes[key])
        for at, entry in enumerate(entries)
        if not entry.gene_id
        for key in of_protein(entry)
        if key in genes
    )
    if not sure:
        only = unambiguous((gene, protein) for protein, gene in ties.items())
        ties = {protein: gene for gene, protein in only.items() if not entries[gene].swissprot}
    joined = list(entries)
    for protein, gene in ties.items():
        both = joined[gene].joined(entries[protein])
        if of_gene is _swissprot_spelling:  # It is the one that papers use.
            both = replace(both, symbol=entries[protein].symbol).joined(both)
        joined[gene] = both
    return [entry for at, entry in enumerate(joined) if at not in ties]


def _accessions(entry: Entry) -> tuple[str, ...]:
    return entry.swissprot


def _references(entry: Entry) -> tuple[str, ...]:
    return entry.cross_references


def _symbol(entry: Entry) -> list[str]:
    # Punctuation stays: Arabidopsis has both PIP2-1 and PIP21.
    return [re.sub("[;.]", "-", entry.symbol.lower())]


def _swissprot_spelling(gene: Entry) -> list[str]:
    """TAIR writes AtMPK3 and APG8A where Swiss-Prot has MPK3 and ATG8A."""
    symbol = re.sub("^apg(?=[5789]|12)", "atg", re.sub("^at-?(?=[a-z]{2})", "", _symbol(gene)[0]))
    return [symbol] if gene.tax_id == _ARABIDOPSIS else []


def _names(entry: Entry) -> list[str]:
    return [name.lower() for name in (entry.symbol, *entry.synonyms)]


def _stated_names(protein: Entry) -> list[str]:
    return [name for name in _names(protein) if len(name) > 2]


def _renamed_as_relatives(relatives: dict[str, list[Entry]], gene: Entry) -> list[str]:
    """APG8A is ATG8A, since its relative in yeast, ATG8, was APG8."""
    stem, ending = re.fullmatch(r"(.*?)((?<=[0-9])[a-z])?", gene.symbol.lower()).groups("")  # type: ignore[union-attr]
    return [
        fold(relative.symbol) + ending
        for relative in relatives.get(gene.homologene, ())
        if relative.tax_id != gene.tax_id and stem in _names(relative)[1:]
    ]
