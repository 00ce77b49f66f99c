"""Which organism a mention is in, for each gene that it may be."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from bioid_core.linker.evidence import Evidence
from bioid_core.linker.names.glossary import Gloss
from bioid_core.linker.organisms.requirements import Requirement
from bioid_core.linker.ranking.judged import JudgedArticle
from bioid_core.linker.ranking.options import Array, Options
from bioid_core.linker.ranking.weights import Weights, weighted

# Some is left outside, so that the other organisms' entries keep their order among the five.
_REQUIRED_SHARE = 0.97


class OrganismChoice:
    def __init__(self, article: JudgedArticle, evidence: Evidence) -> None:
        self._article = article
        self.chosen = Counter(tax_id for _, tax_id in {(n, e.tax_id) for n, e in evidence.choices})
        """How many names the curator has linked in each organism."""

    def columns(
        self, options: Options, mentions: list[int], glosses: Sequence[Gloss]
    ) -> dict[str, Any]:
        """Mentions × entries."""
        tax_ids = [entry.tax_id for entry in options.entries]
        columns: dict[str, Any] = {"network": np.log(options.chances)}
        if self.chosen:
            chosen = np.array([self.chosen[each] for each in tax_ids])
            columns["chosen"] = chosen / (self.chosen.total() + 0.5)
        if sources := [gloss.tax_id for gloss in glosses if gloss.tax_id]:
            free = [self._article.origins[mention] != "host" for mention in mentions]
            columns["source in the paper"] = np.outer(free, options.inside(sources))
        return columns


def organism_chances(
    columns: dict[str, Any],
    options: Options,
    requirements: Sequence[Requirement | None],
    weights: Weights,
) -> Array:
    """Mentions × entries; each gene's sum to one."""
    same_gene = options.members @ options.members.T
    odds = np.exp(weighted(columns, weights.organism))
    chances = odds / (odds @ same_gene)
    for organisms in {each.organisms for each in requirements if each}:
        rows = [at for at, each in enumerate(requirements) if each and each.organisms == organisms]
        inside = chances[rows] * options.inside(organisms)
        totals = inside @ same_gene
        required = inside / np.maximum(totals, 1e-300)
        chances[rows] += _REQUIRED_SHARE * (totals > 0) * (required - chances[rows])
    return chances
