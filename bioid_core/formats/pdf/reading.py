"""From a PDF's legends to captions, and what to tell the person who brought it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bioid_core.formats.article_names import UniqueIds
from bioid_core.formats.files.recognition import is_pdf
from bioid_core.formats.files.sources import Source
from bioid_core.formats.pdf.document import opened
from bioid_core.formats.pdf.extents import Legend
from bioid_core.formats.pdf.figures import cut_figures
from bioid_core.formats.pdf.front_matter import read_article
from bioid_core.formats.pdf.glyphs import UNREADABLE
from bioid_core.formats.pdf.layout import Layout
from bioid_core.formats.pdf.legends import find_legends, missing_figures
from bioid_core.formats.pdf.places import LegendPlace, place_of
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

_SUPPLEMENT = re.compile(r"Figure supplement [0-9]+\.")
_LEAST_TEXT = 10
"""Characters a page, once the furniture is gone; a scan may carry a library's stamp."""


def read_pdf(source: Source, report: Notice, *, images: bool = False) -> Iterator[Caption]:
    with opened(source) as document:
        layout = Layout(document)
        legends = find_legends(layout)
        if not legends:
            raise InputError(_why_none(layout))
        properties = {key: document.stated(key) for key in ("Title", "Subject")}
        paper = read_article(layout, {b for legend in legends for b in legend.blocks}, properties)
        if images:
            try:
                paper = replace(paper, figures=tuple(cut_figures(document, layout, legends)))
            except InputError as error:
                report(f"left out the images: {error}")
    for warning in _warnings(legends, layout):
        report(warning)
    for legend in legends:
        text, markup = legend.styled()
        label = legend.figure
        yield Caption(
            id=label, article=paper.doi, figure=label, text=text, markup=markup, paper=paper
        )


def locate_legends(source: Source) -> dict[str, LegendPlace]:
    """By the ids of the file's captions; empty for any other kind of file."""
    if not is_pdf(source):
        return {}
    with opened(source) as document:
        legends = find_legends(Layout(document))
    ids = UniqueIds()
    return {ids.claim(legend.figure): place_of(legend) for legend in legends}


def _warnings(legends: list[Legend], layout: Layout) -> Iterator[str]:
    if layout.without_text:
        pages = ", ".join(map(str, layout.without_text))
        yield f"left out the pages without text, which may be scanned: {pages}."
    if missing := missing_figures(legends, layout):
        yield f"found no legend for {', '.join(missing)}. If the paper has one, paste it."
    if any(_SUPPLEMENT.match(block.text) for block in layout.blocks):
        yield "left out the figure supplements that are only listed by title under a legend."
    for legend in legends:
        for doubt in legend.doubts:
            yield f'page {legend.blocks[0].page.number}: check "{legend.figure}". {doubt}'


def _why_none(layout: Layout) -> str:
    text = "".join(block.text for block in layout.blocks)
    remedy = "Run it through text recognition (OCR), or paste the legends."
    if (
        len(text) < _LEAST_TEXT * len(layout.pages)
        or len(layout.without_text) > len(layout.pages) / 2
    ):
        return f"the PDF holds no text; it looks scanned. {remedy}"
    if text.count(UNREADABLE) > 0.1 * len(text):
        return f"the PDF's fonts do not name their characters, so its text cannot be read. {remedy}"
    return (
        'no figure legends were found. A legend starts a paragraph with a label such as "Figure 1."'
        " You can also paste the legends."
    )
