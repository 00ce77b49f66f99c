"""The paper's fit to a learning curve: F1 = asymptote − gap × rate ** parts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bioid_core.zhou2020.reproduction.experiments import FULL_LINKER, PARTS
from bioid_core.zhou2020.reproduction.results import Results

MEASURES = ("strict", "overlap", "micro", "macro")

_RATES = np.arange(0.01, 0.99, 0.001)


class Curve(NamedTuple):
    asymptote: float
    gap: float
    rate: float

    def at(self, parts: float) -> float:
        return float(self.asymptote - self.gap * self.rate**parts)


def learning_curve(results: Results, measure: str) -> dict[int, float]:
    """F1 by the number of parts trained on, as far as it is known."""
    names = {parts: f"curve/{parts}" for parts in range(1, PARTS)} | {PARTS: FULL_LINKER}
    runs = results.runs
    return {at: runs[name].figures[measure]["f1"] for at, name in names.items() if name in runs}


def fit_curve(points: Mapping[int, float]) -> Curve | None:
    """By least squares. None for under four points, or if they show no levelling off."""
    if len(points) < 4:
        return None
    parts, scores = np.array(list(points)), np.array(list(points.values()))
    fits = []
    # Given the rate, the other two are a linear problem.
    for rate in _RATES.tolist():
        columns = np.stack([np.ones(len(parts)), -(rate**parts)], 1)
        solution = np.linalg.lstsq(columns, scores)[0]
        asymptote, gap = solution.tolist()
        fits.append((np.square(columns @ solution - scores).sum(), Curve(asymptote, gap, rate)))
    curve = min(fits)[1]
    return curve if curve.gap > 0 and curve.rate < _RATES[-1] and curve.asymptote <= 1 else None
