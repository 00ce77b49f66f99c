"""From a paper's mentions to the rows of its gene table."""

from bioid_core.genes.mentions import GeneMention
from bioid_core.genes.rows import GeneRow
from bioid_core.genes.table import gene_rows

__all__ = ["GeneMention", "GeneRow", "gene_rows"]
