"""The linker's logistic regressions, by scikit-learn."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression


def fitted(rows: Any, labels: Any, weights: Any, **options: Any) -> LogisticRegression:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The steps are limited on purpose.
        return LogisticRegression(**options).fit(rows, labels, weights)


def choice_weights(
    choices: Iterable[tuple[NDArray[Any], NDArray[np.bool_]]], width: int
) -> NDArray[np.float64]:
    """Weights for a softmax over each choice's rows, of which the marked ones are right.

    They are fitted to tell a right row from a wrong one of the same choice, by their difference.
    """
    pairs = [(rows[right][:, None] - rows[~right]).reshape(-1, width) for rows, right in choices]
    differences = np.vstack([np.zeros(width), *pairs])
    labels = np.repeat([True, False], len(differences))
    both_ways = np.vstack([differences, -differences])
    return fitted(both_ways, labels, None, fit_intercept=False, max_iter=500).coef_[0]
