"""What the grammar asks of the knowledge base, where a form alone does not settle it."""

from functools import lru_cache

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import HUMAN
from bioid_core.text.folding import fold

WORM, FLY, ZEBRAFISH, ARABIDOPSIS = 6239, 7227, 7955, 3702
BACTERIA = 511145, 224308, 99287


class KnownNames:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._bearers = lru_cache(5_000)(lambda name: kb.bearers(fold(name)))

    def __call__(self, name: str, tax_id: int | None = None) -> bool:
        """Whether a gene has this name, in that organism or in any of the main ones."""
        return any(tax_id in (None, its) for its, _, _ in self._bearers(name))

    def is_symbol(self, name: str, tax_id: int | None = None) -> bool:
        bearers = self._bearers(name)
        return any(tax_id in (None, its) and source == "symbol" for its, source, _ in bearers)

    def is_plant_allele(self, name: str) -> bool:
        """As `flc-3`."""
        gene = name.rpartition("-")[0]
        return gene[:2].islower() and self(gene, ARABIDOPSIS) and not self(name, ARABIDOPSIS)

    def is_written(self, name: str) -> bool:
        """Whether a human gene's name has its signs too: `lamin A/C` is one, `CDK1/2` is none."""
        ending = name[-3:].lower()
        return self(name, HUMAN) and any(
            match.name.lower().endswith(ending) for match in self._kb.named(name, organisms=[HUMAN])
        )


known_names = lru_cache(maxsize=1)(KnownNames)
