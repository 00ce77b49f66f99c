"""Finds definitions such as `tumour necrosis factor (TNF)`, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bioid_core.text.folding import fold

_SHORT_FORM = re.compile(r"(?<=\s)\(([^\W\d_][\w‐-]{1,11})(?=[);,])")
_WORD = re.compile(r"[^\s(),;]+")
_REACH = 150


class Definition(NamedTuple):
    long: tuple[int, int]
    short: tuple[int, int]


def definitions(text: str) -> Iterator[Definition]:
    for match in _SHORT_FORM.finditer(text):
        short = fold(match[1])
        if len(short) < 2 or (match[1].islower() and match[1].isalpha()):
            continue
        words = list(_WORD.finditer(text, max(0, match.start() - _REACH), match.start()))
        for word in reversed(words[-min(len(short) + 5, 2 * len(short)) :]):
            long = fold(text[word.start() : words[-1].end()])
            letters = iter(long)
            if long[:1] == short[0] and len(long) > len(short) and all(c in letters for c in short):
                yield Definition((word.start(), words[-1].end()), match.span(1))
                break
