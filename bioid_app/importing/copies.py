"""Stores a copy of an article: what is new is added, and what is there is filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from bioid_app.articles.images import sound_image, store_images
from bioid_app.importing.figure_labels import figure_number, in_order
from bioid_app.importing.identity import is_file_name, is_given_name
from bioid_app.importing.matching import has_same_offsets, twins
from bioid_app.importing.passages import joined_passages
from bioid_core import formats
from bioid_core.formats.caption_fields import named_paper
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from db.queries.papers import articles, identities, pictures
from db.queries.papers.articles import HEADING, StoredArticle
from db.queries.papers.pictures import Awaited
from db.queries.team.projects import Project

APART = 0


@dataclass(frozen=True, slots=True)
class Copy:
    """An article as it is to be added, with what the curator said about it."""

    article: Article
    joins: int | None = None
    """A stored article's id, or `APART`; -1 is the first of the copies that are added together,
    and so on. Without an answer, identifiers and content decide."""
    is_supplement: bool = False
    is_fetched: bool = False
    """Its images are then fetched afterwards, since that may take a minute."""
    as_read: Mapping[int, Caption] = field(default_factory=dict)
    """By position, the captions that were corrected, as their file has them."""
    name_as_read: str = ""
    """Where the file states a name and that was corrected."""
    chosen_images: Mapping[int, bytes] = field(default_factory=dict)
    """By position; an empty one means none."""

    def figure(self, position: int) -> str:
        return self.as_read.get(position, self.article.captions[position]).figure


@dataclass(frozen=True, slots=True, kw_only=True)
class Added:
    article_id: int
    key: str
    places: dict[int, tuple[Caption, str]]
    """By stored id, the copy's caption and the stored text."""
    new: int
    differing: int
    """Captions that are stored in other words. That text stays, as decisions point into it."""
    passages: int
    """Those that an article gained that was there before."""
    unused_images: set[str]


def add_copy(db: Connection, project: Project, copy: Copy, article_id: int | None) -> Added:
    """To a stored article, or else as a new one. No decision is touched."""
    article = copy.article
    if article_id is None:
        key = articles.free_key(db, project.id, article.name)
        article_id = articles.add_article(db, project, key, article)
    stored = articles.lock_article(db, article_id) and articles.read_article(db, article_id)
    if not stored or stored.project_id != project.id:
        raise InputError("The article that this was to join is gone. Nothing was added.")
    if copy.is_supplement or (stored.captions and formats.is_supplement(article)):
        article = formats.as_supplement(article)
    key = stored.key
    if not copy.is_supplement:  # It may have a DOI of its own.
        key = fill_heading(db, stored, article)
        names = filter(None, (copy.name_as_read, article.name * is_given_name(article)))
        identities.add_aliases(db, article_id, map(identities.name_alias, names))
    held = stored.paper.passages
    passages = joined_passages(held, article.passages)
    if gained := len(passages) - len(held):
        articles.write_passages(db, article_id, passages)
    ids = _add_captions(db, stored, replace(copy, article=article))
    captions = dict(zip(ids, article.captions, strict=True))
    return Added(
        article_id=article_id,
        key=key,
        places={at: (each, stored.captions.get(at, each).text) for at, each in captions.items()},
        new=len(captions.keys() - stored.captions.keys()),
        differing=sum(is_reworded(stored, at, each) for at, each in captions.items()),
        passages=gained if stored.captions else 0,
        unused_images=_add_images(db, stored, copy, ids),
    )


def is_reworded(stored: StoredArticle, caption_id: int, copy: Caption) -> bool:
    """A correction that was made in the preview does not count."""
    forms = [each[caption_id] for each in (stored.captions, stored.as_read) if caption_id in each]
    return bool(forms) and not any(has_same_offsets(form, copy) for form in forms)


def twins_in(stored: StoredArticle, copy: Article) -> dict[int, int]:
    of_a_paper = bool(copy.document or stored.paper.passages)
    return twins(stored.captions, copy.captions, as_read=stored.as_read, of_a_paper=of_a_paper)


def fill_heading(db: Connection, stored: StoredArticle, copy: Article) -> str:
    """Gives its name, since one that is only named after its file also takes a better one."""
    name = "" if copy.is_named_by_file else copy.name
    identities.add_aliases(db, stored.id, identities.aliases(name, copy))
    if not stored.captions:
        return stored.key
    held, stated = stored.paper, copy.filled_from(named_paper(name if name != stored.key else ""))
    changes: dict[str, Any] = {
        n: getattr(stated, n) for n in HEADING if getattr(stated, n) and not getattr(held, n)
    }
    if is_file_name(stored.key) and name and not is_file_name(name):
        changes["key"] = articles.free_key(db, stored.project_id, name)
    if changes:
        articles.change_article(db, stored.id, **changes)
    return changes.get("key", stored.key)


def fill_caption(db: Connection, article_id: int, at: int, held: Caption, copy: Caption) -> None:
    names = ["figure", "organism"] + ["markup", "other_entities"] * has_same_offsets(held, copy)
    fuller = replace(held, **{name: getattr(held, name) or getattr(copy, name) for name in names})
    if held.figure[:1].isdigit() and figure_number(held.figure) == figure_number(copy.figure):
        fuller = replace(fuller, figure=max(held.figure, copy.figure, key=len))  # A sheet's "2".
    if fuller != held:
        articles.update_caption(db, article_id, at, fuller)


def default_image(copy: Copy, position: int, stored_name: str) -> bytes | None:
    """The image that a caption has once the copy is added, unless the curator chooses another.

    The stored one stays, unless it is lost or this copy shows it to be another figure's.
    """
    figures = {each.label: each.image for each in reversed(copy.article.figures)}
    own, held = figures.get(copy.figure(position)), sound_image(stored_name)
    is_misplaced = held != own and held in figures.values()
    return own if held is None or is_misplaced else held


def _add_captions(db: Connection, stored: StoredArticle, copy: Copy) -> list[int]:
    """Where each is stored."""
    captions, as_read = copy.article.captions, dict(copy.as_read)
    found = twins_in(stored, copy.article)
    for n, at in found.items():
        fill_caption(db, stored.id, at, stored.captions[at], captions[n])
    new = {n: caption for n, caption in enumerate(captions) if n not in found}
    if copy.is_supplement:  # It may number its figures from 1, as the paper does.
        numbers = (figure_number(each.figure) for each in stored.captions.values())
        main = {number for number in numbers if number.removeprefix("fig ").isdigit()}
        for n in [n for n in new if figure_number(new[n].figure) in main]:
            label = f"Supplementary {new[n].figure}"
            as_read.setdefault(n, new[n])
            new[n] = replace(new[n], id=label, figure=label)
    added = dict(zip(new, articles.add_captions(db, stored.id, list(new.values())), strict=True))
    corrected = {at: as_read[n] for n, at in added.items() if n in as_read}
    articles.set_as_read(db, corrected)
    by_id = {at: new[n] for n, at in added.items()}
    identities.add_fingerprints(
        db, [(at, c.text) for at, c in (*by_id.items(), *corrected.items())]
    )
    ids = [at for _, at in sorted((found | added).items())]
    before, given = list(stored.captions), set(ids)
    # A copy that brings nothing new still mends an order that differs from its own.
    if before and [at for at in before if at in given] != ids:
        unlabelled = {at: captions[n] for n, at in found.items() if not stored.captions[at].figure}
        order = in_order(stored.captions | by_id | unlabelled, before, ids)
        if order != before:
            articles.set_order(db, stored.id, order)
    return ids


def _add_images(db: Connection, stored: StoredArticle, copy: Copy, ids: list[int]) -> set[str]:
    """Gives the names of the images that were replaced."""
    article, images = copy.article, {}
    for n, at in enumerate(ids if article.figures or copy.chosen_images or copy.is_fetched else ()):
        name = stored.images.get(at, "")
        image = copy.chosen_images.get(n, default_image(copy, n, name))
        if image is None and copy.is_fetched and article.pmcid:
            pictures.await_image(db, Awaited(at, article.pmcid, copy.figure(n)))
        elif (image or None) != sound_image(name):
            images[at] = image or b""
    store_images(db, images)
    return {stored.images[at] for at in images if at in stored.images}
