"""Articles on their way: joined from their parts, held back, and as JSON."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, reduce
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING

from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, Caption  # noqa: F401  Named in Article's fields.

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_CAPTIONS_IN_MEMORY = 5000


def joined(articles: Iterable[Article], *, documents: bool = True) -> list[Article]:
    """One for each name, as a list may be sorted so that the rows of an article lie apart.

    Without `documents`, whole papers stay apart, whatever they are called.
    """
    parts: dict[tuple[str, int], list[Article]] = {}
    for at, article in enumerate(articles):
        own = at if article.document and not documents else -1
        parts.setdefault((article.name, own), []).append(article)
    return [_whole(same) if same[1:] else same[0] for same in parts.values()]


def _whole(parts: list[Article]) -> Article:
    whole = reduce(Article.filled_from, parts)
    paper, captions = replace(whole, captions=()), (c for part in parts for c in part.captions)
    filled = (replace(caption, paper=caption.paper.filled_from(paper)) for caption in captions)
    return replace(whole, captions=tuple(filled))


def held_back(articles: Iterable[Article]) -> Iterator[Article]:
    """The first comes only once all are read. A long list waits on disk, and is joined in parts."""
    batches = _batches(articles)
    first = next(batches, [])
    with SpooledTemporaryFile(max_size=1) as file:
        file.writelines(as_json(batch) + b"\n" for batch in batches)
        file.seek(0)
        for batch in chain([first], map(from_json, file)):
            yield from joined(batch, documents=False)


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


def as_json(articles: list[Article]) -> bytes:
    without_papers = {"__all__": {"captions": {"__all__": {"paper", "title", "abstract"}}}}
    return _adapter().dump_json(articles, exclude=without_papers)


def from_json(line: bytes | str) -> list[Article]:
    return [article.holding(article.captions) for article in _adapter().validate_json(line)]


@cache
def _adapter() -> "TypeAdapter[list[Article]]":
    from pydantic import ConfigDict, TypeAdapter

    config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    adapter = TypeAdapter(list[Article], config=config)
    adapter.rebuild(_types_namespace=globals())
    return adapter
