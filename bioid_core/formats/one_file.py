"""From one file of any format to its articles, and what holds for all of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby, islice

from bioid_core.formats import limits
from bioid_core.formats.article_names import UniqueIds
from bioid_core.formats.characters import storable
from bioid_core.formats.figure_labels import split_label
from bioid_core.formats.files.decoding import find_encoding, read_lines
from bioid_core.formats.files.recognition import recognise
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.strays import check_download, check_name, is_note
from bioid_core.formats.files.unpacking import UNPACKING_ERRORS
from bioid_core.formats.lists.bioc import read_bioc_xml
from bioid_core.formats.lists.json_records import read_json
from bioid_core.formats.lists.plain_text import read_plain_text
from bioid_core.formats.lists.pubtator import read_pubtator
from bioid_core.formats.lists.table import read_table, table_roles
from bioid_core.formats.lists.table_columns import ROLES, TableLayout, named_columns
from bioid_core.formats.lists.table_rows import Table, text_table
from bioid_core.formats.lists.workbooks import workbook_tables
from bioid_core.formats.papers.jats import read_jats
from bioid_core.formats.papers.tei import read_tei
from bioid_core.formats.papers.web_page import read_web_page
from bioid_core.formats.papers.word import read_word
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, article_of


def _read_pdf(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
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
_LONGEST_PART = 2500
_NO_LEGENDS = (
    'no figure legends were found. A legend starts a paragraph with a label such as "Figure 1." '
    "You can also paste the legends or, if this is a supplement, add it to its article."
)


def file_articles(
    source: Source,
    report: Notice,
    columns: Mapping[str, str] | None,
    images: bool,
    supplements: bool,
) -> Iterator[Article]:
    """A list gives one for each run of captions that say the same of their article."""

    def named(message: str) -> None:
        report(storable(f"{source.name}: {message}"))

    with _naming(source.name):
        format, file_name = recognise(source), storable(source.short_name)
        if format == "text" and (cause := _why_no_captions(source)):
            named(f"left out, as {cause}.")
            return
        if format in _DOCUMENTS:
            articles: Iterable[Article] = (
                replace(paper, name=paper.pmcid or paper.doi or paper.pmid, document=file_name)
                for paper in _DOCUMENTS[format](source, named, images=images)
            )
        else:
            articles = _runs(_listed(source, format, columns or {}, named))
        is_empty = True
        for article in _finished(articles, file_name, named):
            if article.captions or (supplements and format in ("pdf", "word") and article.passages):
                is_empty = False
                yield article
        if is_empty and format == "html":
            check_name(source.short_name, "a web page without figure legends")
        if is_empty:
            is_manuscript = format in ("pdf", "word", "html")
            raise InputError(_NO_LEGENDS if is_manuscript else "it holds no captions.")


def _why_no_captions(source: Source) -> str:
    """Any paragraph could be a caption, so the text of a stray file would be one too."""
    encoding = find_encoding(source)
    if is_note(source.short_name):
        return "" if text_table(source, encoding) else "its name shows it to be a note on the files"
    lines = source.head(limits.MIB).decode(encoding, errors="replace").lstrip("\ufeff").splitlines()
    if any(map(split_label, lines)) or text_table(source, encoding):
        return ""
    check_download(source.short_name, " ".join(lines))
    if source.is_among_papers:
        return "it lies among papers and has no figure label. If it holds captions, add it alone"
    return ""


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


def _listed(
    source: Source, format: str, columns: Mapping[str, str], report: Notice
) -> Iterator[Caption]:
    if format in _LISTS:
        yield from _LISTS[format](source, report)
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


def _runs(captions: Iterable[Caption]) -> Iterator[Article]:
    for _, run in groupby(captions, lambda caption: (caption.article, caption.paper)):
        while part := list(islice(run, _LONGEST_PART)):
            yield article_of(part)


def _is_like(table: Table, first: Table) -> bool:
    return table.headers == first.headers or "caption" in named_columns(tuple(table.headers))


def _finished(articles: Iterable[Article], file_name: str, report: Notice) -> Iterator[Article]:
    """With names, and with ids that differ within an article."""
    ids = UniqueIds()
    numbers: Counter[str] = Counter()
    for article in articles:
        article = replace(article, name=article.name or file_name, file_name=file_name)
        captions = []
        for caption in article.captions:
            numbers[article.name] += 1
            name = caption.id or f"Caption {numbers[article.name]}"
            if not caption.text.strip():
                report(f'left out "{name}", which has no text.')
                continue
            limits.check_caption_length(len(caption.text), f'"{name}"')
            if (text := storable(caption.text)) != caption.text:
                report(f'"{name}": replaced NUL or half a surrogate pair by \ufffd.')
            captions.append(replace(caption, id=ids.claim(storable(name), article.name), text=text))
        yield article.holding(captions)
