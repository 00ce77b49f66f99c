"""What an index names besides genes: taxa, cell lines, and families and complexes."""

from dataclasses import dataclass
from functools import lru_cache

from bioid_core.kb.index.columns import split_values
from bioid_core.kb.index.reading import IndexFile
from bioid_core.kb.organisms import Organism, as_organism
from bioid_core.text.folding import fold


@dataclass(frozen=True, slots=True)
class Family:
    identifier: str
    """Such as `FamPlex:ERK`."""
    name: str
    members: tuple[str, ...]
    """Human GeneIDs, those of the families within it too."""


class Vocabularies:
    def __init__(self, index: IndexFile) -> None:
        self._index = index
        self.family_named = lru_cache(5_000)(self._read_family_named)
        self.lineage = lru_cache(5_000)(self._read_lineage)

    def taxon(self, name: str) -> int | None:
        rows = self._index.query("SELECT tax_id FROM taxon_names WHERE folded = ?", fold(name))
        return rows[0][0] if rows else None

    def cell_line(self, name: str) -> tuple[str, ...]:
        rows = self._index.query("SELECT accessions FROM cell_lines WHERE folded = ?", fold(name))
        return split_values(rows[0][0]) if rows else ()

    def family(self, identifier: str) -> Family | None:
        sql = "SELECT name, members FROM gene_families WHERE identifier = ?"
        rows = self._index.query(sql, identifier)
        return Family(identifier, rows[0][0], split_values(rows[0][1])) if rows else None

    def _read_family_named(self, name: str) -> Family | None:
        rows = self._index.query("SELECT identifier FROM family_names WHERE folded = ?", fold(name))
        return self.family(rows[0][0]) if rows else None

    def _read_lineage(self, tax_id: int) -> list[Organism]:
        """The taxon and its ancestors, the nearest first."""
        rows = self._index.rows("SELECT *, 0 AS main FROM taxa WHERE tax_id = ?", tax_id)
        return [as_organism(rows[0]), *self.lineage(rows[0]["parent"])] if rows else []
