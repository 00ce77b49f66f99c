"""A PDF's pages as lines of text."""

from dataclasses import dataclass, field

from bioid_core.formats.pdf.typeset.document import Document
from bioid_core.formats.pdf.typeset.glyphs import Mark, read_sheets
from bioid_core.formats.pdf.typeset.lines import Line, find_lines
from bioid_core.formats.pdf.typeset.phrases import read_label
from bioid_core.support.errors import InputError

MAX_CHARACTERS = 6_000_000


@dataclass(slots=True, eq=False)
class Page:
    number: int
    """Counted from 1."""
    turn: int
    width: float
    height: float
    lines: list[Line]
    furniture: list[Line] = field(default_factory=list)
    """Running heads, stamps, and page and line numbers."""
    marks: list[Mark] = field(default_factory=list)
    """What is set sideways or aslant, as some of a figure's lettering is."""


def read_pages(document: Document) -> list[Page]:
    pages, length = [], 0
    for number in range(1, document.length + 1):
        pages.append(_read_page(document, number))
        length += sum(len(line.text) for line in pages[-1].lines)
        if length > MAX_CHARACTERS:
            raise InputError(f"it holds more than the limit of {MAX_CHARACTERS:,} characters.")
    return pages


def _read_page(document: Document, number: int) -> Page:
    """A page is read in one direction: that of a legend set sideways, or else of most text."""
    with document.page(number) as page:
        sheets, aslant = read_sheets(page)
        width, height = page.get_size()
        empty = Page(number, page.get_rotation(), width, height, [])
    views = [Page(number, s.turn, s.width, s.height, find_lines(s.glyphs)) for s in sheets]
    read = max(views, key=_worth, default=empty)
    size = (read.width, read.height)[:: -1 if read.turn % 180 else 1]
    read.marks += _turned(aslant, read.turn, *size)
    for view in views:
        if view is not read:
            marks = [Mark(c.text, c.left, c.baseline) for line in view.lines for c in line.cells()]
            read.marks += _turned(marks, read.turn - view.turn, view.width, view.height)
    return read


def _turned(marks: list[Mark], degrees: int, width: float, height: float) -> list[Mark]:
    for _ in range(degrees % 360 // 90):
        marks = [Mark(text, height - y, x) for text, x, y in marks]
        width, height = height, width
    return marks


def _worth(page: Page) -> tuple[bool, int]:
    has_legend = any(
        line.words > 3 and read_label(line.text.lstrip("0123456789 ")) for line in page.lines
    )
    # PMC prints "Author Manuscript" several times up the margin of a page that is all figure.
    return has_legend, sum(map(len, {line.text for line in page.lines}))
