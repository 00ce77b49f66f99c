"""Figures' images: files in the data folder, named by their hash."""

import hashlib
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

from sqlalchemy import Connection

from bioid_core.support.errors import explain
from bioid_core.support.files import write_file, writing
from bioid_core.support.home import home
from bioid_core.text.captions import Caption
from db.queries.papers import articles
from db.store import Store

FOLDER = "figures"

_NAME = re.compile(r"[0-9a-f]{64}\.jpg")

_later = ThreadPoolExecutor(1, "images")


def image_path(name: str) -> Path | None:
    """None for a name that is no image's, and for an image that is missing."""
    path = home() / FOLDER / name
    return path if _NAME.fullmatch(name) and path.is_file() else None


def store_images(db: Connection, captions: Iterable[tuple[int, Caption]]) -> None:
    """Give stored captions, by id, the images that these copies of them have."""
    images = {
        at: figure.image
        for at, caption in captions
        for figure in caption.paper.figures
        if figure.label == caption.figure
    }
    for at in articles.without_image(db, images) if images else ():
        articles.set_image(db, at, _save(images[at]))


def add_images(
    store: Store,
    caption_ids: Sequence[int],
    captions: Sequence[Caption],
    again: Callable[[], Iterable[Caption]],
) -> None:
    """The captions are as they were read, and `again` reads them once more, with their images."""
    ids = defaultdict(list)
    for at, caption in zip(caption_ids, captions, strict=True):
        if caption.paper.document:
            ids[caption.article, caption.id, caption.text].append(at)
    for _, article in groupby(again() if ids else (), lambda caption: caption.article):
        found = [(at, c) for c in article if c.paper.figures for at in ids[c.article, c.id, c.text]]
        if found:
            with store.writing() as db:
                store_images(db, found)


def add_images_later(
    store: Store,
    caption_ids: Sequence[int],
    captions: Sequence[Caption],
    again: Callable[[], Iterable[Caption]],
) -> None:
    """Captions never wait for an image, and a missing one is no error."""

    def work() -> None:
        try:
            add_images(store, caption_ids, captions, again)
        except Exception as error:
            logging.getLogger(__name__).warning(explain("Storing figures", error))

    _later.submit(work)


def delete_unused(store: Store, names: Collection[str]) -> None:
    """Those of these images that no caption shows any more."""
    with store.writing() as db:
        for name in set(names) - articles.used_images(db, names):
            if path := image_path(name):
                path.unlink(missing_ok=True)


def _save(jpeg: bytes) -> str:
    name = f"{hashlib.sha256(jpeg).hexdigest()}.jpg"
    if image_path(name) is None:
        with writing(folder := home() / FOLDER):
            folder.mkdir(exist_ok=True)
        write_file(folder / name, jpeg)
    return name
