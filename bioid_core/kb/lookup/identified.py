"""The one entry that an identifier means."""

from collections.abc import Collection

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase


def entry_of(kb: KnowledgeBase, identifier: str, hints: Collection[str] = ()) -> Entry | None:
    """An accession can belong to several genes. `hints` are keys or symbols that say which."""
    return min(
        kb.identified(identifier),
        key=lambda e: (e.key not in hints and e.symbol not in hints, e.key != identifier),
        default=None,
    )
