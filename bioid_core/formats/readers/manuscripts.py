"""The figure legends of a Word or PDF manuscript."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from bioid_core.formats import limits
from bioid_core.formats.readers.plain_text import LEGENDS_HEADING, Draft, split_label
from bioid_core.formats.readers.sources import Source
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

_OTHER_SECTION = re.compile(
    r"\s*(?:(?:[0-9]+\.?\s*)?(?:references|bibliography|literature cited|acknowledge?ments?|tables?"
    r"|introduction|results(?: and discussion)?|discussion|conclusions?|funding|abbreviations"
    r"|(?:materials? and |star.|online )?methods|author contributions|data availability"
    r"|(?:competing|conflicts? of|declaration of) interests?"
    r"|(?:supplement(?:ary|al)|supporting) (?:information|materials?|tables?|data|methods))[\s:.]*$"
    r"|(?:supplement(?:ary|al) )?(?:table|movie|video) (?:S|EV)?[0-9]+\s*(?:[.:|]|$))",
    re.IGNORECASE,
)
_CONTINUATION = re.compile(
    r"\s*(?:\([A-Za-z]\b|[A-Za-z](?:\s?[-–,]\s?[A-Za-z])*[).,:\t]|[B-H] |[a-z*]"
    r"|Data (?:information|are)|Scale bar|Error bar|Source data|See also)"
)
_SENTENCE_END = re.compile(r"[.!?][)\]\"”]?\s*$")

Line = tuple[str, str]
"""A place and its text. An empty text separates paragraphs."""


def read_pdf(source: Source, report: Notice, *, images: bool = False) -> Iterator[Caption]:
    pages = _pdf_pages(source)
    if not any(pages):
        raise InputError(
            "the PDF holds no text; it looks scanned. Run it through text recognition (OCR), or "
            "paste the legends."
        )
    if scanned := [str(number) for number, lines in enumerate(pages, 1) if not lines]:
        report(f"left out the pages without text, which may be scanned: {', '.join(scanned)}.")
    pages = _without_margins(pages)
    yield from _legends(_pdf_lines(pages), report)
    if not any(LEGENDS_HEADING.fullmatch(line[:100]) for lines in pages for line in lines):
        report('it has no "Figure legends" heading, so check where each legend ends.')


def _pdf_pages(source: Source) -> list[list[str]]:
    import pypdf

    limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE)
    # It logs each flaw that it mends, which would land among our own messages.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        with source.open() as stream:
            pages = pypdf.PdfReader(stream).pages
            if len(pages) > limits.MAX_PDF_PAGES:
                raise InputError(f"it has more than the limit of {limits.MAX_PDF_PAGES:,} pages.")
            return [list(filter(str.strip, page.extract_text().splitlines())) for page in pages]
    except InputError:
        raise
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise InputError("the PDF is encrypted. Save a copy without protection.") from None
    except Exception as error:  # pypdf lets built-in errors of every kind through.
        raise InputError(f"the PDF is damaged or cut off ({error}).") from error


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop running heads, page numbers and line numbers."""

    def shape(line: str) -> str:
        return re.sub("[0-9]+", "0", line.strip())

    edges = Counter(s for lines in pages for s in set(map(shape, lines[:2] + lines[-2:])))
    running = {s for s, count in edges.items() if count > max(1, len(pages) / 2)} | {"0"}
    pages = [
        [
            line
            for index, line in enumerate(lines)
            if 2 <= index < len(lines) - 2 or shape(line) not in running or split_label(line)
        ]
        for lines in pages
    ]
    total = sum(map(len, pages))
    for margin in (re.compile(r"^\s*([0-9]{1,4})(?:\s+|$)"), re.compile(r"\s*([0-9]{1,4})\s*$")):
        numbers = [int(m[1]) for lines in pages for line in lines if (m := margin.search(line))]
        counting = sum(0 < b - a < 4 for a, b in pairwise(numbers))
        if counting > max(2, total / 2):
            return [[margin.sub("", line, count=1) for line in lines] for lines in pages]
    return pages


def _pdf_lines(pages: list[list[str]]) -> Iterator[Line]:
    """A PDF marks no paragraphs; one ends where a sentence ends short of the margin."""
    for number, lines in enumerate(pages, 1):
        width = 0
        for line in lines:
            yield f"page {number}", line
            short = len(line) < 0.75 * width
            width = max(width, len(line)) if not split_label(line) else len(line)
            if short and _SENTENCE_END.search(line[-8:]):
                width = 0
                yield "", ""


def _legends(lines: Iterable[Line], report: Notice) -> Iterator[Caption]:
    """Under a "Figure legends" heading a legend runs to the next; elsewhere, to body text."""
    drafts: list[Draft] = []
    draft, previous, under_heading = None, "", False
    for where, line in lines:
        if not line.strip():
            previous = ""
            continue
        if LEGENDS_HEADING.fullmatch(line[:100]):
            draft, under_heading = None, True
        elif _OTHER_SECTION.match(line[:100]) and not (draft and line.lstrip()[0].islower()):
            draft, under_heading = None, False
        elif label := split_label(line, previous):
            draft = Draft(where, label[0])
            draft.add(label[1])
            drafts.append(draft)
        elif draft and (under_heading or previous or _continues(draft, line)):
            draft.add(line)
        else:
            draft = None
        previous = line
    # A label alone stands on the page that holds the figure itself.
    described = {draft.figure for draft in drafts if draft.length}
    if not described:
        raise InputError(
            'no figure legends were found. A legend starts a paragraph with a label such as "Figure'
            ' 1." You can also paste the legends.'
        )
    for draft in drafts:
        if draft.length:
            yield draft.caption()
        elif draft.figure not in described:
            report(f'{draft.place}: left out "{draft.figure}", which has no legend.')


def _continues(draft: Draft, paragraph: str) -> bool:
    return not draft.length or bool(_CONTINUATION.match(paragraph))
