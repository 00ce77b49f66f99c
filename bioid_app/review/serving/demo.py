"""The desk on a store of its own, which lives in memory and ends with the browser's visit."""

from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_articles
from bioid_app.review.serving.desks import Caller
from bioid_app.suggesting.storing import suggest
from bioid_core.text.article import Article
from db.queries.papers import articles
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

_visits: WeakValueDictionary[tuple[str, str], Caller] = WeakValueDictionary()


class Exhibit:
    """One article with its suggestions. Each visit works on a copy of it."""

    def __init__(self, pipeline: "Pipeline", article: Article) -> None:
        self.store = Store.in_memory()
        # Images would be stored as files, so they go to the browser from here.
        bare = replace(article, figures=(), document="").holding(article.captions)
        added = add_articles(self.store, pipeline.kb, None, [bare])
        self.project_id, self.article_id = added.project_id, added.article_ids[0]
        self.user = user_named(self.store, "demo", is_admin=False)
        suggest(self.store, pipeline, self.article_id)
        with self.store.reading() as db:
            stored = articles.read_article(db, self.article_id, body=False)
        figures = {figure.label: figure.image for figure in article.figures}
        captions = stored.captions.items() if stored else ()
        self.images = {at: figures[each.figure] for at, each in captions if each.figure in figures}

    def visit(self, browser_id: str) -> Caller:
        """It lasts for as long as the page keeps it."""
        caller = Caller(Store.in_memory(self.store), self.user, self.images)
        _visits[browser_id, caller.scope] = caller
        return caller


def visitor(browser_id: str, scope: str) -> Caller | None:
    return _visits.get((browser_id, scope))
