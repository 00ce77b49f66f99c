"""Lays captions' tokens out in rows of one length, so that no time is spent on padding."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from bioid_core.text.tokens import Token

ROW_LENGTH = 112


def lay_out(captions: Sequence[Sequence[Token]]) -> NDArray[np.int64]:
    """Rows of token numbers, counted through all captions; -1 is a blank.

    A blank stands on each side of every caption, and a long caption is cut between sentences.
    """
    pieces = []
    first = 0
    for tokens in captions:
        pieces += [range(first + start, first + end) for start, end in _cuts(tokens)]
        first += len(tokens)
    rows: list[list[int]] = []
    open_rows: list[list[int]] = []
    for piece in sorted(pieces, key=len, reverse=True):
        row = next((row for row in open_rows if len(row) + len(piece) < ROW_LENGTH), None)
        if row is None:
            row = [-1]
            rows.append(row)
            open_rows.append(row)
        row += [*piece, -1]
    grid = np.full((len(rows), max(map(len, rows), default=0)), -1, dtype=np.int64)
    for number, row in enumerate(rows):
        grid[number, : len(row)] = row
    return grid


def _cuts(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    room = ROW_LENGTH - 2
    start = 0
    while len(tokens) - start > room:
        places = range(start + room // 3, start + room + 1)
        end = max(places, key=lambda place: (_fitness(tokens[place - 1], tokens[place]), place))
        yield start, end
        start = end
    if start < len(tokens):
        yield start, len(tokens)


def _fitness(before: Token, after: Token) -> int:
    """How well the gap between two tokens suits a cut."""
    if before.end == after.start:
        return int(before.text == "." and after.text[0].isupper())
    if before.text == "." and not after.text[0].islower():
        return 4
    return 3 if before.text in ";,:)" else 2
