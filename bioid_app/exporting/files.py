"""A project as a file: the same from the page, the API and the command line."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from bioid_app.exporting.captions import Selection, exported_articles
from bioid_core.formats.writers.options import Options
from bioid_core.formats.writers.writing import find_format, write_articles
from bioid_core.text.article import Article
from db.store import Store

__all__ = ["Selection", "write_export"]


def write_export(
    store: Store, selection: Selection, format: str, stream: BinaryIO, options: Options
) -> bool:
    """Whether it had anything to write. What is left out, and why, goes to `options.report`."""
    of_papers, found = find_format(format).takes_articles, Counter[str]()
    selection = replace(selection, found_entities=format == "jsonl", body=of_papers)

    def counted() -> Iterator[Article]:
        for article in exported_articles(store, selection, options.report):
            found["captions"] += len(article.captions)
            found["mentions"] += sum(len(each.annotations) for each in article.captions)
            found["mentions"] += sum(len(each.annotations) for each in article.passages)
            yield article

    write_articles(counted(), format, stream, replace(options, suggestions=selection.suggestions))
    if not found["mentions"]:
        options.report(_why_empty(selection, has_captions=bool(found["captions"])))
    return bool(found["mentions" if of_papers else "captions"])


def _why_empty(selection: Selection, *, has_captions: bool) -> str:
    if selection.only_complete and not has_captions:
        return (
            "The export is empty, since no caption is complete. Finish an article in Review, or "
            "export the other captions too."
        )
    if not has_captions:
        return "The export is empty, since the project has no captions. Add a paper first."
    if selection.suggestions or selection.only_complete:
        return "The export holds no gene, since none has been found or decided in these captions."
    return "The export holds no decided gene. Decide some in Review, or add the suggestions."
