"""Holding a file's articles back until it has been read to its end, in flat memory."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, Caption  # noqa: F401  Named in Article's fields.

_CAPTIONS_IN_MEMORY = 5000


def held_back(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """In batches, of which the first comes only once all are read. The others wait on disk."""
    batches = _batches(articles)
    first = next(batches, [])
    if not (batch := next(batches, [])):
        yield first
        return
    from pydantic import ConfigDict, TypeAdapter

    config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    stored = TypeAdapter(list[Article], config=config)
    stored.rebuild(_types_namespace=globals())
    without_papers = {"__all__": {"captions": {"__all__": {"paper", "title", "abstract"}}}}
    with TemporaryFile() as file:
        while batch:
            file.write(stored.dump_json(batch, exclude=without_papers) + b"\n")
            batch = next(batches, [])
        yield first
        file.seek(0)
        for line in file:
            yield [article.holding(article.captions) for article in stored.validate_json(line)]


def _batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    batch: list[Article] = []
    length = 0
    for article in articles:
        batch.append(article)
        length += len(article.captions)
        if length >= _CAPTIONS_IN_MEMORY:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
