"""Changes to a stored article that lose no decision: its heading, and which captions it has."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection

from bioid_app.access.users import AccessError, User
from bioid_app.articles.images import delete_unused
from bioid_core.formats.article_names import article_name, as_doi, as_pmcid, as_pmid
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.characters import storable
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from db.queries.papers import articles, identities
from db.queries.papers.articles import StoredArticle
from db.queries.team import assignments, holds
from db.store import Store

_LONGEST_NAME, _LONGEST_TITLE = 500, 2000
_IDENTIFIERS: dict[str, tuple[Callable[[str], str], str]] = {
    "pmid": (partial(as_pmid, bare=True), "22429397"),
    "pmcid": (partial(as_pmcid, bare=True), "PMC3446384"),
    "doi": (as_doi, "10.1186/bcr3151"),
}


class Heading(NamedTuple):
    name: str
    title: str
    pmid: str
    pmcid: str
    doi: str


def change_heading(store: Store, user: User, article_id: int, old: Heading, typed: Heading) -> None:
    """Only the fields that differ from `old` change, so that a colleague's change of another stays.

    An article that is named by a corrected identifier takes the new one as its name.
    """
    identities.ensure_indexed(store)
    with store.writing() as db:
        articles.lock_project(db, articles.project_of(db, article_id) or 0)
        article = locked_for(db, user, article_id)
        before = article.paper.filled_from(named_paper(article.key))
        changes: dict[str, Any] = {
            name: _checked(name, value)
            for name, value in typed._asdict().items()
            if value != getattr(old, name)
        }
        name = changes.pop("name", article.key)
        after = replace(before, **changes).filled_from(named_paper(name * (name != article.key)))
        named = named_paper(name)
        if any(getattr(named, kind) not in ("", getattr(after, kind)) for kind in _IDENTIFIERS):
            if name != article.key:
                raise InputError(f"The name {name} contradicts the article's identifiers.")
            name = after.pmcid or after.doi or after.pmid or "Article"
            name = articles.free_key(db, article.project_id, name)
        elif name != article.key:
            name = checked_name(db, article.project_id, name, article_id)
        former, new = (set(identities.aliases("", each)) for each in (before, after))
        _refuse_if_taken(db, article.project_id, new - former, article_id)
        identities.remove_aliases(db, article_id, former - new)
        identities.add_aliases(db, article_id, [*new, identities.name_alias(article.key)])
        columns = {each: getattr(after, each) for each in ("title", *_IDENTIFIERS)}
        articles.change_article(db, article_id, key=name, **columns)


def checked_name(db: Connection, project_id: int, typed: str, own_id: int = 0) -> str:
    """As an article's name, if no other article has it, or the identifier that it is."""
    name = _checked("name", typed)
    if any(each.id != own_id for each in identities.look_up(db, project_id, name, ())):
        raise InputError(f"Another article is called {name}. Choose another name.")
    _refuse_if_taken(db, project_id, identities.identifier_aliases(name, Article()), own_id)
    return name


def captions_of(store: Store, article_id: int) -> tuple[dict[int, Caption], set[int]]:
    """The article's captions, and the ids of those with a decision."""
    with store.reading() as db:
        article = articles.read_article(db, article_id, body=False)
        return article.captions if article else {}, articles.decided_captions(db, article_id)


def remove_captions(store: Store, user: User, article_id: int, caption_ids: list[int]) -> None:
    """Those without a decision. The article goes with its last caption, as if it were deleted."""
    with store.writing() as db:
        article = locked_for(db, user, article_id)
        gone = article.captions.keys() & caption_ids
        decided = articles.decided_captions(db, article_id)
        if taken := gone & decided:
            caption = article.captions[min(taken)]
            raise InputError(
                f'"{caption.figure or caption.id}" has decisions, so nothing was removed.'
            )
        if gone != article.captions.keys():
            articles.delete_captions(db, article_id, gone)
        elif decided:
            raise InputError(
                "The article has decisions of its own, such as its organism. Keep a caption, or "
                "delete the article."
            )
        else:
            user.require_admin("remove an article's last caption, which deletes the article")
            articles.delete_article(db, article_id)
    delete_unused(store, set(article.images.values()))
    store.scrub()


def locked_for(db: Connection, user: User, article_id: int) -> StoredArticle:
    """The article, if the user may change it. One that is with a colleague takes an admin."""
    article = articles.lock_article(db, article_id) and articles.read_article(db, article_id)
    if not article:
        raise InputError("The article has been deleted, or merged into another.")
    user.require_access()
    with_whom = assignments.holders(db, article_id) | holds.held_by(db, article_id)
    if others := sorted(name for at, name in with_whom.items() if at != user.id):
        try:
            user.require_admin("change a colleague's article")
        except AccessError as error:
            raise AccessError(f"{article.key} is with {' and '.join(others)}. {error}") from None
    return article


def _checked(field: str, typed: str) -> str:
    typed = " ".join(storable(typed).split())
    if field in _IDENTIFIERS:
        read, example = _IDENTIFIERS[field]
        if typed and not read(typed):
            raise InputError(f'"{typed[:80]}" is no {field.upper()}. One looks like {example}.')
        return read(typed)
    least, most = (1, _LONGEST_NAME) if field == "name" else (0, _LONGEST_TITLE)
    if not least <= len(typed) <= most:
        raise InputError(f"An article's {field} has {least} to {most:,} characters.")
    return article_name(article=typed) if field == "name" else typed


def _refuse_if_taken(db: Connection, project_id: int, aliases: Iterable[str], own_id: int) -> None:
    for alias in filter(identities.identifier_kind, aliases):
        for other in identities.look_up(db, project_id, "", [alias]):
            if other.id != own_id:
                raise InputError(
                    f"{other.key} has this {identities.identifier_kind(alias)} already. If the two "
                    "are one paper, merge them."
                )
