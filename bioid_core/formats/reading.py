"""The functions that read files and pasted text, as articles or as single captions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import reduce
from pathlib import Path

from bioid_core.formats.article_names import UniqueIds, article_name
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.characters import storable
from bioid_core.formats.files.paths import open_sources
from bioid_core.formats.files.sources import Source, paste_name
from bioid_core.formats.files.unpacking import Failed
from bioid_core.formats.holding import held_back
from bioid_core.formats.one_file import file_articles
from bioid_core.formats.spans import Notice, ignore
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption

Inputs = Iterable[str | Path | Source]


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
    for source in _named_apart(open_sources(inputs, failed=failed)):
        try:
            yield from read_file(source, report=report, images=images, supplements=supplements)
        except InputError as error:
            if failed is None:
                raise
            failed(error)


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
    return held_back(file_articles(source, report, columns, images, supplements))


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


def read_captions(
    inputs: Inputs, *, report: Notice = ignore, images: bool = False
) -> Iterator[Caption]:
    for source in _named_apart(open_sources(inputs)):
        yield from read_source(source, report=report, images=images)


def read_source(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    report: Notice = ignore,
    images: bool = False,
) -> Iterator[Caption]:
    """The captions of `read_file`, in order. An InputError can come after some of them."""
    for article in file_articles(source, report, columns, images, False):
        yield from article.captions


def _named_apart(sources: Iterable[Source]) -> Iterator[Source]:
    """Two files that are both called manuscript.pdf must not name one article."""
    names = UniqueIds()
    for source in sources:
        suffix = Path(source.short_name).suffix
        stem = source.short_name.removesuffix(suffix)
        yield replace(source, short_name=names.claim(stem, suffix) + suffix)
