"""Reads files and published articles: their captions at once, and their images on demand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bioid_core import formats
from bioid_core.formats import Source
from bioid_core.support.errors import BioidError, InputError
from bioid_core.text.captions import Caption

Report = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Input:
    captions: list[Caption]
    with_images: Callable[[], Iterable[Caption]]
    """A file's must be called before the next input is read."""
    is_fetched: bool = False


def read_each(
    inputs: Iterable[str], *, failed: Callable[[InputError], None], report: Report
) -> Iterator[Input]:
    """Each file or published article that can be read whole."""
    for each in inputs:
        if formats.published_name(each) and not Path(each).exists():
            try:
                yield fetch(each, report)
            except BioidError as error:
                failed(InputError(str(error)))
            continue
        for source in formats.open_sources([each], failed=failed):
            try:
                yield _read(source, report)
            except InputError as error:
                failed(error)


def fetch(identifier: str, report: Report = lambda message: None) -> Input:
    captions = formats.fetch_article(identifier)

    def with_images() -> list[Caption]:
        paper = replace(captions[0].paper, figures=formats.fetch_figures(captions, report=report))
        return [replace(caption, paper=paper) for caption in captions]

    return Input(captions, with_images, is_fetched=True)


def _read(source: Source, report: Report) -> Input:
    said: set[str] = set()

    def once(message: str) -> None:
        if message not in said:
            said.add(message)
            report(message)

    read = partial(formats.read_source, source, report=once)
    return Input(list(read()), partial(read, images=True))
