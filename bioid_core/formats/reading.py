"""From a file of any format to its captions, and what holds for all of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from bioid_core.formats import limits
from bioid_core.formats.article_names import UniqueIds, article_name
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.characters import storable
from bioid_core.formats.files.decoding import find_encoding, read_lines
from bioid_core.formats.files.paths import open_sources
from bioid_core.formats.files.recognition import recognise
from bioid_core.formats.files.sources import Source, paste_name
from bioid_core.formats.files.unpacking import UNPACKING_ERRORS
from bioid_core.formats.lists.bioc import read_bioc_xml
from bioid_core.formats.lists.json_records import read_json
from bioid_core.formats.lists.plain_text import read_plain_text
from bioid_core.formats.lists.pubtator import read_pubtator
from bioid_core.formats.lists.table import read_table, table_roles
from bioid_core.formats.lists.table_columns import ROLES, TableLayout, named_columns
from bioid_core.formats.lists.table_rows import Table, text_table, workbook_tables
from bioid_core.formats.papers.jats import read_jats
from bioid_core.formats.papers.tei import read_tei
from bioid_core.formats.papers.web_page import read_web_page
from bioid_core.formats.papers.word import read_word
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption


def _read_pdf(source: Source, report: Notice, *, images: bool = False) -> Iterator[Caption]:
    # PDFium, NumPy and Pillow are slow to load, and no other format waits for them.
    from bioid_core.formats.pdf import read_pdf

    return read_pdf(source, report, images=images)


_LISTS = {"bioc": read_bioc_xml, "json": read_json}
_DOCUMENTS = {
    "jats": read_jats,
    "tei": read_tei,
    "html": read_web_page,
    "word": read_word,
    "pdf": _read_pdf,
}
_KEPT_CAPTIONS = 5000


def ignore(message: str) -> None:
    pass


def read_captions(
    inputs: Iterable[str | Path | Source], *, report: Notice = ignore, images: bool = False
) -> Iterator[Caption]:
    for source in open_sources(inputs):
        yield from read_source(source, report=report, images=images)


def read_whole_files(
    inputs: Iterable[str | Path | Source],
    *,
    failed: Callable[[InputError], None],
    report: Notice = ignore,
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
    report: Notice = ignore,
    images: bool = False,
) -> Iterator[Caption]:
    """One file's captions. An InputError can come after some have been yielded.

    `columns` gives a table's header for a role, or "" for none. `report` gets a message for each
    thing that is left out. With `images`, each caption's `paper.figures` is filled.
    """

    def named(message: str) -> None:
        report(storable(f"{source.name}: {message}"))

    with _naming(source.name):
        captions = _read(source, columns or {}, named, images)
        yield from _finished(captions, source.short_name, named)


def read_paste(text: str, *, article: str = "") -> list[Caption]:
    """Captions from text that was typed or pasted, which may be cells from a spreadsheet."""
    content = storable(text).strip().encode()
    source = Source.of_bytes("The pasted text", content)
    with _naming(source.name):
        captions = _read(source, {}, ignore, False)
        if name := article_name(article=storable(article)):
            paper = named_paper(article)
            captions = (
                replace(each, article=name, paper=paper.filled_from(each.paper), doi=paper.doi)
                for each in captions
            )
        return list(_finished(captions, paste_name(content), ignore))


def table_layout(source: Source) -> TableLayout | None:
    """A table's headers and the guess at their roles; None for any other kind of file."""
    with _naming(source.name):
        tables = _tables(source, recognise(source))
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


def _tables(source: Source, format: str) -> list[Table]:
    if format == "xlsx":
        return workbook_tables(source)
    table = text_table(source, find_encoding(source)) if format == "text" else None
    return [table] if table else []


def _read(
    source: Source, columns: Mapping[str, str], report: Notice, images: bool
) -> Iterator[Caption]:
    format = recognise(source)
    if format in _LISTS:
        yield from _LISTS[format](source, report)
    elif format in _DOCUMENTS:
        yield from _of_document(_DOCUMENTS[format](source, report, images=images), source)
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


def _of_document(captions: Iterable[Caption], source: Source) -> Iterator[Caption]:
    given = paper = None
    for caption in captions:
        if paper is None or caption.paper is not given:
            given = caption.paper
            paper = replace(given, document=storable(source.short_name))
        yield replace(caption, paper=paper)


def _is_like(table: Table, first: Table) -> bool:
    return table.headers == first.headers or "caption" in named_columns(tuple(table.headers))


def _finished(captions: Iterable[Caption], file_name: str, report: Notice) -> Iterator[Caption]:
    ids = UniqueIds()
    found = False
    numbers: Counter[str] = Counter()
    for caption in captions:
        article = caption.article or file_name
        numbers[article] += 1
        name = caption.id or f"Caption {numbers[article]}"
        if not caption.text.strip():
            report(f'left out "{name}", which has no text.')
            continue
        limits.check_caption_length(len(caption.text), f'"{name}"')
        if storable(caption.text) != caption.text:
            report(f'"{name}": replaced NUL or half a surrogate pair by \ufffd.')
        name = ids.claim(storable(name), storable(article))
        found = True
        yield _storable_caption(replace(caption, id=name, article=article))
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
