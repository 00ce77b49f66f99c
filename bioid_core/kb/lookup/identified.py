"""The entries that an identifier means, however it is written."""

import re
from collections.abc import Collection
from dataclasses import replace

from bioid_core.kb.entry import Entry, union
from bioid_core.kb.links import parse_cross_reference, parse_locus
from bioid_core.kb.lookup.base import KnowledgeBase, NameMatch
from bioid_core.text.folding import squeeze
from bioid_core.text.identifiers import GENE, UNIPROT, parse_identifier, without_isoform

_ENTRY_NAME = re.compile("([A-Z0-9]{1,10})_[A-Z0-9]{3,5}")


def entry_of(kb: KnowledgeBase, identifier: str, hints: Collection[str] = ()) -> Entry | None:
    """An accession can belong to several genes. `hints` are keys or symbols that say which."""
    return min(
        kb.identified(identifier),
        key=lambda e: (e.key not in hints and e.symbol not in hints, e.key != identifier),
        default=None,
    )


def identified_by(kb: KnowledgeBase, text: str) -> list[Entry]:
    """By GeneID, accession, entry name, locus code, or an organism database's identifier.

    Any other text gives nothing. A malformed GeneID or accession raises InputError.
    """
    text = text.strip()
    if identifier := parse_cross_reference(text) or parse_identifier(text):
        return kb.identified(identifier)
    if locus := parse_locus(text):
        code, tax_id = locus
        matches = kb.named(code, organisms=[tax_id]) if tax_id else _everywhere(kb, code)
        # Names match without their punctuation, but F58G11.2 is not F58G1.12.
        if found := [match.entry for match in matches if match.name.lower() == code.lower()]:
            return list(dict.fromkeys(found))
    if written := _ENTRY_NAME.fullmatch(text.upper()):
        named = (match.entry for match in _everywhere(kb, written[1]))
        return list(dict.fromkeys(entry for entry in named if written[0] in entry.entry_names))
    return []


def recorded_entry(kb: KnowledgeBase, identifier: str, symbol: str, tax_id: int) -> Entry | None:
    """For an identifier that the knowledge base lacks, from what was recorded beside it.

    A model may remember it, or a rollback have taken it away. The gene itself is often still
    there, under its other identifiers. None unless it is a GeneID or an accession.
    """
    value = without_isoform(identifier).partition(":")[2]
    if not (identifier.startswith((GENE, UNIPROT)) and symbol and tax_id):
        return None
    if organism := kb.organisms.get(tax_id):
        tax_id = organism.tax_id
    if identifier.startswith(GENE):
        bare = Entry(tax_id=tax_id, gene_id=value, symbol=symbol)
    else:
        bare = Entry(tax_id=tax_id, gene_id=None, symbol=symbol, trembl=(value,))
    same = same_gene(symbol, kb.named(symbol, organisms=[tax_id]))
    return (same and with_identifiers(same, bare)) or bare


def same_gene(symbol: str, matches: list[NameMatch]) -> Entry | None:
    """The one entry with the symbol, or else with that synonym. In the fly, `Dl` is not `dl`."""
    symbols = [match for match in matches if match.source == "symbol"]
    cased = [match for match in symbols if squeeze(match.name) == squeeze(symbol)]
    found = {match.entry for match in cased or symbols or matches}
    return found.pop() if len(found) == 1 else None


def with_identifiers(entry: Entry, other: Entry) -> Entry | None:
    """None where each has a GeneID, since they are then two genes."""
    if entry.gene_id and other.gene_id:
        return None
    accessions = union(entry.trembl, other.swissprot, other.trembl)
    return replace(entry, gene_id=entry.gene_id or other.gene_id, trembl=accessions)


def _everywhere(kb: KnowledgeBase, name: str) -> list[NameMatch]:
    rare = kb.rare_bearers(name)
    return kb.named(name) + (kb.named(name, organisms=rare) if rare else [])
