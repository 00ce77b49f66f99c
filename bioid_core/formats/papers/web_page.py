"""An article's page as a browser saves it: HTML, with or without its folder, or MHTML."""

import base64
import email
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from urllib.parse import urljoin

from lxml import etree

from bioid_core.formats import limits
from bioid_core.formats.article_names import as_doi, as_pmcid, as_pmid
from bioid_core.formats.figure_labels import label_key, split_label
from bioid_core.formats.files.decoding import find_encoding, read_lines
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.xml_parsing import Element, text_of
from bioid_core.formats.papers.figure_files import image_beside, read_figures
from bioid_core.formats.papers.html_text import TAG_STYLES, rendered
from bioid_core.formats.papers.legends import Legend, find_legends, opened
from bioid_core.formats.papers.manuscript import Block, described_paper
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.markup import Run, Style, Styled

Load = Callable[[str], bytes | None]

_BLOCKS = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[dt]|t[dhr]|table|caption|section|article|main|header|aside"
    "|blockquote|figure|figcaption|body"
)
_UNSEEN = re.compile(
    "head|script|style|noscript|template|svg|nav|footer|button|select|textarea|iframe"
    "|annotation(?:-xml)?"
)
_CONTROLS = re.compile(r"(?i)download(?!able)|sr-only|visually-?hidden|screen-?reader|tooltip")
_FIGURE = re.compile(r"(?i)(?<![a-z])fig(?:ure)?s?(?![a-z])")
_OWN_WORDS = re.compile("label|title|caption")
_NO_LEGEND = re.compile(r"(?i)(?:doi:?\s*)?(?:https?://\S+|10\.\S+)|download\W*|see all")
_SUPPLEMENTS = re.compile(r"\s+with [0-9]+ supplements?\b.*")
_MOST_WRAPPERS = 8
_MOST_CONTROL_PARTS = 40
_SMALLEST_IMAGE = 80


def read_web_page(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE, "a web page")
    is_mhtml = source.head(5) in (b"From:", b"MIME-")
    page, load = _unpacked(source) if is_mhtml else (source, partial(image_beside, source))
    root = _parsed(page)
    legends = _figures(root)
    main = max(root.iter("main", "article"), key=lambda e: len(e.findall(".//p")), default=root)
    if legends:
        rest = _Flattener().blocks(main)
    else:
        # A manuscript saved as a web page marks no figures.
        legends, rest = find_legends(_Flattener().blocks(root), report)
    paper = _described(root).filled_from(described_paper(rest))
    if images:
        wanted = ((legend.figure, legend.images) for legend in legends)
        paper = replace(paper, figures=read_figures(wanted, partial(_image, load), report))
    yield replace(paper, captions=tuple(legend.caption() for legend in legends))


def _parsed(page: Source) -> Element:
    text = "".join(read_lines(page, find_encoding(page), limits.MAX_WHOLE_FILE_SIZE))
    # A page may hold its images as text, far longer than the parser's usual limit.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        raise InputError("it is empty.")
    return root


def _unpacked(source: Source) -> tuple[Source, Load]:
    with source.open() as stream:
        parts = list(email.message_from_binary_file(stream).walk())
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise InputError("it holds no web page.")
    files = {str(part["Content-Location"]): part for part in parts}

    def load(link: str) -> bytes | None:
        part = files.get(urljoin(str(page["Content-Location"]), link))
        content = part.get_payload(decode=True) if part else None
        return content if isinstance(content, bytes) else None

    html = page.get_payload(decode=True)
    return Source.of_bytes(source.name, html if isinstance(html, bytes) else b""), load


def _image(load: Load, link: str) -> bytes | None:
    return base64.b64decode(link.partition(",")[2]) if link.startswith("data:") else load(link)


def _described(root: Element) -> Article:
    """From the tags that journals write for search engines."""
    stated: dict[str, str] = {}
    for tag in root.iter("meta"):
        name = (tag.get("name") or tag.get("property") or "").lower()
        stated.setdefault(name, tag.get("content", "")[: limits.MAX_CAPTION_LENGTH])
    addresses = [tag.get("href", "") for tag in root.iterfind("head/link[@rel='canonical']")]
    addresses += [stated.get(name, "") for name in ("citation_fulltext_html_url", "og:url")]

    def first(*names: str) -> str:
        text = next(filter(None, map(stated.get, names)), "")
        return " ".join((plain.styled.text if (plain := rendered(text)) else text).split())

    return Article(
        pmcid=next(filter(None, map(as_pmcid, addresses)), ""),
        pmid=as_pmid(first("citation_pmid"), bare=True),
        doi=as_doi(first("citation_doi", "prism.doi")) or as_doi(first("dc.identifier")),
        title=first("citation_title", "dc.title"),
        abstract=first("citation_abstract"),
    )


def _figures(root: Element) -> list[Legend]:
    """Takes them out of the page. A viewer or a strip of thumbnails may show one again."""
    legends: dict[str, Legend] = {}
    for legend in _figures_within(root, 0):
        key = label_key(legend.figure)
        known = legends.setdefault(key, legend)
        best = legends[key] = max(known, legend, key=lambda each: each.length)
        best.images = best.images or known.images or legend.images
    return [legend for legend in legends.values() if legend.length]


def _figures_within(element: Element, depth: int, tried: int = 0) -> Iterator[Legend]:
    """The outermost wrapper that holds one legend has all of it. Each try reads it whole."""
    for child in list(element):
        if _is_unseen(child) or depth > limits.MAX_PAGE_DEPTH or tried > _MOST_WRAPPERS:
            continue
        names = f"{child.tag} {child.get('class', '')} {child.get('id', '')}"
        is_figure = _FIGURE.search(names) and _BLOCKS.fullmatch(child.tag) and child.tag != "body"
        if is_figure and (legend := _legend(_Flattener(links=False).blocks(child))):
            child.text, child[:] = None, []
            yield legend
        else:
            yield from _figures_within(child, depth + 1, tried + bool(is_figure))


def _legend(blocks: list[Block]) -> Legend | None:
    """The one legend that the blocks hold, with nothing of length before it."""
    legend, before = None, 0
    for block in blocks:
        line = block.styled
        if supplements := _SUPPLEMENTS.search(line.text, 0, 60):
            line = line.cut(0, supplements.start())
        found = opened(block.place, line)
        if found and legend and label_key(found.figure) != label_key(legend.figure):
            if "source data" not in line.text[:60].lower():
                return None
        elif found and not (legend and legend.length > found.length):
            legend = found
        elif legend is None:
            before += len(line.text)
        elif not found and not _NO_LEGEND.fullmatch(line.text.strip()):
            legend.add(line)
    if legend is None or before > 100:
        return None
    legend.images = list(dict.fromkeys(name for block in blocks for name in block.images))
    return legend


def _is_unseen(element: Element) -> bool:
    if not isinstance(element.tag, str) or _UNSEEN.fullmatch(element.tag):
        return True
    # Something as large as a figure or an article is no control, whatever it is called.
    if not _CONTROLS.search(element.get("class", "")):
        return False
    tags = [each.tag for each in islice(element.iter(), _MOST_CONTROL_PARTS + 1)]
    is_small = len(tags) <= _MOST_CONTROL_PARTS and "img" not in tags
    return is_small and len(" ".join(text_of(element).split())) < 200


class _Flattener:
    """An element's paragraphs. Without `links`, those that are all link ("View larger") go."""

    def __init__(self, *, links: bool = True) -> None:
        self._links = links
        self._blocks: list[Block] = []
        self._runs: list[Run] = []
        self._images: list[str] = []
        self._is_all_link = True

    def blocks(self, element: Element) -> list[Block]:
        self._walk(element, (), element, 0, in_link=False)
        self._end(element)
        return self._blocks

    def _walk(
        self,
        element: Element,
        styles: tuple[Style, ...],
        block: Element,
        depth: int,
        *,
        in_link: bool,
    ) -> None:
        tag = element.tag
        if _BLOCKS.fullmatch(tag):
            self._end(block)
            block = element
        if tag == "img" and not _is_icon(element):
            self._images.append(element.get("src") or element.get("data-src", ""))
        styles += (TAG_STYLES[tag],) if tag in TAG_STYLES else ()
        in_link = in_link or tag == "a"
        self._add(" " if tag == "br" else element.text, styles, in_link)
        for child in element:
            if not _is_unseen(child) and depth < limits.MAX_PAGE_DEPTH:
                self._walk(child, styles, block, depth + 1, in_link=in_link)
            self._add(child.tail, styles, in_link)
        if block is element:
            self._end(block)
        elif tag == "span" and _OWN_WORDS.search(element.get("class", "")):
            # The page's style sheet sets such a span apart from what follows.
            self._add("" if (element.tail or "")[:1] in tuple(".:,)") else " ", (), in_link)

    def _add(self, text: str | None, styles: tuple[Style, ...], in_link: bool) -> None:
        if text:
            self._runs.append((text, styles))
            self._is_all_link &= in_link or not any(map(str.isalpha, text))

    def _end(self, block: Element) -> None:
        raw = Styled.of_runs(self._runs)
        styled = raw.tidied(" ".join(raw.text.split()))
        level = int(block.tag[1]) if re.fullmatch("h[1-6]", block.tag) else 0
        if self._is_all_link and not (self._links or level or split_label(styled.text)):
            styled = Styled()
        if styled.text or self._images:
            cells = (each for each in (block, *block.iterancestors()) if each.tag in ("td", "th"))
            self._blocks.append(
                Block(
                    place=f"line {block.sourceline}",
                    styled=styled,
                    level=level,
                    cell=next(cells, None),
                    images=tuple(self._images),
                )
            )
        self._runs, self._images, self._is_all_link = [], [], True


def _is_icon(image: Element) -> bool:
    width = image.get("width", "")
    is_small = width.isdecimal() and len(width) < 4 and int(width) < _SMALLEST_IMAGE
    return is_small or bool(re.search(r"icon|logo|\.svg|svg\+xml", image.get("src", "")[:300]))
