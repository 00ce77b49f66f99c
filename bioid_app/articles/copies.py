"""Stores a copy of an article: what is new is added, and what is there is filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from bioid_app.articles.images import save_image
from bioid_core.text.captions import Caption
from db import articles
from db.projects import Project


@dataclass(frozen=True, slots=True)
class Added:
    article_id: int
    captions: dict[int, Caption]
    """The copy's, by the id that they are stored under."""
    new: int


def add_copy(db: Connection, project: Project, captions: Sequence[Caption]) -> Added:
    """One article's captions. No decision is touched."""
    paper = articles.paper_of(captions)
    article_id = articles.add_article(db, project, captions[0].article, paper)
    stored = articles.read_article(db, article_id, body=False)
    assert stored is not None
    held = {articles.caption_digest(caption): at for at, caption in stored.captions.items()}
    placed, new = {}, []
    for caption in captions:
        if (at := held.get(articles.caption_digest(caption))) is None:
            new.append(caption)
            continue
        placed[at] = caption
        if (fuller := _filled(stored.captions[at], caption)) != stored.captions[at]:
            articles.update_caption(db, article_id, at, fuller)
    added = dict(zip(articles.add_captions(db, article_id, new), new, strict=True))
    placed |= added
    images = {figure.label: figure.image for figure in paper.figures}
    lacking = {at: c.figure for at, c in placed.items() if at not in stored.images}
    names = {label: save_image(images[label]) for label in images.keys() & lacking.values()}
    articles.set_images(db, {at: names[label] for at, label in lacking.items() if label in names})
    return Added(article_id, placed, len(added))


def _filled(held: Caption, copy: Caption) -> Caption:
    names = ("figure", "organism", "markup", "other_entities")
    return replace(held, **{name: getattr(held, name) or getattr(copy, name) for name in names})
