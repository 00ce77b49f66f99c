"""Stores a copy of an article: what is new is added, and what is there is filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from bioid_app.articles.images import store_images
from bioid_app.importing.matching import alike_captions, captions_with_tags, same_captions
from bioid_core.text.article import Article as Paper
from bioid_core.text.captions import Caption
from db.queries.papers import articles
from db.queries.team.projects import Project


@dataclass(frozen=True, slots=True)
class Added:
    article_id: int
    caption_ids: list[int]
    """Where each of the copy's captions is stored."""
    annotated: dict[int, Caption]
    """By id, those whose offsets hold for the stored text."""
    new: int
    differing: int
    """Legends that are stored in other words. The stored text stays, as decisions point into it."""


def add_copy(db: Connection, project: Project, captions: Sequence[Caption]) -> Added:
    """One article's captions, from one file. No decision is touched."""
    key, paper = captions[0].article, articles.paper_of(captions)
    known = articles.find_article(db, project.id, key, paper)
    known = known or _without_identifier(db, project, paper, captions)
    article_id = articles.add_article(db, project, key, paper, known)
    stored = _stored(db, article_id)
    same = same_captions(stored, captions)
    alike = (alike_captions if paper.document else captions_with_tags)(stored, captions, same)
    annotated = {}
    for n, at in same.items():
        annotated[at] = replace(captions[n], text=stored[at].text)
        if (fuller := _filled(stored[at], captions[n])) != stored[at]:
            articles.update_caption(db, article_id, at, fuller)
    new = {n: caption for n, caption in enumerate(captions) if n not in same and n not in alike}
    added = dict(zip(new, articles.add_captions(db, article_id, list(new.values())), strict=True))
    annotated |= {at: new[n] for n, at in added.items()}
    ids = [at for _, at in sorted((same | alike | added).items())]
    store_images(db, zip(ids, captions, strict=True))
    return Added(article_id, ids, annotated, len(set(added.values())), len(alike))


def _without_identifier(
    db: Connection, project: Project, paper: Paper, captions: Sequence[Caption]
) -> int | None:
    """A copy from which none was read is named after its file, as all PDFs once were.

    Many files are called "main.pdf" and some papers share a title, so the legends must agree too.
    """
    if not paper.document:
        return None
    found = articles.same_titled(db, project.id, captions[0].article, paper)
    named = articles.find_article(db, project.id, paper.document, Paper())
    likely = (at for at in (named, *found) if at and alike_captions(_stored(db, at), captions, {}))
    return next(likely, None)


def _stored(db: Connection, article_id: int) -> dict[int, Caption]:
    article = articles.read_article(db, article_id, body=False)
    return article.captions if article else {}


def _filled(held: Caption, copy: Caption) -> Caption:
    names = ("figure", "organism", "markup", "other_entities")
    return replace(held, **{name: getattr(held, name) or getattr(copy, name) for name in names})
