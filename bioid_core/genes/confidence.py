"""The chance that an undecided row is right, from all its mentions and the paper's other rows.

There are two logistic regressions, which `tools/fit_gene_rows.py` fits.
"""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from bioid_core.genes.rows import GeneRow
from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.text.folding import fold

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

_SHORT_NAME = 3


def estimate(rows: Sequence[GeneRow]) -> None:
    for row, shown in zip(rows, features(rows), strict=True):
        if not row.is_decided and any(each.detail("confidence") for each in row.mentions):
            weights = _weights()["linked" if row.identifiers else "unlinked"]
            total = sum(weight * shown[name] for name, weight in weights.items())
            row.confidence = 1 / (1 + math.exp(-total))


def features(rows: Sequence[GeneRow]) -> Iterator[dict[str, float]]:
    linked = [row for row in rows if row.identifiers]
    organisms = Counter(row.tax_id for row in linked)
    spellings = Counter(fold(each.spelling) for row in rows for each in row.mentions)
    sureness = fmean(map(_best_score, linked)) if linked else 0.0
    for row in rows:
        names = set(map(fold, row.spellings))
        shown = {
            "constant": 1.0,
            "best score": _logit(_best_score(row)),
            "surest span": _logit(max(each.chance("confidence") for each in row.mentions)),
            "short name": max(map(len, names)) <= _SHORT_NAME,
            "mentions": math.log(len(row.mentions)),
        }
        if row.identifiers:
            shown |= {
                "sureness of the paper": sureness,
                "share of its organism": organisms[row.tax_id] / len(linked),
                "share of its names": min(1, len(row.mentions) / sum(spellings[n] for n in names)),
                "human": row.tax_id == HUMAN,
                "mouse": row.tax_id == MOUSE,
                "family": bool(row.family),
            }
        yield shown


def _best_score(row: GeneRow) -> float:
    return max(each.chance("score" if row.identifiers else "no_id_score") for each in row.mentions)


def _logit(chance: float) -> float:
    return math.log((chance + 0.01) / (1.01 - chance))


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights
