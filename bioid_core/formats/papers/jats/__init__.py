"""Articles from JATS, as PMC, eLife and PLOS publish it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bioid_core.formats import limits
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.figure_labels import label_key
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.xml_parsing import (
    Element,
    attribute,
    local_name,
    stream_elements,
    whole_tree,
)
from bioid_core.formats.papers.figure_files import image_beside, read_figures
from bioid_core.formats.papers.jats.passages import read_passages
from bioid_core.formats.papers.jats.supplements import figure_legends
from bioid_core.formats.papers.jats.text import label_of, plain_text, styled_text
from bioid_core.formats.papers.legends import Legend, figure_caption
from bioid_core.formats.spans import Notice
from bioid_core.text.article import Article, Figure
from bioid_core.text.captions import Caption

_ORGANISM_GROUP = re.compile("organism|species", re.IGNORECASE)
_NO_ORGANISM = ("none", "other")


def read_jats(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE, "a JATS file")
    with source.open() as stream:
        for article in stream_elements(stream, "article"):
            yield replace(
                _front_matter(article),
                captions=tuple(_captions(article, report)),
                passages=tuple(read_passages(article, report)),
                figures=_figures(article, source, report) if images else (),
            )


def read_jats_figures(source: Source, report: Notice) -> tuple[Figure, ...]:
    """The images alone, for captions that were read before these came."""
    with source.open() as stream:
        return _figures(whole_tree(stream), source, report)


def _figures(article: Element, source: Source, report: Notice) -> tuple[Figure, ...]:
    return read_figures(_graphics(article), partial(image_beside, source), report)


def _captions(article: Element, report: Notice) -> Iterator[Caption]:
    for figure in article.iter("{*}fig", "{*}fig-group"):
        label, styled = _label(figure), styled_text(figure.find("{*}caption"))
        if styled.text and not _is_in_review(figure):
            yield figure_caption(label, styled)
        elif local_name(figure) == "fig":
            cause = "belongs to the peer review" if _is_in_review(figure) else "has no caption"
            report(f'line {figure.sourceline}: left out "{label}", which {cause}.')
    yield from (legend.caption() for legend in _supplementary_legends(article))
    if count := sum(not figure_legends(file) for file in _files(article)):
        report(
            f"left out the supplementary files that it only lists ({count}). One that is a PDF or "
            "a Word file can be added to the article."
        )


def _label(figure: Element) -> str:
    return label_of(figure) or figure.get("id", "")


def _is_in_review(element: Element) -> bool:
    return next(element.iterancestors("{*}sub-article", "{*}response"), None) is not None


def _files(article: Element) -> Iterator[Element]:
    return (file for file in article.iter("{*}supplementary-material") if not _is_in_review(file))


def _supplementary_legends(article: Element) -> Iterator[Legend]:
    """Without those that the article also has as figures."""
    known = {label_key(_label(figure)) for figure in article.iter("{*}fig")}
    for file in _files(article):
        yield from (each for each in figure_legends(file) if label_key(each.figure) not in known)


def _graphics(article: Element) -> Iterator[tuple[str, list[str]]]:
    for figure in article.iter("{*}fig"):
        if not _is_in_review(figure):
            # Alternatives are one picture in several formats, and any format is looked for.
            alternative = figure.findall("{*}alternatives/{*}graphic[1]")
            graphics = figure.findall("{*}graphic") + alternative
            links = (attribute(g, "href") for g in graphics if g.get("content-type") != "thumb")
            yield _label(figure), list(dict.fromkeys(links))
    yield from ((legend.figure, legend.images) for legend in _supplementary_legends(article))


def _front_matter(article: Element) -> Article:
    meta = article.find("{*}front/{*}article-meta")
    if meta is None:
        return Article()
    ids: dict[str, str] = {}
    for element in meta.findall("{*}article-id"):
        ids.setdefault(element.get("pub-id-type", ""), plain_text(element))
    # Digests and author summaries are abstracts with a type.
    abstracts = sorted(meta.findall("{*}abstract"), key=lambda a: bool(a.get("abstract-type")))
    organisms = (
        plain_text(keyword)
        for group in meta.findall("{*}kwd-group")
        if _ORGANISM_GROUP.search(group.get("kwd-group-type", ""))
        for keyword in group.findall("{*}kwd")
    )
    pmcid = ids.get("pmcid") or ids.get("pmc", "")
    return replace(
        named_paper("", pmcid, ids.get("pmid", ""), ids.get("doi", "")),
        title=plain_text(meta.find("{*}title-group/{*}article-title")),
        abstract=plain_text(abstracts[0]) if abstracts else "",
        organisms=tuple(name for name in organisms if name and name.lower() not in _NO_ORGANISM),
    )
