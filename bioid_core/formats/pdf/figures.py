"""What a figure gives: its image, and the lettering that the PDF has as text."""

import re
from collections.abc import Iterator

from bioid_core.formats.files import images
from bioid_core.formats.pdf.rooms import Cut, Surveyor
from bioid_core.formats.pdf.typeset.document import Document
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.lines import Line, running_text
from bioid_core.text.article import CELL_BREAK, Figure, Passage

_MAX_SCALE = 300 / 72
# Not a panel's letter, and not the numbers on an axis.
_NAME = re.compile(r"[^\W\d_]\S?[^\W_]")


def cut_figure(document: Document, cut: Cut, label: str) -> Figure:
    page, box = cut
    margins = (box.left, page.height - box.bottom, page.width - box.right, box.top)
    scale = min(_MAX_SCALE, images.LONGEST_SIDE / max(box.width, box.height))
    picture = document.picture(page.number, page.turn, scale, tuple(max(0, m) for m in margins))
    return Figure(label, images.encoded(picture), page.number)


def lines_within(surveyor: Surveyor, cut: Cut) -> list[Line]:
    loose = surveyor.loose_lines(cut.page)
    return [x for x in loose if cut.holds((x.left + x.right) / 2, x.baseline - 0.3 * x.size)]


def lettering(cut: Cut, lines: list[Line], label: str) -> Iterator[Passage]:
    """Each of its different labels once."""
    texts = [running_text([cell]) for line in lines for cell in line.cells()]
    texts += [mark.text for mark in cut.page.marks if cut.holds(mark.x, mark.y)]
    named = dict.fromkeys(text for text in texts if _NAME.search(text) and UNREADABLE not in text)
    if named:
        yield Passage("", CELL_BREAK.join(named), "lettering", label)
