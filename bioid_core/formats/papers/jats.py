"""Articles and their figure captions from JATS, as PMC, eLife and PLOS publish it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bioid_core.formats import limits
from bioid_core.formats.article_names import as_doi, as_pmcid, as_pmid
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.xml_parsing import (
    Element,
    attribute,
    children,
    local_name,
    stream_elements,
    whole_tree,
)
from bioid_core.formats.papers.figure_files import image_beside, read_figures
from bioid_core.formats.papers.legends import figure_caption
from bioid_core.formats.spans import Notice
from bioid_core.text.article import Article, Figure, Passage
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Run, Style, Styled

_NOT_TEXT = frozenset(("supplementary-material", "object-id", "fig", "media", "annotation"))
_NOT_PROSE = _NOT_TEXT | {"fig-group", "table-wrap", "table-wrap-group", "ref-list"}
_BLOCKS = ("p", "title", "list-item", "break", "label", "td", "th", "term", "def", "disp-formula")
_STYLES: dict[str, Style] = {
    "italic": "italic",
    "bold": "bold",
    "sup": "sup",
    "sub": "sub",
}
_SCRIPTS: dict[str, tuple[Style, ...]] = {
    "msup": ("sup",),
    "msub": ("sub",),
    "msubsup": ("sub", "sup"),
}
_DOI_LINE = re.compile(r"\s*(DOI:?\s*|https?://(dx\.)?doi\.org/)+10\.\S+\s*", re.IGNORECASE)
_ORGANISM_GROUP = re.compile("organism|species", re.IGNORECASE)
_NO_ORGANISM = ("none", "other")


def read_jats(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE, "a JATS file")
    with source.open() as stream:
        for article in stream_elements(stream, "article"):
            paper = _paper(article)
            if images:
                paper = replace(paper, figures=_figures(article, source, report))
            yield replace(paper, captions=tuple(_captions(article, report)))


def read_jats_figures(source: Source, report: Notice) -> tuple[Figure, ...]:
    """The images alone, for captions that were read before these came."""
    with source.open() as stream:
        return _figures(whole_tree(stream), source, report)


def _figures(article: Element, source: Source, report: Notice) -> tuple[Figure, ...]:
    return read_figures(_graphics(article), partial(image_beside, source), report)


def _captions(article: Element, report: Notice) -> Iterator[Caption]:
    for figure in article.iter("{*}fig", "{*}fig-group"):
        label = _label(figure)
        styled = _styled(figure.find("{*}caption"))
        where = f"line {figure.sourceline}"
        if _is_in_review(figure):
            if local_name(figure) == "fig":
                report(f'{where}: left out "{label}", which belongs to the peer review.')
        elif styled.text:
            yield figure_caption(label, styled)
        elif local_name(figure) == "fig":
            report(f'{where}: left out "{label}", which has no caption.')


def _label(figure: Element) -> str:
    return _text(figure.find("{*}label")).rstrip(".:| ") or figure.get("id", "")


def _is_in_review(figure: Element) -> bool:
    return next(figure.iterancestors("{*}sub-article", "{*}response"), None) is not None


def _graphics(article: Element) -> Iterator[tuple[str, list[str]]]:
    for figure in article.iter("{*}fig"):
        if not _is_in_review(figure):
            # Alternatives are one picture in several formats, and any format is looked for.
            graphics = figure.findall("{*}graphic") + figure.findall(
                "{*}alternatives/{*}graphic[1]"
            )
            links = (attribute(g, "href") for g in graphics if g.get("content-type") != "thumb")
            yield _label(figure), list(dict.fromkeys(links))


def _paper(article: Element) -> Article:
    body = tuple(p for part in article.iterchildren("{*}body") for p in _paragraphs(part, None))
    meta = article.find("{*}front/{*}article-meta")
    if meta is None:
        return Article(passages=body)
    ids: dict[str, str] = {}
    for element in meta.findall("{*}article-id"):
        ids.setdefault(element.get("pub-id-type", ""), _text(element))
    # Digests and author summaries are abstracts with a type.
    abstracts = sorted(meta.findall("{*}abstract"), key=lambda a: bool(a.get("abstract-type")))
    organisms = (
        _text(keyword)
        for group in meta.findall("{*}kwd-group")
        if _ORGANISM_GROUP.search(group.get("kwd-group-type", ""))
        for keyword in group.findall("{*}kwd")
    )
    return Article(
        pmcid=as_pmcid(ids.get("pmcid") or ids.get("pmc", ""), bare=True),
        pmid=as_pmid(ids.get("pmid", ""), bare=True),
        doi=as_doi(ids.get("doi", "")) or ids.get("doi", ""),
        title=_text(meta.find("{*}title-group/{*}article-title")),
        abstract=_text(abstracts[0]) if abstracts else "",
        passages=body,
        organisms=tuple(name for name in organisms if name and name.lower() not in _NO_ORGANISM),
    )


def _paragraphs(element: Element, section: str | None) -> Iterator[Passage]:
    for child in element.iterchildren("{*}*"):
        name = local_name(child)
        if name == "p":
            if text := _collapsed("".join(text for text, _ in _runs(child, (), _NOT_PROSE))):
                yield Passage(section or "", text)
        elif name == "sec" and section is None:
            yield from _paragraphs(child, _text(child.find("{*}title")))
        elif name not in _NOT_PROSE:
            yield from _paragraphs(child, section)


def _collapsed(text: str) -> str:
    return re.sub(r"[ \t\r\n]{2,}|[\t\r\n]", " ", text).strip()


def _text(element: Element | None) -> str:
    return _styled(element).text


def _styled(element: Element | None) -> Styled:
    raw = Styled() if element is None else Styled.of_runs(_runs(element, (), _NOT_TEXT))
    return raw.tidied(_collapsed(raw.text))


def _runs(element: Element, styles: tuple[Style, ...], skipped: frozenset[str]) -> list[Run]:
    runs: list[Run] = []
    # In MathML the scripts follow their base.
    scripts = iter(((), *((style,) for style in _SCRIPTS.get(local_name(element), ()))))
    for child in children(element):
        if isinstance(child, str):
            runs.append((child, styles))
        else:
            runs += _inner_runs(child, styles + next(scripts, ()), skipped)
    return runs


def _inner_runs(element: Element, styles: tuple[Style, ...], skipped: frozenset[str]) -> list[Run]:
    name = local_name(element)
    if name in skipped or (skipped is _NOT_PROSE and _is_raised_citation(element, name)):
        return []
    if name == "alternatives":
        # The same formula as MathML, TeX and an image; TeX comes with a whole preamble.
        forms = sorted(element.iterchildren("{*}*"), key=lambda e: local_name(e) == "tex-math")
        return [(next(filter(None, map(_text, forms)), ""), styles)]
    runs = _runs(element, (*styles, _STYLES[name]) if name in _STYLES else styles, skipped)
    if name == "p" and _DOI_LINE.fullmatch("".join(text for text, _ in runs)):
        return []
    return [(" ", styles), *runs, (" ", styles)] if name in _BLOCKS else runs


def _is_raised_citation(element: Element, name: str) -> bool:
    """The body has no markup, so there ATG1 with reference 3 would read as ATG13."""
    if name == "sup":
        return element.find("{*}xref[@ref-type='bibr']") is not None
    return name == "xref" and element.find("{*}sup") is not None
