"""An article from the TEI that GROBID makes of a PDF."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bioid_core.formats import limits
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.cleaning import clean_styled
from bioid_core.formats.figure_labels import FIGURE, label_key
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.xml_parsing import Element, children, local_name, stream_elements
from bioid_core.formats.papers.figure_files import image_beside, read_figures
from bioid_core.formats.papers.legends import Legend, opened
from bioid_core.formats.papers.manuscript import Block, described_paper
from bioid_core.formats.papers.sections import item_label
from bioid_core.formats.papers.tables import ROWS, grid, row_passages
from bioid_core.formats.spans import Notice
from bioid_core.text.article import Article
from bioid_core.text.markup import Run, Style, Styled

_STYLES: dict[str, Style] = {
    "italic": "italic",
    "bold": "bold",
    "superscript": "sup",
    "subscript": "sub",
}
_LABEL = re.compile(FIGURE)


def read_tei(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE, "a TEI file")
    with source.open() as stream:
        for article in stream_elements(stream, "TEI"):
            paper = _paper(article)
            figures = (each for each in article.iter("{*}figure") if each.get("type") != "table")
            legends = [legend for each in figures if (legend := _legend(each, report))]
            if images:
                wanted = ((legend.figure, legend.images) for legend in legends)
                found = read_figures(wanted, lambda link: image_beside(source, link), report)
                paper = replace(paper, figures=found)
            yield replace(paper, captions=tuple(legend.caption() for legend in legends))


def _legend(figure: Element, report: Notice) -> Legend | None:
    where = f"line {figure.sourceline}"
    head, text = _styled(figure.find("{*}head")), _styled(figure.find("{*}figDesc"))
    number = _styled(figure.find("{*}label")).text.strip(". ")
    labels = list(_LABEL.finditer(head.text))
    repeated = opened(where, text)
    if repeated and (not labels or label_key(labels[0][0]) == label_key(repeated.figure)):
        legend = repeated
    elif labels:
        legend = Legend(where, " ".join(labels[0][0].split()))
        # GROBID may cut the heading off within the legend's first word.
        rest = head.cut(len(head.text) - len(head.text[labels[-1].end() :].lstrip(" .:|")))
        rest = Styled() if text.text.startswith(rest.text) else rest
        legend.add(Styled.joined([rest, text], "" if text.text.startswith("-") else " "))
    elif number.isdecimal():
        legend = Legend(where, f"Figure {number}")
        legend.add(text)
    else:
        shown = (text.text or head.text)[:40]
        report(f'{where}: left out "{shown}", which has no figure number and may be no legend.')
        return None
    if len(labels) > 1:
        report(f'{where}: the legends of "{head.text[:60]}" were run together. Check them.')
    legend.images += [each.get("url", "") for each in figure.iterfind("{*}graphic[@url]")]
    return legend


def _paper(article: Element) -> Article:
    described = "{*}teiHeader/{*}fileDesc/"
    ids = {
        each.get("type", "").upper(): _styled(each).text
        for each in article.iterfind(described + "{*}sourceDesc//{*}idno")
    }
    body = described_paper(list(_blocks(article)), top=1).passages
    for table in article.iterfind(".//{*}figure[@type='table']"):
        rows = grid(table.iter(*ROWS), lambda cell: _styled(cell).text)
        body += tuple(row_passages(rows, "", item_label(_styled(table.find("{*}head")).text)))
    return replace(
        named_paper("", *(ids.get(kind, "") for kind in ("PMCID", "PMID", "DOI"))),
        title=_styled(article.find(described + "{*}titleStmt/{*}title")).text,
        abstract=_styled(article.find("{*}teiHeader/{*}profileDesc/{*}abstract")).text,
        passages=body,
    )


def _blocks(article: Element) -> Iterator[Block]:
    # The title is known, and so no paragraph is taken for it.
    yield Block(place="", styled=Styled("Title"), role="title")
    parts = ("{*}body", "{*}back/{*}div[@type='annex']")
    for element in (e for part in parts for e in article.iterfind(f"{{*}}text/{part}/{{*}}div/*")):
        if local_name(element) == "head":
            # GROBID's sections are flat; only a number or a usual name marks a main one.
            is_main = element.get("n", "").rstrip(".").isdecimal()
            yield Block(place="", styled=_styled(element), level=1 if is_main else 2)
        elif local_name(element) == "p":
            yield Block(place="", styled=_styled(element))


def _styled(element: Element | None) -> Styled:
    return Styled() if element is None else clean_styled([Styled.of_runs(_runs(element, ()))])


def _runs(element: Element, styles: tuple[Style, ...]) -> Iterator[Run]:
    styles += tuple(_STYLES[name] for name in element.get("rend", "").split() if name in _STYLES)
    for child in children(element):
        if isinstance(child, str):
            yield child, styles
        else:
            # A raised reference number follows its word without a space.
            is_apart = local_name(child) in ("p", "s", "head", "div")
            is_number = child.get("type") == "bibr" and (child.text or "")[:1].isdigit()
            yield from _runs(child, (*styles, "sup") if is_number else styles)
            yield " " if is_apart else "", styles
