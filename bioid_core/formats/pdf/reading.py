"""From a PDF to its article, and what to tell the person who brought it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bioid_core.formats.files.sources import Source
from bioid_core.formats.papers.legends import figure_caption
from bioid_core.formats.pdf.body import read_body
from bioid_core.formats.pdf.doi import find_doi
from bioid_core.formats.pdf.figures import cut_figure, lettering, lines_within
from bioid_core.formats.pdf.front_matter import front_matter
from bioid_core.formats.pdf.legends import Legend
from bioid_core.formats.pdf.openings import find_legends, missing_figures
from bioid_core.formats.pdf.pairing import Pairing
from bioid_core.formats.pdf.places import place_of
from bioid_core.formats.pdf.rooms import Cut, Surveyor
from bioid_core.formats.pdf.tables import Table, find_tables
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block
from bioid_core.formats.pdf.typeset.document import Document, opened
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article

_SUPPLEMENT = re.compile(r"Figure supplement [0-9]+\.")
_LISTED = re.compile("S[0-9]|Supp|EV|Appendix", re.IGNORECASE)
"""A paper may describe a supplementary table that is in a file of its own."""
_MOST_UNPAIRED = 20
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
        surveyor = Surveyor(document, layout, in_legends, {x for t in tables for x in t.lines})
        article, cuts = Article(), {}
        try:
            if images or _may_have_lettering(surveyor, layout, legends):
                pairing = Pairing(surveyor, layout, legends)
                cuts = {
                    legend: pairing.cuts[legend] for legend in legends if legend in pairing.cuts
                }
            if images:
                article = _with_images(document, cuts, pairing.unpaired())
        except InputError as error:
            report(f"left out the figures: {error}")
        within = {legend: lines_within(surveyor, cut) for legend, cut in cuts.items()}
        blocks = [
            block for block in layout.blocks if block not in in_legends and _is_readable(block)
        ]
        front, in_front = front_matter(blocks, layout, document.stated("Title"))
        doi = find_doi(layout, document.stated("Subject"), {*in_front, *in_legends})
    start = max((layout.place[block] for block in in_front), default=-1)
    body = [block for block in blocks if layout.place[block] > start]
    passages = list(
        read_body(layout, body, tables, {x for lines in within.values() for x in lines})
    )
    for legend, lines in within.items():
        passages += lettering(cuts[legend], lines, legend.figure)
    for warning in _warnings(legends, tables, layout):
        report(warning)
    if (
        images
        and cuts
        and (
            lacking := [
                each.figure for each in legends if each not in cuts and not each.number.series
            ]
        )
    ):
        report(f"found no image for {', '.join(lacking)}.")
    yield replace(
        article.filled_from(front),
        doi=doi,
        captions=tuple(figure_caption(legend.figure, legend.styled()) for legend in legends),
        places=tuple(map(place_of, legends)),
        passages=tuple(passages),
    )


def _is_readable(block: Block) -> bool:
    return block.text.count(UNREADABLE) < 0.1 * len(block.text) and not phrases.is_note(block.text)


def _may_have_lettering(surveyor: Surveyor, layout: Layout, legends: list[Legend]) -> bool:
    """Finding the figures takes time, and many a paper has only images without text."""
    near = {legend.blocks[0].page.number + step for legend in legends for step in (-1, 0, 1)}
    pages = (
        p
        for p in layout.pages[1:] or layout.pages
        if p.number in near or surveyor.has_little_text(p)
    )
    return any(p.marks or any(line.words for line in surveyor.loose_lines(p)) for p in pages)


def _with_images(document: Document, cuts: dict[Legend, Cut], unpaired: list[Cut]) -> Article:
    return Article(
        figures=tuple(cut_figure(document, cut, legend.figure) for legend, cut in cuts.items()),
        unpaired_figures=tuple(cut_figure(document, cut, "") for cut in unpaired[:_MOST_UNPAIRED]),
    )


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
