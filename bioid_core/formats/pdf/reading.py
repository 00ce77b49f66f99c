"""From a PDF's legends to captions, and what to tell the person who brought it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bioid_core.formats.article_names import UniqueIds
from bioid_core.formats.files.recognition import is_pdf
from bioid_core.formats.files.sources import Source
from bioid_core.formats.papers.legends import figure_caption
from bioid_core.formats.pdf.extents import Legend
from bioid_core.formats.pdf.figures import cut_figures
from bioid_core.formats.pdf.front_matter import read_article
from bioid_core.formats.pdf.legends import find_legends, missing_figures
from bioid_core.formats.pdf.places import place_of
from bioid_core.formats.pdf.typeset.document import opened
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article, LegendPlace

_SUPPLEMENT = re.compile(r"Figure supplement [0-9]+\.")
_LEAST_TEXT = 10
"""Characters a page, once the furniture is gone; a scan may carry a library's stamp."""


def read_pdf(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    with opened(source) as document:
        layout = Layout(document)
        legends = find_legends(layout)
        if not legends:
            _check_readable(layout)
        properties = {key: document.stated(key) for key in ("Title", "Subject")}
        paper = read_article(layout, {b for legend in legends for b in legend.blocks}, properties)
        if images:
            try:
                paper = replace(paper, figures=tuple(cut_figures(document, layout, legends)))
            except InputError as error:
                report(f"left out the images: {error}")
    for warning in _warnings(legends, layout):
        report(warning)
    captions = tuple(figure_caption(legend.figure, legend.styled()) for legend in legends)
    yield replace(paper, captions=captions, places=tuple(map(place_of, legends)))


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
