"""The words on each side of a mention."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from bioid_core.linker.organisms.cues import Word

STOP_WORDS = frozenset(
    """a about after all an and are as at be been before between both but by can did do during each
    either for from had has have in into is it its no not of on or per than that the their then
    these this those to under upon was were when where which while with within without""".split()
)
_START, _END = attrgetter("start"), attrgetter("end")


def content_words(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.text not in STOP_WORDS]


def sides(words: list[Word], start: int, end: int, count: int) -> tuple[list[Word], list[Word]]:
    """Up to `count` words before a span and after it, each side read towards the span."""
    before = bisect_right(words, start, key=_END)
    after = bisect_left(words, end, key=_START)
    return words[max(0, before - count) : before], words[after : after + count][::-1]
