"""The small, versioned JSON files that say which knowledge base is in use and how."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from bioid_core.support.errors import BioidError
from bioid_core.support.home import home

ACTIVE = "active.json"
LAB = "lab.json"

_FORMAT = 1


def folder() -> Path:
    return home() / "kb"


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
    try:
        fields = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            fields = json.loads(path.read_bytes())
            if fields["format"] > _FORMAT:
                raise BioidError(
                    f"{path} has format {fields['format']}, and this release reads up to "
                    f"{_FORMAT}. Upgrade BioID Curator."
                )
        yield fields
    except OSError as error:
        raise BioidError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BioidError(
            f"{path} is damaged ({cause}). Correct it, put back a copy, or move it away to go on "
            "without it."
        ) from error


def write(name: str, fields: Mapping[str, object]) -> None:
    """Replace the file in one step, so that a reader finds the old one or the new one."""
    path = folder() / name
    draft = path.with_name(f"{name}.{os.urandom(4).hex()}.draft")
    try:
        path.parent.mkdir(exist_ok=True)
        with draft.open("w", encoding="utf-8") as file:
            json.dump({"format": _FORMAT, **fields}, file, ensure_ascii=False, indent=1)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise BioidError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
