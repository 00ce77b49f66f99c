"""Where sentences begin and end."""

import re
from bisect import bisect_right
from functools import lru_cache

LONGEST_QUOTE = 400

# Two characters before the stop, so that "E. coli" stays whole. A symbol may begin a sentence.
_BREAK = re.compile(
    r"[.!?](?<=\w\w.|[\w%][)\]].)(?<!Fig\.)(?<!Figs\.)(?<!vs\.)(?<!al\.)(?<!Cat\.)(?<!Dr\.)"
    r"\s+(?=[A-Z(]|[a-z]{1,4}-?[A-Z0-9])"
)


@lru_cache(maxsize=256)
def sentence_starts(text: str) -> tuple[int, ...]:
    """The first is 0."""
    return (0, *(match.end() for match in _BREAK.finditer(text)))


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    starts = sentence_starts(text)
    after = bisect_right(starts, max(start, end - 1))
    return starts[bisect_right(starts, start) - 1], (*starts, len(text))[after]


def quote(text: str, start: int, end: int) -> str:
    """The sentence around a span. A long one, such as a list of antibodies, is cut down."""
    first, last = sentence_around(text, start, end)
    words = text[first:last].split()
    if last - first > LONGEST_QUOTE:
        left, right = max(first, start - LONGEST_QUOTE // 2), min(last, end + LONGEST_QUOTE // 2)
        words = text[left:right].split()
        if left > first:
            words[0] = "…"
        if right < last:
            words[-1] = "…"
    return " ".join(words)
