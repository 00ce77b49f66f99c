"""Reads files, uploads and published articles, each once and with its images."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bioid_app.importing.copies import Copy
from bioid_core import formats
from bioid_core.formats import Source, TableLayout
from bioid_core.formats.holding import joined
from bioid_core.support.errors import BioidError, InputError
from bioid_core.text.article import Article

Report = Callable[[str], None]


@dataclass
class Upload:
    articles: list[tuple[Article, Source | None]] = field(default_factory=list)
    """Of the files that could be read whole, each with its PDF if it has one."""
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    layout: TableLayout | None = None
    """Where the upload is one table."""


def read_each(
    inputs: Iterable[str],
    *,
    failed: Callable[[InputError], None],
    report: Report,
    supplements: bool,
) -> Iterator[list[Copy]]:
    """The articles of each file that can be read whole, and each published article."""
    for each in inputs:
        if formats.published_name(each) and not Path(each).exists():
            try:
                yield [Copy(formats.fetch_published(each, report=report), is_fetched=True)]
            except BioidError as error:
                failed(InputError(str(error)))
            continue
        for source in formats.open_sources([each], failed=failed):
            try:
                yield list(map(Copy, _read(source, None, report, supplements)))
            except InputError as error:
                failed(error)


def read_upload(
    file: Source, columns: Mapping[str, str] | None = None, *, supplements: bool = False
) -> Upload:
    upload = Upload()

    def failed(error: InputError) -> None:
        upload.errors.append(str(error))

    for at, source in enumerate(formats.open_sources([file], failed=failed)):
        try:
            upload.layout = None if at else formats.table_layout(source)
            found = _read(source, columns, upload.warnings.append, supplements)
        except InputError as error:
            failed(error)
            continue
        pdf = None
        if any(article.places for article in found):
            with source.open() as stream:  # An archive's member cannot be opened again later.
                pdf = Source.of_bytes(source.name, stream.read())
        upload.articles += [(article, pdf) for article in found]
    return upload


def _read(
    source: Source, columns: Mapping[str, str] | None, report: Report, supplements: bool
) -> list[Article]:
    found = formats.read_file(
        source, columns=columns, report=report, images=True, supplements=supplements
    )
    # A long list gives an article in parts, and a file's name would not join them later.
    return joined(found, documents=False)
