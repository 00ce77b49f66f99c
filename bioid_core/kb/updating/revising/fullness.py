"""Whether an organism's entries have the identifiers that curators hand in."""

from collections.abc import Sequence

from bioid_core.kb.entry import Entry
from bioid_core.kb.links import WITH_OWN_DATABASE

_WITH_GENE_ID = 0.5
# NCBI lists many predicted genes that an organism's own database does not.
_WITH_OWN_ID = 0.1


def has_identifiers(tax_id: int, entries: Sequence[Entry]) -> bool:
    """No organism is called full without them, since an update may bring them."""
    genes = sum(bool(entry.gene_id) for entry in entries)
    own = sum(bool(entry.cross_references) for entry in entries)
    has_own = tax_id not in WITH_OWN_DATABASE or own >= _WITH_OWN_ID * genes
    return genes > _WITH_GENE_ID * len(entries) and has_own
