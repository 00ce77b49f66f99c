"""The desk on a store of its own, which lives in memory and ends with the browser's visit."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_app.review.desk import Desk
from bioid_app.review.session import ReviewSession
from bioid_app.review.view import Json
from bioid_app.suggesting.storing import suggest
from bioid_core.formats.files.images import MEDIA_TYPE
from bioid_core.text.captions import Caption
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline


class Exhibit:
    """One article with its suggestions. Each visit works on a copy of it."""

    def __init__(self, pipeline: "Pipeline", captions: Sequence[Caption]) -> None:
        self.store, paper = Store.in_memory(), captions[0].paper
        # Images would be stored as files, so they go to the browser from here.
        self.figures = {figure.label: figure.image for figure in paper.figures}
        bare = [replace(each, paper=replace(paper, figures=())) for each in captions]
        added = add_captions(self.store, pipeline.kb, None, bare)
        self.project_id, self.article_id = added.project_id, added.article_ids[0]
        self.user = user_named(self.store, "demo", is_admin=False)
        suggest(self.store, pipeline, self.article_id)


class DemoSession(ReviewSession):
    def __init__(self, exhibit: Exhibit) -> None:
        super().__init__(Store.in_memory(exhibit.store), exhibit.user, exhibit.project_id)
        self._figures = exhibit.figures
        self.open_article(exhibit.article_id)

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
