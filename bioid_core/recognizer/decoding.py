"""Viterbi and forward-backward over many rows at once."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
TAG_COUNT = 5

_OPEN = np.isin(np.arange(TAG_COUNT), (BEGIN, INSIDE))
_CONTINUING = np.isin(np.arange(TAG_COUNT), (INSIDE, END))
ALLOWED = _OPEN[:, None] == _CONTINUING[None, :]
"""Which tag may follow which."""

_LEAST_PROBABILITY = 0.05
IMPOSSIBLE = -1e4
BLANK = np.where(np.arange(TAG_COUNT) == OUTSIDE, 0.0, IMPOSSIBLE)
"""The scores of a blank in a row, which can only be outside."""

Array = NDArray[np.float64]


class Run(NamedTuple):
    """Tokens that may be one mention."""

    first: int
    last: int
    probability: float
    best: bool
    """Whether it lies on the most probable path."""


def decode(scores: Array, grid: NDArray[np.int64], transitions: Array) -> list[Run]:
    """The best path's mentions and all others that are at all likely, in reading order."""
    best = set(best_runs(scores, grid, transitions))
    emissions, transitions = emissions_of(scores, grid), np.where(ALLOWED, transitions, IMPOSSIBLE)
    found = dict.fromkeys(best, _LEAST_PROBABILITY)
    for row, start, end, probability in _likely(emissions, transitions):
        found[int(grid[row, start]), int(grid[row, end])] = probability
    return [Run(*run, min(1.0, found[run]), run in best) for run in sorted(found)]


def best_runs(scores: Array, grid: NDArray[np.int64], transitions: Array) -> list[tuple[int, int]]:
    """The first and last token of each mention on the best path, in reading order."""
    tags = viterbi(emissions_of(scores, grid), np.where(ALLOWED, transitions, IMPOSSIBLE)).T
    firsts = grid[(tags == BEGIN) | (tags == SINGLE)].tolist()
    lasts = grid[(tags == END) | (tags == SINGLE)].tolist()
    return sorted(zip(firsts, lasts, strict=True))


def emissions_of(scores: Array, grid: NDArray[np.int64]) -> Array:
    """Steps × rows × tags."""
    return np.vstack([scores, BLANK])[grid.T]


def viterbi(emissions: Array, transitions: Array) -> NDArray[np.int64]:
    """Steps × rows × tags to steps × rows."""
    # With the rows innermost, each maximum is a few long loops and not many short ones.
    totals, moves = emissions.transpose(0, 2, 1).copy(), transitions[:, :, None]
    for earlier, later in pairwise(totals):
        later += np.maximum.reduce(earlier[:, None] + moves)
    totals = totals.transpose(0, 2, 1)
    tags = np.empty(emissions.shape[:2], dtype=np.int64)
    tags[-1] = totals[-1].argmax(1)
    into = transitions.T.copy()
    for total, tag, following in zip(totals[-2::-1], tags[-2::-1], tags[::-1], strict=False):
        (total + into.take(following, 0)).argmax(1, out=tag)
    return tags


def forward_backward(weights: Array, moves: Array) -> tuple[Array, Array]:
    """For each step, row and tag, the weight of the paths that end there and that start there."""
    # Each step is scaled to sum to one, so long rows do not underflow.
    # Both ways go in one loop, whose time is that of its calls.
    paths = np.stack([weights, weights[::-1]], 1)
    both, ones = np.stack([moves, moves.T]), np.ones((len(moves), 1))
    for earlier, later in pairwise(paths):
        later *= earlier @ both
        later /= later @ ones
    return paths[:, 0], paths[::-1, 1]


def _likely(emissions: Array, transitions: Array) -> Iterator[tuple[int, int, int, float]]:
    """Row, first step, last step and exact probability of each likely mention."""
    moves = np.exp(transitions)
    before, after = forward_backward(np.exp(emissions - emissions.max(2, keepdims=True)), moves)
    futures = np.maximum(after[1:] @ moves.T, 1e-300)
    marginals = before[:-1] * futures
    marginals /= marginals.sum(2, keepdims=True)

    steps, rows = np.nonzero(marginals[..., SINGLE] >= _LEAST_PROBABILITY)
    yield from zip(rows, steps, steps, marginals[steps, rows, SINGLE].tolist(), strict=True)
    starts, rows = np.nonzero(marginals[..., BEGIN] >= _LEAST_PROBABILITY)
    reached, steps, tag = marginals[starts, rows, BEGIN], starts, BEGIN
    while len(steps):
        nexts = reached[:, None] * moves[tag] * after[steps + 1, rows]
        nexts /= futures[steps, rows, tag][:, None]
        steps = steps + 1
        ends = nexts[:, END] >= _LEAST_PROBABILITY
        yield from zip(
            rows[ends], starts[ends], steps[ends], nexts[ends, END].tolist(), strict=True
        )
        on = nexts[:, INSIDE] >= _LEAST_PROBABILITY
        starts, rows, steps, reached, tag = (
            starts[on],
            rows[on],
            steps[on],
            nexts[on, INSIDE],
            INSIDE,
        )
