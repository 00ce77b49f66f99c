"""Brings the images that did not come with their captions, also after a restart."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from bioid_app.articles.images import store_images
from bioid_app.articles.resources import current_store
from bioid_core import formats
from bioid_core.support.background import BackgroundJob
from bioid_core.support.wording import count
from bioid_core.text.article import Article, Figure
from db.queries.papers import pictures
from db.queries.papers.pictures import Awaited
from db.store import Store

_RECHECK_SECONDS = 30
_NOT_FETCHED = "Europe PMC could not be reached, or gave none. You can also add the paper's PDF."

_job: BackgroundJob[None] = BackgroundJob("Bringing figures' images")


def wake() -> None:
    _job.repeat(lambda progress: bring_images(current_store()), seconds=_RECHECK_SECONDS)


def bring_images(store: Store) -> None:
    """Writing is tried each time. Europe PMC is not asked again unless someone wants that."""
    with store.reading() as db:
        awaited = pictures.awaited_images(db)
    by_article = defaultdict(list)
    for each in awaited:
        if each.image:
            _settle(store, [each])
        elif not each.failure:
            by_article[each.pmcid].append(each)
    for pmcid, wanted in by_article.items():
        _settle(store, wanted, formats.fetch_figures(Article(pmcid=pmcid)))


def failures(store: Store, project_id: int) -> tuple[list[str], list[int]]:
    """A message for each article that lacks images, and the captions concerned."""
    with store.reading() as db:
        failed = pictures.failures(db, project_id)
    by_article = defaultdict(list)
    for _, key, why in failed:
        by_article[key].append(why)
    messages = [
        f"{key} lacks {count(len(why), 'image')}. {why[0]}" for key, why in by_article.items()
    ]
    return messages, [at for at, *_ in failed]


def try_again(store: Store, caption_ids: Collection[int]) -> None:
    with store.writing() as db:
        pictures.clear_failures(db, caption_ids)
    wake()


def give_up(store: Store, caption_ids: Collection[int]) -> None:
    with store.writing() as db:
        pictures.stop_awaiting(db, caption_ids)


def _settle(store: Store, wanted: Sequence[Awaited], fetched: Sequence[Figure] = ()) -> None:
    by_label = {figure.label: figure.image for figure in fetched}
    with store.writing() as db:
        # Meanwhile a caption may have been removed, or got its image from a file.
        there = pictures.image_names(db, [each.caption_id for each in wanted])
        for each in set(wanted) & set(pictures.awaited_images(db, there)):
            if image := each.image or by_label.get(each.figure):
                store_images(db, {each.caption_id: image})
            else:
                pictures.await_image(db, each._replace(failure=_NOT_FETCHED))
