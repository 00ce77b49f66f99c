"""Setting aside what the page adds to the text: heads, stamps, and page and line numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from bioid_core.formats.pdf.typeset.initials import join_drop_capitals
from bioid_core.formats.pdf.typeset.lines import Line
from bioid_core.formats.pdf.typeset.pages import Page
from bioid_core.formats.pdf.typeset.phrases import is_note, read_label

_MARGIN = 0.125
"""The share of a page's height, at either end, in which furniture stands."""
_FIRST_NUMBER = re.compile(r"([0-9]{1,5})(?: |$)")
_LAST_NUMBER = re.compile(r" ([0-9]{1,5})$")
_PAGE_NUMBER = re.compile(
    r"(?:page |[-–] ?)?[0-9]{1,5}(?: ?[-–]| ?(?:of|/) ?[0-9]+)?", re.IGNORECASE
)
_SHORT_PAPER = 7
_HUGE = 28
_COUNTING_STEPS = (1, 2, 5, 10)


class _Numbered(NamedTuple):
    line: Line
    value: int
    left: float
    right: float
    apart: bool


def remove_furniture(pages: list[Page]) -> None:
    for first in (True, False):
        _remove_line_numbers(pages, first)
    _remove_running_lines(pages)
    join_drop_capitals(pages)
    for page in pages:
        page.lines = [line for line in page.lines if not _is_watermark(line, page)]


def _is_watermark(line: Line, page: Page) -> bool:
    box = line.box
    return line.size >= _HUGE and any(
        3 * other.size < line.size
        and box.top < other.baseline < line.baseline
        and box.shared_width(other.box) > line.size
        for other in page.lines
    )


def _remove_line_numbers(pages: list[Page], first: bool) -> None:
    lines = [line for page in pages for line in page.lines]
    numbers = [number for line in lines if (number := _number(line, first))]
    page_of = {line: page for page in pages for line in page.lines}
    # The numbers of a table's rows count on too, but for a page or two.
    columns = [
        column
        for column in _columns(numbers)
        if len({page_of[number.line] for number in column}) >= min(3, len(pages) / 4)
    ]
    counted = {number.line for column in columns for number in _counting(column)}
    # Where most lines count on, the numbers need no margin of their own.
    steps = [pair for pair in pairwise(numbers) if pair[1].value - pair[0].value == 1]
    if len(steps) > max(2, len(lines) / 3):
        counted |= {number.line for pair in steps for number in pair}
    places = {number.line: number for number in numbers}
    for page in pages:
        kept = []
        for line in page.lines:
            if line in counted:
                page.furniture.append(
                    replace(line, text="", left=places[line].left, right=places[line].right)
                )
            if rest := line.without_word(first=first) if line in counted else line:
                kept.append(rest)
        page.lines = kept


def _number(line: Line, first: bool) -> _Numbered | None:
    match = _FIRST_NUMBER.match(line.text) if first else _LAST_NUMBER.search(line.text[-7:])
    if not match:
        return None
    start, end = (line.spaces[:2] if first else line.spaces[-2:]) or (line.right, line.left)
    apart = not line.spaces or end - start > 0.7 * line.size
    left, right = (line.left, start) if first else (end, line.right)
    return _Numbered(line, int(match[1]), left, right, apart)


def _columns(numbers: list[_Numbered]) -> list[list[_Numbered]]:
    """The numbers that stand apart from their lines, by the edge at which they are aligned."""
    columns: dict[tuple[str, int], list[_Numbered]] = defaultdict(list)
    for number in numbers:
        if number.apart:
            for side, edge in (("left", number.left), ("right", number.right)):
                columns[side, round(edge / 3)].append(number)
                columns[f"{side}, shifted", round(edge / 3 + 0.5)].append(number)
    return list(columns.values())


def _counting(column: list[_Numbered]) -> list[_Numbered]:
    pairs = list(pairwise(column))
    steps = [(a, b) for a, b in pairs if b.value - a.value in _COUNTING_STEPS]
    if not steps:
        return []
    step = median_low(b.value - a.value for a, b in steps)
    # Numbers that start again on each page may have only one line to count on some.
    restarts = [(a, b) for a, b in pairs if step == b.value <= a.value] if step > 2 else []
    if len(steps) + len(restarts) < max(2, 0.6 * len(pairs)):
        return []
    counted = [number for pair in steps for number in pair]
    return counted + [n for n in column if n.value == 1 or (step > 2 and n.value % step == 0)]


def _remove_running_lines(pages: list[Page]) -> None:
    outer = {page: _outer_lines(page) for page in pages}
    seen = Counter(
        key for page in pages for key in {k for x in outer[page] for k in _keys(x, page)}
    )
    enough = 3 if len(pages) > _SHORT_PAPER else 2
    for page in pages:
        repeats = {line: max(seen[key] for key in _keys(line, page)) for line in outer[page]}
        everywhere = {line for line in repeats if repeats[line] > max(1, len(pages) / 2)}
        # Heads differ on left and right pages, and a supplement has its own.
        often = {
            line
            for line in repeats
            if _in_margin(line, page)
            and (repeats[line] >= enough or _PAGE_NUMBER.fullmatch(line.text))
        }
        running = everywhere | often
        # A number with text further out is a table's cell.
        own = [line.baseline for line in page.lines if line.words and line not in running] or [0]
        running -= {
            x for x in often if repeats[x] < enough and own[0] + 5 < x.baseline < own[-1] - 5
        }
        text = [line for line in page.lines if line not in running]
        while text := [line for line in running if not _stands_off(line, text)]:
            running -= set(text)
        running |= {line for line in everywhere if repeats[line] == len(pages) > 2}
        page.furniture += [line for line in page.lines if line in running]
        page.lines = [line for line in page.lines if line not in running]


def _outer_lines(page: Page) -> list[Line]:
    ends = {*page.lines[:1], *page.lines[-1:]}
    outer = (line for line in page.lines if line in ends or _in_margin(line, page))
    return [line for line in outer if not read_label(line.text) and not _closes_legend(line)][:60]


def _closes_legend(line: Line) -> bool:
    return is_note(line.text) and "doi" not in line.text.lower()


def _in_margin(line: Line, page: Page) -> bool:
    return not _MARGIN < line.baseline / page.height < 1 - _MARGIN


def _keys(line: Line, page: Page) -> list[tuple[str, int]]:
    shape = re.sub(r"[0-9]+", "0", line.text.replace(" ", ""))
    from_edge = min(line.baseline, line.baseline - page.height, key=abs)
    return [(shape, round(from_edge / 4) + step) for step in (0, 1)]


def _stands_off(line: Line, text: list[Line]) -> bool:
    """Several legends may close with the same words at the same height."""
    return not any(
        abs(other.size - line.size) < 0.3
        and other.font == line.font
        and 0 < abs(other.baseline - line.baseline) < 1.6 * line.size
        and other.box.shared_width(line.box) > 0
        for other in text
    )
