"""One file to read, wherever it came from."""

import hashlib
import io
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import BinaryIO

from bioid_core.formats.figure_labels import label_key
from bioid_core.formats.files.images import SUFFIXES

Beside = Callable[[str], bytes | None]

# What articles and corpora are shipped with, and never holds a caption.
_COMPANIONS = (*SUFFIXES, ".eps", ".svg", ".dtd", ".key")
_SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True, slots=True)
class Source:
    """One file. It can be opened again and again, until `open_sources` yields the next."""

    name: str
    """For messages: the path, through any archives."""
    short_name: str
    """The name within its folder or archive; the article of captions that state none."""
    open: Callable[[], BinaryIO]
    beside: Beside = field(default=lambda path: None, compare=False, repr=False)
    """An image file that came with it, by its path from this file's folder."""
    is_among_papers: bool = False
    """Whether it was found in a folder or an archive that holds papers."""

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "Source":
        return cls(name, PurePosixPath(name).name, partial(io.BytesIO, data))

    @classmethod
    def together(cls, files: Iterable[tuple[str, bytes]]) -> list["Source"]:
        """Files that were uploaded at once: the images go with the others, if there are any."""
        given = list(files)
        others = [(name, data) for name, data in given if not name.lower().endswith(_COMPANIONS)]
        images = {PurePosixPath(name).name.lower(): data for name, data in given}
        # An image named after a label can only be placed where there is one paper.
        labelled = {label_key(name): data for name, data in images.items() if len(others) == 1}

        def beside(path: str) -> bytes | None:
            name = PurePosixPath(path).name.lower()
            return images.get(name) or labelled.get(label_key(name))

        return [replace(cls.of_bytes(*file), beside=beside) for file in others or given]

    def head(self, length: int) -> bytes:
        with self.open() as stream:
            return stream.read(length)

    def size(self) -> int:
        with self.open() as stream:
            return stream.seek(0, os.SEEK_END)


def paste_name(content: bytes) -> str:
    """A name for text that has none; the same text gets the same name."""
    return f"Pasted {hashlib.sha256(content).hexdigest()[:6]}"


def is_clutter(name: str) -> bool:
    return name.lower().endswith(_COMPANIONS) or any(
        (part.startswith((".", "~$")) and part not in (".", "..")) or part in _SYSTEM_NAMES
        for part in name.split("/")
    )
