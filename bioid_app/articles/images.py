"""Figures' images: files in the data folder, named by their hash."""

import hashlib
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from sqlalchemy import Connection

from bioid_core.support.errors import InputError
from bioid_core.support.files import write_file, writing
from bioid_core.support.home import home
from db.queries.papers import pictures
from db.queries.papers.pictures import Awaited
from db.store import Store

FOLDER = "figures"

_NAME = re.compile(r"[0-9a-f]{64}\.jpg")


def image_name(jpeg: bytes) -> str:
    return f"{hashlib.sha256(jpeg).hexdigest()}.jpg"


def image_path(name: str) -> Path | None:
    """None for a name that is no image's, and for an image that is missing."""
    path = home() / FOLDER / name
    return path if _NAME.fullmatch(name) and path.is_file() else None


def sound_image(name: str) -> bytes | None:
    """None also for a file that is empty or damaged."""
    jpeg = path.read_bytes() if (path := image_path(name)) else None
    return jpeg if jpeg and image_name(jpeg) == name else None


def store_images(db: Connection, images: Mapping[int, bytes]) -> None:
    """By caption; an empty one takes its image away. One that cannot be written now waits in the
    store."""
    for at, jpeg in images.items():
        try:
            pictures.set_image(db, at, _save(jpeg) if jpeg else "")
        except InputError as error:
            pictures.await_image(db, Awaited(at, image=jpeg, failure=str(error)))


def delete_unused(store: Store, names: Collection[str]) -> None:
    """Those of these images that no caption shows any more."""
    if not names:
        return
    with store.writing() as db:
        for name in set(names) - pictures.used_images(db, names):
            if path := image_path(name):
                path.unlink(missing_ok=True)


def _save(jpeg: bytes) -> str:
    name = image_name(jpeg)
    with writing("a figure's image"):
        if sound_image(name) is None:
            (home() / FOLDER).mkdir(exist_ok=True)
            write_file(home() / FOLDER / name, jpeg)
    return name
