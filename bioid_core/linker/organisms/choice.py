"""Which organism a mention is in, for each gene that it may be."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.names.glossary import Glossary
from bioid_core.linker.organisms.requirements import Requirement
from bioid_core.linker.ranking.judged import JudgedArticle
from bioid_core.linker.ranking.options import FLOOR, Array, Options
from bioid_core.linker.ranking.weights import Weights, weighted

# Some is left outside, so that the other organisms' entries keep their order among the five.
_REQUIRED_SHARE = 0.97
_RAT = 10116


class OrganismChoice:
    def __init__(self, article: JudgedArticle, glossary: Glossary, evidence: Evidence) -> None:
        self._glossary, self._choices = glossary, evidence.choices
        self.chosen = Counter(tax_id for _, tax_id in {(n, e.tax_id) for n, e in evidence.choices})
        """How many names the curator has linked in each organism."""
        origins = np.array(article.origins)[:, None]
        self._is_host, self._is_construct = origins == "host", origins == "construct"
        self._nearest = np.array([[cue.tax_id if cue else 0] for cue in article.nearest_cues])

    def columns(self, options: Options, mentions: list[int]) -> dict[str, Any]:
        """Mentions × entries, or a value for each entry."""
        tax_ids = np.array([entry.tax_id for entry in options.entries])
        is_host, is_construct = self._is_host[mentions], self._is_construct[mentions]
        cued, human = self._nearest[mentions] == tax_ids, tax_ids == HUMAN
        columns = {
            "network": np.log(options.chances + FLOOR),
            "cued": cued,
            "cued, the host's own gene": cued & is_host,
            "cued, a construct": cued & is_construct,
            "human, the host's own gene": human & is_host,
            "human, a construct": human & is_construct,
            "mouse": tax_ids == MOUSE,
            "rat": tax_ids == _RAT,
        }
        if self.chosen:
            chosen = np.array([self.chosen[each] for each in tax_ids.tolist()])
            columns["chosen"] = chosen / (self.chosen.total() + 0.5)
            own = [e.tax_id for name, e in self._choices if name == options.name.name]
            # A use beside another organism's cell line may well be that organism's gene.
            is_free = cued | (self._nearest[mentions] == 0)
            columns["chosen for this name"] = np.isin(tax_ids, own) & is_free
        if sources := [each.tax_id for each in self._glossary.of(options.name.name) if each.tax_id]:
            columns["source in the paper"] = options.inside(sources) & ~is_host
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
