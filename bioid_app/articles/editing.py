"""Changes to a stored article that lose no decision: its heading, and which captions it has."""

from sqlalchemy import Connection

from bioid_app.access.users import AccessError, User
from bioid_app.articles.images import delete_unused
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption
from db.queries.papers import articles
from db.queries.papers.articles import StoredArticle
from db.queries.team import assignments, holds
from db.store import Store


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
    user.require_access()
    if not (
        article := articles.lock_article(db, article_id) and articles.read_article(db, article_id)
    ):
        raise InputError("The article has been deleted, or merged into another.")
    with_whom = assignments.holders(db, article_id) | holds.held_by(db, article_id)
    if others := sorted(name for at, name in with_whom.items() if at != user.id):
        try:
            user.require_admin("change a colleague's article")
        except AccessError as error:
            raise AccessError(f"{article.key} is with {' and '.join(others)}. {error}") from None
    return article
