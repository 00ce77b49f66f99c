"""Figure captions from JATS, as PMC, eLife and PLOS publish it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bioid_core.formats import limits
from bioid_core.formats.names import article_name
from bioid_core.formats.readers.sources import Source
from bioid_core.formats.spans import Notice
from bioid_core.formats.xml_parsing import Element, local_name, stream_elements, text_of
from bioid_core.text.captions import Caption

_NOT_CAPTION_TEXT = ("supplementary-material", "object-id", "fig", "media", "annotation")
_BLOCKS = ("p", "title", "list-item", "break", "label", "td", "th", "term", "def", "disp-formula")
_DOI_LINE = re.compile(r"\s*(DOI:?\s*|https?://(dx\.)?doi\.org/)+10\.\S+\s*", re.IGNORECASE)


def read_jats(source: Source, report: Notice) -> Iterator[Caption]:
    limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE)
    with source.open() as stream:
        for article in stream_elements(stream, "article"):
            yield from _captions(article, report)


def _captions(article: Element, report: Notice) -> Iterator[Caption]:
    described = _described(article)
    for figure in article.iter("{*}fig", "{*}fig-group"):
        label = _text(figure.find("{*}label")).rstrip(".:| ") or figure.get("id", "")
        text = _text(figure.find("{*}caption"))
        where = f"line {figure.sourceline}"
        if next(figure.iterancestors("{*}sub-article", "{*}response"), None) is not None:
            if local_name(figure) == "fig":
                report(f'{where}: left out "{label}", which belongs to the peer review.')
        elif text:
            yield replace(described, id=label, figure=label, text=text)
        elif local_name(figure) == "fig":
            report(f'{where}: left out "{label}", which has no caption.')


def _described(article: Element) -> Caption:
    meta = article.find("{*}front/{*}article-meta")
    if meta is None:
        return Caption(id="", article="", text="")
    ids: dict[str, str] = {}
    for element in meta.findall("{*}article-id"):
        ids.setdefault(element.get("pub-id-type", ""), _text(element))
    pmcid, doi = ids.get("pmcid") or ids.get("pmc", ""), ids.get("doi", "")
    # Digests and author summaries are abstracts with a type.
    abstracts = sorted(meta.findall("{*}abstract"), key=lambda a: bool(a.get("abstract-type")))
    return Caption(
        id="",
        article=article_name(pmcid=pmcid, doi=doi) or ids.get("pmid", ""),
        text="",
        doi=doi,
        title=_text(meta.find("{*}title-group/{*}article-title")),
        abstract=_text(abstracts[0]) if abstracts else "",
    )


def _text(element: Element | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text_of(element, _inner_text)).strip()


def _inner_text(element: Element) -> str:
    name = local_name(element)
    if name in _NOT_CAPTION_TEXT:
        return ""
    if name == "alternatives":
        # The same formula as MathML, TeX and an image; TeX comes with a whole preamble.
        forms = sorted(element.iterchildren("{*}*"), key=lambda e: local_name(e) == "tex-math")
        return next(filter(None, map(_text, forms)), "")
    text = text_of(element, _inner_text)
    if name == "p" and _DOI_LINE.fullmatch(text):
        return ""
    return f" {text} " if name in _BLOCKS else text
