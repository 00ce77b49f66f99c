"""Figures' images: files in the data folder, named by their hash."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path

from bioid_core.support.files import write_file, writing
from bioid_core.support.home import home
from db import articles
from db.store import Store

FOLDER = "figures"

_NAME = re.compile(r"[0-9a-f]{64}\.jpg")


def image_path(name: str) -> Path | None:
    """None for a name that is no image's, and for an image that is missing."""
    path = home() / FOLDER / name
    return path if _NAME.fullmatch(name) and path.is_file() else None


def save_image(jpeg: bytes) -> str:
    """Its name. Call it while writing to the store, so that no deletion comes in between."""
    name = f"{hashlib.sha256(jpeg).hexdigest()}.jpg"
    if image_path(name) is None:
        with writing(folder := home() / FOLDER):
            folder.mkdir(exist_ok=True)
        write_file(folder / name, jpeg)
    return name


def delete_unused(store: Store, names: Collection[str]) -> None:
    """Those of these images that no caption shows any more."""
    with store.writing() as db:
        for name in set(names) - articles.used_images(db, names):
            if path := image_path(name):
                path.unlink(missing_ok=True)
