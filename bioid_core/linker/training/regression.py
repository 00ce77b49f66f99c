"""The linker's logistic regressions, by scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression


def fitted(rows: Any, labels: Any, weights: Any, **options: Any) -> LogisticRegression:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The steps are limited on purpose.
        return LogisticRegression(**options).fit(rows, labels, weights)


class Choice(NamedTuple):
    rows: NDArray[Any]
    """One for each option."""
    right: NDArray[np.bool_]
    weight: float = 1.0


def choice_weights(choices: Sequence[Choice]) -> NDArray[np.float64]:
    """For a softmax over each choice's rows: they tell a right row from each wrong one."""
    pairs = [rows[right.argmax()] - rows[~right] for rows, right, _ in choices]
    weights = np.repeat([each.weight * each.right.any() for each in choices], list(map(len, pairs)))
    differences = np.vstack(pairs)
    both_ways, labels = np.vstack([differences, -differences]), np.repeat([1, 0], len(weights))
    options = {"fit_intercept": False, "solver": "newton-cholesky"}
    return fitted(both_ways, labels, np.tile(weights, 2) / 2, **options).coef_[0]
