"""From a file of any format to its articles, and what holds for all of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from itertools import chain, groupby, islice
from pathlib import Path

from bioid_core.formats import limits
from bioid_core.formats.article_names import UniqueIds, article_name
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.characters import storable
from bioid_core.formats.files.decoding import find_encoding, read_lines
from bioid_core.formats.files.paths import open_sources
from bioid_core.formats.files.recognition import recognise
from bioid_core.formats.files.sources import Source, paste_name
from bioid_core.formats.files.unpacking import UNPACKING_ERRORS, Failed
from bioid_core.formats.holding import held_back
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

Inputs = Iterable[str | Path | Source]


def ignore(message: str) -> None:
    pass


def read_articles(
    inputs: Inputs,
    *,
    failed: Failed | None = None,
    report: Notice = ignore,
    images: bool = False,
    supplements: bool = False,
) -> Iterator[Article]:
    """The articles of each file. One that cannot be read to its end gives none, and its error
    goes to `failed`, or else is raised. See `read_file` for the rest."""
    for batch in _whole_files(inputs, failed, report, images, supplements):
        yield from _joined(batch)


def read_file(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    report: Notice = ignore,
    images: bool = False,
    supplements: bool = False,
) -> Iterator[Article]:
    """One file's articles. An InputError comes before the first of them.

    `columns` gives a table's header for a role, or "" for none. `report` gets a message for each
    thing that is left out. With `images`, `figures` are filled. With `supplements`, a paper
    without legends is no error. In a list of over 5,000 captions, an article can come in parts.
    """
    for batch in held_back(_articles(source, report, columns, images, supplements)):
        yield from _joined(batch)


def read_pasted(text: str, *, article: str = "") -> list[Article]:
    """From text that was typed or pasted, which may be cells from a spreadsheet."""
    content = storable(text).strip().encode()
    source = replace(Source.of_bytes("The pasted text", content), short_name=paste_name(content))
    articles = list(read_file(source))
    if not (name := article_name(article=storable(article))):
        return articles
    paper, ids = named_paper(article), UniqueIds()
    captions = [
        replace(caption, id=ids.claim(caption.id)) for each in articles for caption in each.captions
    ]
    known = reduce(Article.filled_from, articles, paper)
    return [replace(known, name=name, doi=paper.doi).holding(captions)]


def read_paste(text: str, *, article: str = "") -> list[Caption]:
    return [caption for each in read_pasted(text, article=article) for caption in each.captions]


def read_captions(
    inputs: Inputs, *, report: Notice = ignore, images: bool = False
) -> Iterator[Caption]:
    for source in _named_apart(open_sources(inputs)):
        yield from read_source(source, report=report, images=images)


def read_whole_files(
    inputs: Inputs, *, failed: Failed, report: Notice = ignore, images: bool = False
) -> Iterator[Caption]:
    """The captions of `read_articles`, in the order that the files have them."""
    for article in chain.from_iterable(_whole_files(inputs, failed, report, images, False)):
        yield from article.captions


def read_source(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    report: Notice = ignore,
    images: bool = False,
) -> Iterator[Caption]:
    """The captions of `read_file`, in order. An InputError can come after some of them."""
    for article in _articles(source, report, columns, images, False):
        yield from article.captions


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


def _whole_files(
    inputs: Inputs, failed: Failed | None, report: Notice, images: bool, supplements: bool
) -> Iterator[list[Article]]:
    for source in _named_apart(open_sources(inputs, failed=failed)):
        try:
            yield from held_back(_articles(source, report, None, images, supplements))
        except InputError as error:
            if failed is None:
                raise
            failed(error)


def _named_apart(sources: Iterable[Source]) -> Iterator[Source]:
    """Two files that are both called manuscript.pdf must not name one article."""
    names = UniqueIds()
    return (replace(source, short_name=names.claim(source.short_name)) for source in sources)


def _joined(articles: list[Article]) -> Iterator[Article]:
    """A list may be sorted so that the rows of an article lie apart."""
    parts: dict[tuple[str, int], list[Article]] = {}
    for at, article in enumerate(articles):
        parts.setdefault((article.name, at if article.document else -1), []).append(article)
    for same in parts.values():
        captions = chain.from_iterable(part.captions for part in same)
        yield reduce(Article.filled_from, same).holding(captions) if same[1:] else same[0]


def _articles(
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
        if format in _DOCUMENTS:
            papers = _DOCUMENTS[format](source, named, images=images)
            articles = (
                replace(paper, name=paper.pmcid or paper.doi or paper.pmid, document=file_name)
                for paper in papers
            )
        else:
            articles = _runs(_listed(source, format, columns or {}, named))
        is_manuscript, is_empty = format in ("pdf", "word", "html"), True
        for article in _finished(articles, file_name, named):
            if article.captions or (supplements and is_manuscript and article.passages):
                is_empty = False
                yield article
        if is_empty:
            raise InputError(_NO_LEGENDS if is_manuscript else "it holds no captions.")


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
            if storable(caption.text) != caption.text:
                report(f'"{name}": replaced NUL or half a surrogate pair by \ufffd.')
            name = ids.claim(storable(name), article.name)
            captions.append(caption if name == caption.id else replace(caption, id=name))
        yield _storable_article(article).holding(map(_storable_caption, captions))


def _storable_article(article: Article) -> Article:
    texts = {name: getattr(article, name) for name in ("name", "title", "abstract", "doi")}
    if storable(everything := "".join(texts.values())) == everything:
        return article
    return replace(article, **{name: storable(text) for name, text in texts.items()})


def _storable_caption(caption: Caption) -> Caption:
    names = ("text", "figure", "organism")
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
