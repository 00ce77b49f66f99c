"""One row of the gene table: a gene, a family, or a name without an ID."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import mode

from bioid_core.genes.mentions import GeneMention
from bioid_core.kb.entry import Entry
from bioid_core.kb.links import curie, model_organism_id, parse_cross_reference
from bioid_core.text.captions import Use
from bioid_core.text.identifiers import GENE, UNIPROT

SURE = 0.85
"""A row with less confidence is worth a curator's look."""
DOUBTFUL = 0.35
"""With less, the table gives no ID until a curator accepts it. Most such rows are wrong."""

_LIKELY_GENE = 0.7
# One slip in the roles of a much-used control should not make it a subject of the paper.
_STUDIED_SHARE = 0.2


@dataclass(slots=True, eq=False)
class GeneRow:
    key: str
    """Unique in its article: an entry's key, a family's with its organism, or `name:` and one."""
    symbol: str
    tax_id: int = 0
    family: str = ""
    entries: list[Entry] = field(default_factory=list)
    """One, or a family's members. None for an identifier that the knowledge base lacks."""
    identifiers: list[str] = field(default_factory=list)
    """As its mentions have them."""
    mentions: list[GeneMention] = field(default_factory=list)
    confidence: float | None = None
    """The chance that the models' answer is right, until a curator has decided a mention."""

    @property
    def is_tag(self) -> bool:
        return not self.identifiers and all(each.is_tag for each in self.mentions)

    @property
    def is_decided(self) -> bool:
        return any(each.status == "decision" for each in self.mentions)

    @property
    def needs_check(self) -> bool:
        return self._is_open and not self.is_tag and (self.confidence or 0) < SURE

    @property
    def is_doubtful(self) -> bool:
        is_unlikely = self.confidence is not None and self.confidence < DOUBTFUL
        return is_unlikely and bool(self.identifiers) and self._is_open

    @property
    def is_unlikely_gene(self) -> bool:
        """One unsure span without an ID is more often a strain, a drug or a plain word."""
        (first, *others), lacks_id = self.mentions, self.is_doubtful or not self.identifiers
        is_unsure = first.chance("confidence") < _LIKELY_GENE and self.no_id_reason != "new gene"
        return lacks_id and self._is_open and not others and is_unsure

    @property
    def worth(self) -> float:
        """How much a decision on it is expected to mend, in the table and among the mentions."""
        is_gene = max(each.chance("confidence") for each in self.mentions)
        # A tool, a control or a name without an ID is less often a gene that the table lacks.
        weight = (1 if self.identifiers else 0.5) * (1 if self.use == "studied" else 0.5)
        return (1 - (self.confidence or 0)) * is_gene * weight * math.sqrt(len(self.mentions))

    @property
    def use(self) -> Use:
        if stated := [use for each in self.mentions if (use := each.stated_use)]:
            return mode(stated)
        if self.is_tag:
            return "tool"
        uses = [each.use for each in self.mentions]
        is_studied = uses.count("studied") > _STUDIED_SHARE * len(uses)
        return "studied" if is_studied else mode(uses)

    @property
    def spellings(self) -> list[str]:
        """A member of a list is written out: `ERK2`, not `2`."""
        return distinct(each.spelling for each in self.mentions)

    @property
    def variants(self) -> list[str]:
        return distinct(part for each in self.mentions for part in each.variant.split("|"))

    @property
    def panels(self) -> list[str]:
        return distinct(each.panel for each in self.mentions)

    @property
    def no_id_reason(self) -> str:
        if self.identifiers:
            return "too doubtful" if self.is_doubtful else ""
        decided = [each for each in self.mentions if each.status == "decision"]
        reasons = distinct(each.detail("no_id_reason") for each in decided or self.mentions)
        return "|".join(reasons) or "no reason given"

    @property
    def gene_ids(self) -> list[str]:
        own = (entry.gene_id or "" for entry in self.entries)
        return distinct((*own, *self._bare(GENE, self._unknown)))

    @property
    def accessions(self) -> list[str]:
        """Those that were chosen, or else each entry's first."""
        first = (entry.accessions[0] for entry in self.entries if entry.accessions)
        return distinct(self._bare(UNIPROT, self.identifiers)) or distinct(first)

    @property
    def model_organism_ids(self) -> list[str]:
        foreign = (each for each in self._unknown if not each.startswith((GENE, UNIPROT)))
        given = (curie(known) if (known := parse_cross_reference(e)) else e for e in foreign)
        return distinct((*map(model_organism_id, self.entries), *given))

    @property
    def _is_open(self) -> bool:
        return all(each.status == "suggestion" for each in self.mentions)

    @property
    def _unknown(self) -> list[str]:
        return [] if self.entries else self.identifiers

    @staticmethod
    def _bare(prefix: str, identifiers: Iterable[str]) -> list[str]:
        return [each.removeprefix(prefix) for each in identifiers if each.startswith(prefix)]


def distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))
