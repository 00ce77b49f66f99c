"""From a PDF to its article, and what to tell the person who brought it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bioid_core.formats.files.sources import Source
from bioid_core.formats.papers.legends import figure_caption
from bioid_core.formats.pdf.body import read_body
from bioid_core.formats.pdf.doi import find_doi
from bioid_core.formats.pdf.figures import Figures, read_figures
from bioid_core.formats.pdf.front_matter import front_matter
from bioid_core.formats.pdf.legends import Legend
from bioid_core.formats.pdf.openings import find_legends, missing_figures
from bioid_core.formats.pdf.places import place_of
from bioid_core.formats.pdf.rooms import Surveyor
from bioid_core.formats.pdf.tables import Table, find_tables, unlabelled_tables
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block
from bioid_core.formats.pdf.typeset.document import opened
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article

_SUPPLEMENT = re.compile(r"Figure supplement [0-9]+\.")
_LISTED = re.compile("S[0-9]|Supp|EV|Appendix", re.IGNORECASE)
"""A paper may describe a supplementary table that is in a file of its own."""
_LEAST_TEXT = 10
"""Characters a page, once the furniture is gone; a scan may carry a library's stamp."""


def read_pdf(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    with opened(source) as document:
        layout = Layout(document)
        legends = find_legends(layout)
        if not legends:
            _check_readable(layout)
        in_legends = {block for legend in legends for block in legend.blocks}
        tables = find_tables(layout, in_legends)
        in_tables = {line for table in tables for line in table.lines}
        surveyor = Surveyor(document, layout, in_legends, in_tables)
        figures = Figures()
        try:
            figures = read_figures(document, surveyor, layout, legends, images=images)
        except InputError as error:
            report(f"left out the figures: {error}")
        title, subject = document.stated("Title"), document.stated("Subject")
    blocks = [block for block in layout.blocks if block not in in_legends and _is_readable(block)]
    front, in_front = front_matter(blocks, layout, title)
    start = max((layout.place[block] for block in in_front), default=-1)
    # A supplement may have no title, and a subheading that is taken for one.
    body = [
        b for b in blocks if layout.place[b] > start or (layout.in_text(b) and b not in in_front)
    ]
    outside = {x for block in set(layout.blocks).difference(body) for x in block.lines}
    tables += unlabelled_tables(layout, in_legends, in_tables | figures.lines | outside)
    for warning in (*_warnings(legends, tables, layout), *_lacking_images(legends, figures)):
        report(warning)
    yield replace(
        front,
        doi=find_doi(layout, subject, {*in_front, *in_legends}),
        captions=tuple(figure_caption(legend.figure, legend.styled()) for legend in legends),
        places=tuple(map(place_of, legends)),
        passages=(*read_body(layout, body, tables, figures.lines), *figures.lettering),
        figures=tuple(figures.paired),
        unpaired_figures=tuple(figures.unpaired),
    )


def _is_readable(block: Block) -> bool:
    return block.text.count(UNREADABLE) < 0.1 * len(block.text) and not phrases.is_note(block.text)


def _lacking_images(legends: list[Legend], figures: Figures) -> Iterator[str]:
    """A paper that comes without any image lacks nothing."""
    found = {figure.label for figure in figures.paired}
    lacking = [each.figure for each in legends if not (each.figure in found or each.number.series)]
    if lacking and (found or figures.unpaired):
        yield f"found no image for {', '.join(lacking)}."


def _warnings(legends: list[Legend], tables: list[Table], layout: Layout) -> Iterator[str]:
    if layout.without_text:
        pages = ", ".join(map(str, layout.without_text))
        yield f"left out the pages without text, which may be scanned: {pages}."
    if unread := sorted({b.page.number for b in layout.blocks if b.text.count(UNREADABLE) > 40}):
        pages = ", ".join(map(str, unread))
        yield f"left out text whose font does not name its characters, on the pages {pages}."
    read = {table.label for table in tables if table.rows}
    unread_tables = (t.label for t in tables if t.label not in read and not _LISTED.search(t.label))
    if labels := ", ".join(dict.fromkeys(unread_tables)):
        yield f"found no rows for {labels}. A table that is an image is not read."
    if missing := missing_figures(legends, layout):
        yield f"found no legend for {', '.join(missing)}. If the paper has one, paste it."
    if any(_SUPPLEMENT.match(block.text) for block in layout.blocks):
        yield "left out the figure supplements that are only listed by title under a legend."
    for legend in legends:
        for doubt in legend.doubts:
            yield f'page {legend.blocks[0].page.number}: check "{legend.figure}". {doubt}'


def _check_readable(layout: Layout) -> None:
    text = "".join(block.text for block in layout.blocks)
    remedy = "Run it through text recognition (OCR), or paste the legends."
    is_bare = len(text) < _LEAST_TEXT * len(layout.pages)
    if is_bare or len(layout.without_text) > len(layout.pages) / 2:
        raise InputError(f"the PDF holds no text; it looks scanned. {remedy}")
    if text.count(UNREADABLE) > 0.1 * len(text):
        raise InputError(
            f"the PDF's fonts do not name their characters, so its text cannot be read. {remedy}"
        )
