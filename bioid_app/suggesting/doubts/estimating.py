"""The chance of each error, by logistic regressions fitted on articles new to the models."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bioid_app.suggesting.doubts import features
from bioid_app.suggesting.doubts.features import Features
from bioid_app.suggesting.doubts.situation import Situation
from db.records import Place

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS_FORMAT = 1

Weights = Mapping[str, Any]


class Chances(NamedTuple):
    """That an answer is wrong, by how. They exclude each other."""

    span: float = 0.0
    """It is no gene; or, where the answer is that it is none, it is one."""
    organism: float = 0.0
    gene: float = 0.0
    no_id: float = 0.0
    """It has an ID, and should have none."""


@dataclass(frozen=True, slots=True)
class Estimate:
    uses: dict[Place, Chances]
    """Of those that no curator has looked at."""
    near_misses: dict[Place, float]
    unmarked: float
    """Genes that the recognizer did not even nearly suggest."""
    organism: float
    """The chance that most proposals are in the wrong organism, which spoils them all at once."""

    @property
    def total(self) -> float:
        return sum(map(sum, self.uses.values())) + sum(self.near_misses.values()) + self.unmarked


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def estimate(situation: Situation, weights: Weights | None = None) -> Estimate:
    weights = weights or shipped_weights()
    organism = organism_doubt(situation, weights)
    uses: dict[Place, Chances] = {}
    for head, rows in features.of_uses(situation, organism).items():
        uses |= {
            place: Chances(**row)
            for place, row in zip(rows, predict(weights[head], list(rows.values())), strict=True)
        }
    missed = predict(weights["near miss"], features.of_near_misses(situation))
    return Estimate(
        uses=uses,
        near_misses={
            m.place: p["span"] for m, p in zip(situation.near_misses, missed, strict=True)
        },
        unmarked=weights["unmarked a character"] * situation.unread,
        organism=organism,
    )


def organism_doubt(situation: Situation, weights: Weights) -> float:
    if not situation.leading:
        return 0.0
    return predict(weights["organism"], [features.of_organism(situation)])[0]["organism"]


def predict(head: Mapping[str, Any], rows: Sequence[Features]) -> list[dict[str, float]]:
    """For each row, the chance of each of the head's errors. Being right has the logit 0."""
    if not rows:
        return []
    values = np.array([[row[name] for name in head["features"]] for row in rows], float)
    logits = values @ np.array(list(head["features"].values())) + head["bias"]
    odds = np.exp(np.minimum(logits, 30))
    chances = odds / (1 + odds.sum(axis=1, keepdims=True))
    return [dict(zip(head["errors"], row, strict=True)) for row in chances.tolist()]
