"""Between knowledge-base entries and the identifiers that decisions store."""

from collections.abc import Collection

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.text.captions import Kind
from bioid_core.text.identifiers import UNIPROT
from db.records import LinkedId


def linked_as_given(kb: KnowledgeBase, identifier: str, hints: Collection[str] = ()) -> LinkedId:
    """The identifier stays as it is, whether or not the knowledge base has it."""
    entry = entry_of(kb, identifier, hints)
    return (
        LinkedId(identifier, entry.symbol, entry.tax_id, entry.key)
        if entry
        else LinkedId(identifier)
    )


def linked_id(kb: KnowledgeBase, key: str, kind: Kind, accession: str = "") -> LinkedId:
    """The entry's identifier for a gene or a protein. A protein may name its accession."""
    named = UNIPROT + accession if accession and kind == "protein" else ""
    if (entry := entry_of(kb, key)) is None:
        return LinkedId(named or key)
    return LinkedId(named or entry.identifier(kind), entry.symbol, entry.tax_id, entry.key)
