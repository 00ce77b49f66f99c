"""Telling a file's format from its content, and what holds for captions from any format."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from bioid_core.formats import limits
from bioid_core.formats.characters import storable
from bioid_core.formats.names import UniqueIds
from bioid_core.formats.readers.bioc import read_bioc_xml
from bioid_core.formats.readers.decoding import find_encoding, opening_text, read_lines
from bioid_core.formats.readers.jats import read_jats
from bioid_core.formats.readers.json_records import read_json
from bioid_core.formats.readers.manuscripts import read_pdf, read_word
from bioid_core.formats.readers.plain_text import read_plain_text
from bioid_core.formats.readers.pubtator import is_pubtator, read_pubtator
from bioid_core.formats.readers.sources import UNPACKING_ERRORS, Source, open_sources, paste_name
from bioid_core.formats.readers.table import read_table, table_roles
from bioid_core.formats.readers.table_columns import ROLES, TableLayout, named_columns
from bioid_core.formats.readers.table_rows import Table, text_table, workbook_tables
from bioid_core.formats.spans import Notice
from bioid_core.formats.xml_parsing import root_name
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

_READERS = {
    "bioc": read_bioc_xml,
    "jats": read_jats,
    "json": read_json,
    "word": read_word,
    "pdf": read_pdf,
}
_XML_ROOTS = {"collection": "bioc", "document": "bioc", "article": "jats", "pmc-articleset": "jats"}
_XML = re.compile(r"\s*<(\?xml|!|[A-Za-z][\w:.-]*[\s>/])")
_JSON = re.compile(r"\s*(\{\s*([\"'}]|\w+\s*:|$)|\[\s*([\[{\"\]]|$))")
_REMARKS = re.compile(r"(\s*+(```|//|/\*|#).*+)++")
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file. Save it as docx or xlsx.",
    b"{\\rtf": "it is an RTF file. Save it as docx or as plain text.",
    b"BZh91AY": "it is a bzip2 archive. Unpack it, or pack it as gz or zip.",
    b"\x89PNG": "it is an image, not text. Paste the caption instead.",
    b"\xff\xd8\xff": "it is an image, not text. Paste the caption instead.",
}

_KEPT_CAPTIONS = 5000


def _ignore(message: str) -> None:
    pass


def read_captions(
    inputs: Iterable[str | Path | Source], *, report: Notice = _ignore, images: bool = False
) -> Iterator[Caption]:
    for source in open_sources(inputs):
        yield from read_source(source, report=report, images=images)


def read_whole_files(
    inputs: Iterable[str | Path | Source],
    *,
    failed: Callable[[InputError], None],
    report: Notice = _ignore,
    images: bool = False,
) -> Iterator[Caption]:
    """The captions of the files that can be read to their end; the others go to `failed`."""
    for source in open_sources(inputs, failed=failed):
        try:
            captions = read_source(source, report=report, images=images)
            first = list(islice(captions, _KEPT_CAPTIONS))
            is_long = sum(1 for _ in captions) > 0
        except InputError as error:
            failed(error)
        else:
            # Reading twice costs far less than the models do, and keeps memory flat.
            yield from read_source(source, images=images) if is_long else first


def read_source(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    report: Notice = _ignore,
    images: bool = False,
) -> Iterator[Caption]:
    """One file's captions. An InputError can come after some have been yielded.

    `columns` gives a table's header for a role, or "" for none. `report` gets a message for each
    thing that is left out. With `images`, each caption's `paper.figures` is filled.
    """

    def named(message: str) -> None:
        report(storable(f"{source.name}: {message}"))

    with _naming(source.name):
        yield from _finished(_read(source, columns or {}, named), source.short_name, named)


def read_paste(text: str, *, article: str = "") -> list[Caption]:
    """Captions from text that was typed or pasted, which may be cells from a spreadsheet."""
    content = storable(text).strip().encode()
    source = Source.of_bytes("The pasted text", content)
    captions = read_source(replace(source, short_name=paste_name(content)))
    article = storable(article.strip())
    return [replace(caption, article=article or caption.article) for caption in captions]


def table_layout(source: Source) -> TableLayout | None:
    """A table's headers and the guess at their roles; None for any other kind of file."""
    with _naming(source.name):
        tables = _tables(source, _recognise(source))
        if not tables:
            return None
        guess = table_roles(tables[0], {})
        return TableLayout(tables[0].headers, {r: guess[r] for r in ROLES if r in guess})


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(storable(f"{name}: {error}")) from error
    except UNPACKING_ERRORS as error:
        raise InputError(storable(f"{name}: it is damaged or cannot be read ({error}).")) from error


def _recognise(source: Source) -> str:
    limits.check_size(source.size(), limits.MAX_FILE_SIZE)
    head = source.head(16)
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return _office_format(source)
    for signature, cause in _UNREADABLE.items():
        if head.startswith(signature):
            raise InputError(cause)
    opening = opening_text(source)
    if not head or (not opening.strip() and source.size() < limits.MIB // 16):
        raise InputError("it is empty.")
    if _XML.match(opening):
        with source.open() as stream:
            root = root_name(stream)
        if root not in _XML_ROOTS:
            raise InputError(
                f"it is XML or HTML that starts with <{root}>, not BioC (<collection>) or JATS "
                "(<article>)."
            )
        return _XML_ROOTS[root]
    if _JSON.match(opening):
        return "json"
    remark = _REMARKS.match(opening)
    if remark and any(start.match(opening, remark.end()) for start in (_JSON, _XML)):
        raise InputError("line 1: a comment or code fence stands before the data. Remove it.")
    return "pubtator" if is_pubtator(opening) else "text"


def _office_format(source: Source) -> str:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        # zipfile never unpacks more than a member declares.
        parts = [m for m in archive.infolist() if "/media/" not in m.filename]
    limits.check_size(sum(part.file_size for part in parts), limits.MAX_WHOLE_FILE_SIZE)
    names = {part.filename for part in parts}
    if "word/document.xml" in names:
        return "word"
    if "xl/workbook.xml" in names:
        return "xlsx"
    raise InputError("it is neither a Word nor an Excel file. Save it as docx, xlsx or CSV.")


def _tables(source: Source, format: str) -> list[Table]:
    if format == "xlsx":
        return workbook_tables(source)
    table = text_table(source, find_encoding(source)) if format == "text" else None
    return [table] if table else []


def _read(source: Source, columns: Mapping[str, str], report: Notice) -> Iterator[Caption]:
    format = _recognise(source)
    if format in _READERS:
        yield from _READERS[format](source, report)
    elif tables := _tables(source, format):
        for table in tables:
            fits = set(filter(None, columns.values())) <= set(table.headers)
            if table is tables[0] or (fits and _is_like(table, tables[0])):
                yield from read_table(table, columns, report)
            else:
                report(f'left out the sheet "{table.sheet}", which has no caption column.')
    elif format != "xlsx":
        read = read_pubtator if format == "pubtator" else read_plain_text
        yield from read(read_lines(source, find_encoding(source)), report)


def _is_like(table: Table, first: Table) -> bool:
    return table.headers == first.headers or "caption" in named_columns(tuple(table.headers))


def _finished(captions: Iterable[Caption], file_name: str, report: Notice) -> Iterator[Caption]:
    ids = UniqueIds()
    found = False
    for number, caption in enumerate(captions, 1):
        name = caption.id or f"Caption {number}"
        if not caption.text.strip():
            report(f'left out "{name}", which has no text.')
            continue
        limits.check_caption_length(len(caption.text), f'"{name}"')
        if storable(caption.text) != caption.text:
            report(f'"{name}": replaced NUL or half a surrogate pair by \ufffd.')
        name = ids.claim(storable(name))
        found = True
        yield _storable_caption(replace(caption, id=name, article=caption.article or file_name))
    if not found:
        raise InputError("it holds no captions.")


def _storable_caption(caption: Caption) -> Caption:
    names = ("article", "text", "figure", "organism", "title", "abstract", "doi")
    texts = {name: getattr(caption, name) for name in names}
    labels = [entity.label for entity in caption.other_entities]
    for annotation in caption.annotations:
        labels += (*annotation.identifiers, *annotation.details.values())
    everything = "".join([*texts.values(), *labels])
    if storable(everything) == everything:
        return caption
    annotations = tuple(
        replace(
            annotation,
            identifiers=tuple(map(storable, annotation.identifiers)),
            details={key: storable(value) for key, value in annotation.details.items()},
        )
        for annotation in caption.annotations
    )
    others = tuple(replace(e, label=storable(e.label)) for e in caption.other_entities)
    texts = {name: storable(text) for name, text in texts.items()}
    return replace(caption, annotations=annotations, other_entities=others, **texts)
