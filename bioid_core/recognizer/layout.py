"""Lays captions' tokens out in rows of one length, so that no time is spent on padding."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from bioid_core.recognizer.tokenizing import Numbers, Tokens
from bioid_core.support.numbering import ranges

ROW_LENGTH = 112


def lay_out(tokens: Tokens, *, apart: bool = False) -> Numbers:
    """Rows of token numbers; -1 is a blank.

    A blank stands on each side of every caption, and a long caption is cut between sentences.
    `apart` gives each article the rows that it would have alone, so that no other affects it.
    """
    fitness = _fitness(tokens)
    pieces = [piece for ends in pairwise(tokens.firsts) for piece in _cuts(*ends, fitness)]
    lengths: list[int] = []
    placed = []
    for _, together in groupby(pieces, lambda piece: apart and tokens.article_of[piece.start]):
        first = len(lengths)
        for piece in sorted(together, key=len, reverse=True):
            room, end = ROW_LENGTH - len(piece), len(lengths)
            row = next((at for at in range(first, end) if lengths[at] < room), end)
            if row == end:
                lengths.append(1)
            placed.append((row, lengths[row], piece.start, len(piece)))
            lengths[row] += len(piece) + 1
    rows, columns, firsts, sizes = np.array(placed, np.int64).reshape(-1, 4).T
    width = ROW_LENGTH if apart else max(lengths, default=0)
    grid = np.full((len(lengths), width), -1, dtype=np.int64)
    grid[np.repeat(rows, sizes), ranges(columns, sizes)] = ranges(firsts, sizes)
    return grid


def _cuts(start: int, after: int, fitness: Numbers) -> Iterator[range]:
    room = ROW_LENGTH - 2
    while after - start > room:
        end = start + room - int(fitness[start + room : start + room // 3 - 1 : -1].argmax())
        yield range(start, end)
        start = end
    if start < after:
        yield range(start, after)


def _fitness(tokens: Tokens) -> Numbers:
    """How well the gap before each token suits a cut."""
    traits = [(t == ".", t in ";,:)", t[0].isupper(), t[0].islower()) for t in tokens.spellings]
    stop, pause, upper, lower = np.array(traits, np.bool_).reshape(-1, 4)[tokens.spelling_of].T
    stop, pause = np.roll(stop, 1), np.roll(pause, 1)
    spaced = np.where(stop & ~lower, 4, 2 + pause)
    return np.where(np.roll(tokens.ends, 1) == tokens.starts, stop & upper, spaced)
