"""A PDF's tables, as far as the places of their words show them.

A table is found by its label. Its rows are the lines under or over that label which gaps divide
into cells, up to the next running text. Without a label it takes several regular rows of words.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from functools import cache
from itertools import dropwhile
from statistics import median

from bioid_core.formats.papers.sections import is_kept, item_label, section_kind
from bioid_core.formats.pdf.cells import PrintedRow, logical_rows, printed_rows
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block, same_size
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import Box, Line
from bioid_core.formats.pdf.typeset.pages import Page

_WIDEST_GAP = 4.5
"""In ems, from one line of a table to the next."""
_LONGEST_TITLE = 12
_NEAR_TITLE = 80
_MOST_ON_A_PAGE = 12
_LEAST_UNLABELLED_ROWS = 3
_WORD = re.compile(r"[^\W\d_]\S")


@dataclass(slots=True, eq=False)
class Table:
    label: str
    block: Block
    """The one that holds its label, or else its first row."""
    title: list[Line]
    rows: list[list[str]] = field(default_factory=list)
    """Empty where it is an image."""
    lines: list[Line] = field(default_factory=list)


def find_tables(layout: Layout, legends: Set[Block]) -> list[Table]:
    finder = _Finder(layout, legends)
    labelled = (
        [b for b in blocks if b not in legends and _label(b)] for blocks in layout.on_page.values()
    )
    return [finder.table(block) for blocks in labelled for block in blocks[:_MOST_ON_A_PAGE]]


def unlabelled_tables(layout: Layout, legends: Set[Block], taken: Set[Line]) -> list[Table]:
    """`taken` are the lines of the other tables, and of the figures' lettering."""
    finder = _Finder(layout, legends, taken)
    return [table for page in layout.pages for table in finder.unlabelled(page)]


def _label(block: Block) -> str:
    text = block.lines[0].text
    if not text[0].isupper() or not re.search("(?i)t ?a ?b ?l ?e", text[:40]):
        return ""
    is_named = section_kind(text) and text.lower().endswith(" table")
    return text if is_named else item_label(re.sub(r"\((?=[Cc]ont)", ". ", text))


def _is_regular(rows: list[PrintedRow]) -> bool:
    """Whether most have a few words in two columns, unlike a list, a blot's lanes or prose."""
    cells = (cell for row in rows for cell in row.cells if cell.words < 9)
    starts = Counter(round(cell.left / 4) for cell in cells if _WORD.search(cell.text))
    divided = sum(len(row.cells) > 1 for row in rows)
    least = max(_LEAST_UNLABELLED_ROWS, len(rows) / 2)
    return divided >= least and sum(count >= least for count in starts.values()) > 1


class _Finder:
    def __init__(self, layout: Layout, legends: Set[Block], taken: Iterable[Line] = ()) -> None:
        self._layout = layout
        body = [
            b for b in layout.blocks if b.is_prose and len(b.lines) > 2 and layout.in_body_type(b)
        ]
        usual = median([block.box.width for block in body] or [0])
        self._width = 0.8 * max(usual, 0.35 * layout.pages[0].width)
        self._margins = {round(b.box.left) for b in body if b.box.width > self._width}
        self._legends = legends
        self._is_running = cache(self._reads_as_text)
        self._taken = set(taken)
        self._blocks = {line: block for block in layout.blocks for line in block.lines}

    def table(self, block: Block) -> Table:
        page, first = block.page, block.lines[0]
        # Its block may run on into the table, whose lines have others beside them.
        title = [first]
        for line in block.lines[1:]:
            if len(self._row_at(page, line)) > 1 and not self._is_running(block):
                break
            title.append(line)
        table, box = Table(_label(block), block, title), Box.around([x.box for x in title])
        self._taken.update(title)
        lead, under, is_open = self._run(self._rows(page, box, 1), box.bottom, _LONGEST_TITLE)
        _, over, _ = self._run(self._rows(page, box, -1), box.top, 2, upwards=True)
        gap = under[0].baseline - (lead or title)[-1].baseline if under else page.height
        if over and first.baseline - over[0].baseline < gap:
            self._add(table, over[::-1])
        elif under:
            title += lead
            self._taken.update(lead)
            self._add(table, under)
            while is_open and page.number < len(self._layout.pages):
                page = self._layout.pages[page.number]
                is_open = self._go_on(table, page)
        return table

    def unlabelled(self, page: Page) -> Iterator[Table]:
        kept = (b for b in self._layout.on_page[page] if is_kept(self._layout.section[b]))
        free = {line for b in kept if not self._is_running(b) for line in b.lines}
        rows = printed_rows(x for x in page.lines if x in free and not self._ends_table(x))
        while rows := list(dropwhile(lambda row: len(row.cells) < 2, rows)):
            _, found, _ = self._run(rows, rows[0].baseline, 0)
            rows = rows[len(found) or 1 :]
            if _is_regular(found):
                self._add(table := Table("Table", self._blocks[found[0].lines[0]], []), found)
                yield table

    def _go_on(self, table: Table, page: Page) -> bool:
        """Adds the rows that head the page, and tells whether they fill it."""
        free = printed_rows(line for line in page.lines if not phrases.is_note(line.text))
        if not free or any(self._ends_table(line) for line in free[0].lines):
            return False
        _, rows, is_open = self._run(free, free[0].baseline, 3)
        if not rows or not same_size(rows[-1].size, median(line.size for line in table.lines[-9:])):
            return False
        self._add(table, rows)
        return is_open

    def _add(self, table: Table, rows: list[PrintedRow]) -> None:
        lines = [line for row in rows for line in row.lines]
        self._taken.update(lines)
        table.lines += lines
        table.rows += logical_rows(rows)

    def _row_at(self, page: Page, line: Line) -> list[Line]:
        level = (x for x in page.lines if abs(x.baseline - line.baseline) < 0.4 * line.size)
        return [cell for x in level if x is line or not self._ends_table(x) for cell in x.cells()]

    def _rows(self, page: Page, title: Box, direction: int) -> list[PrintedRow]:
        """Those under or over a title, nearest first, without the page's other column."""
        edge = title.bottom if direction > 0 else title.top
        lines = [
            x
            for x in page.lines
            if (x.baseline - edge) * direction > 0 and not phrases.is_note(x.text)
        ]
        middle = page.width / 2
        side = (title.left > middle - 20) - (title.right < middle + 20)
        near = [line for line in lines if abs(line.baseline - edge) < _NEAR_TITLE]
        other = [x for x in near if (x.right < middle + 20 if side > 0 else x.left > middle - 20)]
        heights = {round(line.baseline) for line in near if line not in other}
        in_rows = sum(
            not heights.isdisjoint(range(round(x.baseline) - 1, round(x.baseline) + 2))
            for x in other
        )
        is_shared = any(map(self._ends_table, other)) or in_rows < 0.3 * len(other)
        if side and is_shared:
            lines = [
                x for x in lines if (x.right > middle + 20 if side > 0 else x.left < middle - 20)
            ]
        return printed_rows(lines)[::direction]

    def _run(
        self, rows: Iterable[PrintedRow], edge: float, longest_lead: int, *, upwards: bool = False
    ) -> tuple[list[Line], list[PrintedRow], bool]:
        """The lines before the table's first row, its rows, and whether the page ends with them."""
        lead: list[Line] = []
        found: list[PrintedRow] = []
        is_open = False
        for row in rows:
            is_far = abs(row.baseline - edge) > _WIDEST_GAP * max(row.size, 8)
            is_text = any(map(self._ends_table, row.lines))
            if is_far or len(lead) > longest_lead or any(map(self._is_other, row.lines)):
                break
            if is_text and (found or upwards):
                break
            if found or (len(row.cells) > 1 and not is_text):
                found.append(row)
            else:
                lead += row.lines
            edge = row.baseline
        else:
            is_open = True
        # Footnotes follow the last row, from the table's left edge.
        left = min((row.cells[0].left for row in found), default=0)
        while found and len(found[-1].cells) == 1 and found[-1].cells[0].left < left + 15:
            found.pop()
        is_table = sum(len(row.cells) > 1 for row in found) > 1
        return (lead, found, is_open) if is_table else ([], [], False)

    def _is_other(self, line: Line) -> bool:
        """Whether it belongs to a legend or to another table."""
        block = self._blocks[line]
        return (
            line in self._taken
            or block in self._legends
            or (line is block.lines[0] and bool(block.label or _label(block)))
        )

    def _ends_table(self, line: Line) -> bool:
        block = self._blocks[line]
        return self._is_other(line) or block in self._layout.headings or self._is_running(block)

    def _reads_as_text(self, block: Block) -> bool:
        """As against the long cells of a table."""
        if not block.is_prose or block.box.width < self._width:
            return False
        lines = block.lines[:6]
        at_margin = not self._margins or any(-3 < block.box.left - x < 20 for x in self._margins)
        is_divided = 2 * sum(len(line.cells()) > 1 for line in lines) > len(lines)
        has_cells_beside = not self._layout.in_body_type(block) and any(
            other.size == line.size
            and other.words < 4
            and abs(other.baseline - line.baseline) < 0.5
            for other in block.page.lines
            for line in lines
            if other is not line
        )
        is_cells = is_divided or has_cells_beside
        return at_margin and not is_cells and (len(lines) > 1 or block.is_finished)
