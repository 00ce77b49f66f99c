"""Between knowledge-base entries and the identifiers that decisions store."""

from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import Entry
from bioid_core.text.captions import Kind
from bioid_core.text.identifiers import UNIPROT
from db.records import Pick


def entry_of(kb: KnowledgeBase, identifier: str) -> Entry | None:
    """An accession can belong to several genes; an entry whose key it is comes first."""
    entries = kb.identified(identifier)
    return next((entry for entry in entries if entry.key == identifier), next(iter(entries), None))


def pick_as_given(kb: KnowledgeBase, identifier: str) -> Pick:
    """The identifier stays as it is, whether or not the knowledge base has it."""
    entry = entry_of(kb, identifier)
    return Pick(identifier, entry.symbol, entry.tax_id, entry.key) if entry else Pick(identifier)


def pick_for(kb: KnowledgeBase, key: str, kind: Kind, accession: str = "") -> Pick:
    """The entry's identifier for a gene or a protein. A protein may name its accession."""
    named = UNIPROT + accession if accession and kind == "protein" else ""
    if (entry := entry_of(kb, key)) is None:
        return Pick(named or key)
    return Pick(named or entry.identifier(kind), entry.symbol, entry.tax_id, entry.key)
