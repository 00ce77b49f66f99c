"""A PDF's pages as lines of text."""

from dataclasses import dataclass, field

from bioid_core.formats.pdf.typeset.document import Document
from bioid_core.formats.pdf.typeset.glyphs import read_sheets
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
        sheets = read_sheets(page)
        width, height = page.get_size()
        empty = Page(number, page.get_rotation(), width, height, [])
    views = (Page(number, s.turn, s.width, s.height, find_lines(s.glyphs)) for s in sheets)
    return max(views, key=_worth, default=empty)


def _worth(page: Page) -> tuple[bool, int]:
    has_legend = any(
        line.words > 3 and read_label(line.text.lstrip("0123456789 ")) for line in page.lines
    )
    return has_legend, sum(len(line.text) for line in page.lines)
