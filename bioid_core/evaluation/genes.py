"""Scores an article's gene table. A gene counts once, however often it is named."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.matching import scores
from bioid_core.genes import GeneRow
from bioid_core.text.captions import Caption
from bioid_core.text.identifiers import GENE, UNIPROT

_STUDIED_ROLES = ("intervention", "assayed")


class GeneTally(NamedTuple):
    right: int = 0
    rows: int = 0
    found: int = 0
    expected: int = 0

    @classmethod
    def total(cls, tallies: Iterable["GeneTally"]) -> "GeneTally":
        return cls(*map(sum, zip(*tallies, strict=True)))

    def scores(self) -> dict[str, float]:
        return scores(*self)


class GoldGenes:
    """Those of one article's complete captions. A mention's alternatives are one gene."""

    def __init__(self, captions: Sequence[Caption], classes: Classes) -> None:
        self._classes = classes
        mentions = [(c.text[a.start : a.end].lower(), a) for c in captions for a in c.annotations]
        linked = [each for _, each in mentions if each.identifiers]
        self._genes = {classes.of(each.identifiers) for each in linked}
        studied = (each for each in linked if each.details.get("role") in _STUDIED_ROLES)
        self._studied = {classes.of(each.identifiers) for each in studied}
        self._unlinked = {text for text, _ in mentions}
        self._unlinked -= {text for text, each in mentions if each.identifiers}

    def is_right(self, row: GeneRow, *, studied: bool = False) -> bool | None:
        """None for a row without an ID, or with one for a name that the gold leaves without."""
        own = self._identifiers(row)
        if any(own & gene for gene in (self._studied if studied else self._genes)):
            return True
        is_unjudged = not own or {name.lower() for name in row.spellings} <= self._unlinked
        return None if is_unjudged else False

    def tally(self, rows: Sequence[GeneRow], *, studied: bool = False) -> GeneTally:
        offered = [r for r in rows if not r.is_doubtful and (not studied or r.use == "studied")]
        judged = [self.is_right(row, studied=studied) for row in offered]
        given = frozenset().union(*map(self._identifiers, offered))
        wanted = self._studied if studied else self._genes
        found = sum(not given.isdisjoint(gene) for gene in wanted)
        return GeneTally(judged.count(True), len(judged) - judged.count(None), found, len(wanted))

    def _identifiers(self, row: GeneRow) -> frozenset[str]:
        genes = (GENE + each for each in row.gene_ids)
        return self._classes.of((*genes, *(UNIPROT + each for each in row.accessions)))
