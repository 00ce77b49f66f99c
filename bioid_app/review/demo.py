"""The desk on a store of its own, which lives in memory and ends with the browser's visit."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bioid_app.access.users import user_named
from bioid_app.articles.importing import add_captions
from bioid_app.review.desk import Desk
from bioid_app.review.session import ReviewSession
from bioid_app.review.view import Json
from bioid_core.formats.images import MEDIA_TYPE
from bioid_core.kb.base import KnowledgeBase
from bioid_core.text.captions import Caption
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline


class DemoSession(ReviewSession):
    def __init__(self, kb: KnowledgeBase, captions: Sequence[Caption]) -> None:
        """Of one article."""
        store, paper = Store.in_memory(), captions[0].paper
        # Images would be stored as files, so they go to the browser from here.
        self._figures = {figure.label: figure.image for figure in paper.figures}
        bare = replace(paper, figures=())
        added = add_captions(store, kb, None, [replace(each, paper=bare) for each in captions])
        super().__init__(store, user_named(store, "demo", is_admin=False), added.project_id)
        self.open_article(added.article_ids[0])

    def view(self, pipeline: "Pipeline") -> Json:
        return super().view(pipeline) | {"demo": True}

    def _images(self, desk: Desk) -> Mapping[int, str]:
        """They are large, so they go with a browser's first ranking only, and are then empty."""
        return {
            at: ""
            if self._ranking_in_browser
            else f"data:{MEDIA_TYPE};base64,{b64encode(image).decode()}"
            for at, caption in desk.article.captions.items()
            if (image := self._figures.get(caption.figure))
        }
