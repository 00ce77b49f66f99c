"""The small, versioned JSON files that say which knowledge base is in use and how."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from bioid_core.support import files as stored
from bioid_core.support.home import home

ACTIVE = "active.json"
LAB = "lab.json"

_FORMAT = 1


def folder() -> Path:
    return home() / "kb"


def made_folder() -> Path:
    with stored.writing(folder()):
        folder().mkdir(exist_ok=True)
    return folder()


def active_stamp() -> str:
    """Changes whenever the active knowledge base or the lab's entries do. Cheap to ask often."""
    digest, place = hashlib.sha256(), folder()
    for name in (ACTIVE, LAB):
        with suppress(OSError):
            digest.update((place / name).read_bytes())
        digest.update(b"\0")
    return digest.hexdigest()[:16]


@contextmanager
def reading(name: str) -> Iterator[dict[str, Any]]:
    """The file's fields, none if it is missing. A field the caller cannot use means damage."""
    path = folder() / name
    next_step = "Correct it, put back a copy, or move it away to go on without it."
    with stored.reading(path, next_step):
        fields = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            fields = json.loads(path.read_bytes())
            stored.check_format(path, fields["format"], _FORMAT)
        yield fields


def write(name: str, fields: Mapping[str, object]) -> None:
    text = json.dumps({"format": _FORMAT, **fields}, ensure_ascii=False, indent=1)
    stored.write_file(made_folder() / name, text)
