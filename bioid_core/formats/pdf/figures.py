"""What a figure gives: its image, and the lettering that the PDF has as text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bioid_core.formats import limits
from bioid_core.formats.files import images as screen
from bioid_core.formats.pdf.legends import Legend
from bioid_core.formats.pdf.pairing import Pairing
from bioid_core.formats.pdf.rooms import Cut, Surveyor
from bioid_core.formats.pdf.typeset.document import Document
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import Line, running_text
from bioid_core.text.article import CELL_BREAK, Figure, Passage

_MAX_SCALE = 300 / 72
# Not a panel's letter, and not the numbers on an axis.
_NAME = re.compile(r"[^\W\d_]\S?[^\W_]")


@dataclass(slots=True)
class Figures:
    paired: list[Figure] = field(default_factory=list)
    unpaired: list[Figure] = field(default_factory=list)
    lettering: list[Passage] = field(default_factory=list)
    lines: set[Line] = field(default_factory=set)
    """Those of the lettering, which are no part of the body."""


def read_figures(
    document: Document, surveyor: Surveyor, layout: Layout, legends: list[Legend], *, images: bool
) -> Figures:
    figures = Figures()
    if not (images or _may_have_lettering(surveyor, layout, legends)):
        return figures
    pairing = Pairing(surveyor, layout, legends)
    for legend in filter(pairing.cuts.__contains__, legends):
        cut = pairing.cuts[legend]
        loose = surveyor.loose_lines(cut.page)
        lines = [x for x in loose if cut.holds((x.left + x.right) / 2, x.baseline - 0.3 * x.size)]
        figures.lines.update(lines)
        figures.lettering += _lettering(cut, lines, legend.figure)
        if images:
            figures.paired.append(_figure(document, cut, legend.figure))
    if images:
        others = pairing.unpaired()[: limits.MAX_UNPAIRED_FIGURES]
        figures.unpaired += (_figure(document, cut, "") for cut in others)
    return figures


def _may_have_lettering(surveyor: Surveyor, layout: Layout, legends: list[Legend]) -> bool:
    """Finding the figures takes time, and in many a paper they are images without text."""
    own = {legend.blocks[0].page for legend in legends}
    near = {page.number + step for page in own for step in (-1, 1)} - {1}
    pages = (p for p in layout.pages if p in own or p.number in near or surveyor.has_little_text(p))
    return any(p.marks or any(line.words for line in surveyor.loose_lines(p)) for p in pages)


def _figure(document: Document, cut: Cut, label: str) -> Figure:
    page, box = cut
    margins = (box.left, page.height - box.bottom, page.width - box.right, box.top)
    scale = min(_MAX_SCALE, screen.LONGEST_SIDE / max(box.width, box.height))
    picture = document.picture(page.number, page.turn, scale, tuple(max(0, m) for m in margins))
    return Figure(label, screen.encoded(picture), page.number)


def _lettering(cut: Cut, lines: list[Line], label: str) -> Iterator[Passage]:
    """Each of its different labels once."""
    texts = [running_text([cell]) for line in lines for cell in line.cells()]
    texts += [mark.text for mark in cut.page.marks if cut.holds(mark.x, mark.y)]
    named = dict.fromkeys(text for text in texts if _NAME.search(text) and UNREADABLE not in text)
    if named:
        yield Passage("", CELL_BREAK.join(named), "lettering", label)
