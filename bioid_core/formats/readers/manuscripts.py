"""The figure legends of a Word or PDF manuscript."""

import logging
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from bioid_core.formats import limits
from bioid_core.formats.readers.plain_text import LEGENDS_HEADING, Draft, split_label
from bioid_core.formats.readers.sources import Source
from bioid_core.formats.spans import Notice
from bioid_core.formats.xml_parsing import Element, local_name, stream_elements, text_of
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
_SYMBOL_FONT = str.maketrans(
    "abcdefghiklmnopqrstuwxyzDFGLPQSWXY", "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ"
) | {0xB0: "°", 0xB1: "±", 0xB4: "×", 0xA3: "≤", 0xB3: "≥", 0xA2: "′", 0xAE: "→"}
_WORD_CHARACTERS = {"tab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# Tracked deletions, formatting, and the second copy that Word keeps of each text box.
_WORD_NOT_TEXT = ("del", "moveFrom", "pPr", "rPr", "Fallback")

Line = tuple[str, str]
"""A place and its text. An empty text separates paragraphs."""


def read_word(source: Source, report: Notice) -> Iterator[Caption]:
    with (
        source.open() as stream,
        zipfile.ZipFile(stream) as archive,
        archive.open("word/document.xml") as document,
    ):
        yield from _legends(_word_lines(stream_elements(document, "body")), report)


def _word_lines(bodies: Iterable[Element]) -> Iterator[Line]:
    paragraphs = (paragraph for body in bodies for paragraph in body.iter("{*}p"))
    for number, paragraph in enumerate(paragraphs, 1):
        if any(local_name(above) in _WORD_NOT_TEXT for above in paragraph.iterancestors()):
            continue
        yield f"paragraph {number}", "".join(map(_word_text, paragraph))
        yield "", ""


def _word_text(element: Element) -> str:
    name = local_name(element)
    if name in (*_WORD_NOT_TEXT, "p"):
        return ""
    if name == "t":
        return text_of(element)
    if name == "sym":
        code = _attribute(element, "char")
        known = _attribute(element, "font") == "Symbol" and re.fullmatch("[0-9A-Fa-f]{4}", code)
        return chr(int(code, 16) & 0xFF).translate(_SYMBOL_FONT) if known else "\ufffd"
    text = _WORD_CHARACTERS.get(name) or "".join(map(_word_text, element))
    fonts = element.find("{*}rPr/{*}rFonts") if name == "r" else None
    if fonts is not None and _attribute(fonts, "ascii") == "Symbol":
        # Older manuscripts type α as an "a" in the Symbol font, or as its private-use twin.
        text = re.sub("[\uf020-\uf0ff]", lambda match: chr(ord(match[0]) & 0xFF), text)
        return text.translate(_SYMBOL_FONT)
    return text


def _attribute(element: Element, name: str) -> str:
    values = (value for key, value in element.items() if str(key).rpartition("}")[2] == name)
    return str(next(values, ""))


def read_pdf(source: Source, report: Notice) -> Iterator[Caption]:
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
