"""The chance that a suggestion is wrong, in its span or in its answer.

It is a logistic regression, which `tools/fit_errors.py` fits on articles new to the models.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.evidence import Evidence
from bioid_core.text.folding import fold, squeeze
from bioid_core.text.mentions import Mention

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

WEIGHTS_FILE = Path(__file__).with_name("error_weights.json")

Features = dict[str, float]


def error_chances(
    pipeline: "Pipeline", mentions: Sequence[Mention], evidence: Evidence
) -> list[float]:
    """For all the mentions of one article, as they were ranked with this evidence."""
    return [chance(each, _weights()) for each in features(pipeline, mentions, evidence)]


def chance(values: Features, weights: Mapping[str, float]) -> float:
    logit = weights["bias"] + sum(weights[name] * value for name, value in values.items())
    return 1 / (1 + math.exp(-logit))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def features(
    pipeline: "Pipeline", mentions: Sequence[Mention], evidence: Evidence
) -> list[Features]:
    uses = defaultdict(list)
    for mention in mentions:
        uses[fold(mention.text)].append(mention)
    spans = {name: fmean(each.confidence for each in same) for name, same in uses.items()}
    shares = _organism_shares(list(uses.values()))
    chosen = Counter(entry.tax_id for _, entry in evidence.choices)
    rows = []
    for mention in mentions:
        name, entries = fold(mention.text), mention.entries
        tax_id, is_linked = entries[0].tax_id if entries else 0, bool(entries)
        seen = sum(pipeline.curated_names.get(name, {}).values())
        rows.append(
            {
                "span": _log_odds(mention.confidence),
                "span of the name": _log_odds(spans[name]),
                "uses": math.log(len(uses[name])),
                "length": math.log(len(mention.text)),
                "lower case": mention.text.islower(),
                "seen": math.log1p(seen),
                "unseen": not seen,
                "score": _log_odds(mention.score),
                "linked": is_linked,
                "linked score": is_linked * _log_odds(mention.score),
                "family": mention.family is not None,
                "tag": mention.no_id_reason == "tag or reporter",
                "no candidate": not mention.candidates,
                "symbol": is_linked and squeeze(entries[0].symbol) == squeeze(mention.text),
                "reporter": mention.role == "reporter",
                "control": mention.role == "normalizing",
                "intervention": mention.role == "intervention",
                "organism's share": shares.get(tax_id, 0.0),
                "human or mouse": tax_id in (HUMAN, MOUSE),
                "organism chosen": math.log1p(chosen[tax_id]),
                "other organisms chosen": is_linked * math.log1p(chosen.total() - chosen[tax_id]),
            }
        )
    return rows


def _organism_shares(names: Sequence[Sequence[Mention]]) -> dict[int, float]:
    """Of the linker's probability. Each name counts once, however many uses it has."""
    totals: dict[int, float] = defaultdict(float)
    for uses in names:
        for candidate in (each for mention in uses for each in mention.candidates):
            totals[candidate.entry.tax_id] += candidate.score / len(uses)
    whole = sum(totals.values()) or 1
    return {tax_id: total / whole for tax_id, total in totals.items()}


def _log_odds(share: float) -> float:
    """Kept finite."""
    return math.log((share + 1e-3) / (max(0.0, 1 - share) + 1e-3))
