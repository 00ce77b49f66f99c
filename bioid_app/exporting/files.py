"""A project as a file: the same from the page, the API and the command line."""

from dataclasses import dataclass, replace
from typing import BinaryIO

from bioid_app.access.users import User
from bioid_app.articles.counting import article_counts
from bioid_app.exporting.captions import Ranking, exported_captions
from bioid_core import formats
from bioid_core.formats.writers.options import Options
from db.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """See `exported_captions`."""

    project_id: int
    article_id: int | None = None
    layer: int | None = None
    viewer: User | None = None
    suggestions: bool = False
    ranking: Ranking | None = None
    only_complete: bool = False


def write_export(
    store: Store, selection: Selection, format: str, stream: BinaryIO, options: Options
) -> None:
    """Whatever is left out is told to `options.report`."""
    captions = exported_captions(
        store,
        selection.project_id,
        article_id=selection.article_id,
        layer=selection.layer,
        viewer=selection.viewer,
        suggestions=selection.suggestions,
        ranking=selection.ranking,
        only_complete=selection.only_complete,
        found_entities=format == "jsonl",
        report=options.report,
    )
    options = replace(options, suggestions=selection.suggestions)
    formats.write_captions(captions, format, stream, options=options)


def disputed_spans(store: Store, user: User, project_id: int, article_id: int | None) -> int:
    """How many this user's export will leave out, known before it is written."""
    return sum(
        each.disputed
        for at, each in article_counts(store, project_id).items()
        if article_id in (None, at) and (user.is_admin or not each.blind)
    )
