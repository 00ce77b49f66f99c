"""Finds damage in the files of a backup, before that can take the place of a sound one."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from safetensors import SafetensorError, safe_open

from bioid_core.kb.index import versions as kb_versions
from bioid_core.kb.lookup.lab import read_lab
from bioid_core.models import versions
from bioid_core.support import files
from bioid_core.support.home import home
from bioid_core.support.progress import Progress

_WEIGHTS = ("recognizer.safetensors", "linker.safetensors")
_REMEDIES = {
    "models": "Put back a copy, or go to another version and delete this one's folder.",
    "kb": "Put back a copy, or delete the file and run `bioid kb update`.",
    "figures": "Add its paper again, or delete the file.",
}


def check_settings() -> None:
    read_lab()
    kb_versions.active_version()
    versions.active_model()
    for folder in map(versions.folder_of, versions.numbers()[1:]):
        versions.read_version(folder)
        for name in _WEIGHTS:
            if not (folder / name).is_file():
                raise files.damaged(folder, f"{name} is missing", _advice("models"))


def check_files(names: Iterable[str], progress: Progress) -> None:
    """By their names in the data folder."""
    listed = list(names)
    for done, name in enumerate(listed):
        progress("Checking the files", done / len(listed))
        try:
            _check(path := home() / name)
        except FileNotFoundError:  # Deleted since it was listed.
            continue
        except (ValueError, SafetensorError, sqlite3.DatabaseError) as error:
            raise files.damaged(path, error, _advice(name.partition("/")[0])) from error


def _check(path: Path) -> None:
    match path.suffix:
        case ".json":
            json.loads(path.read_bytes())
        case ".safetensors":  # Opening it compares its length with what its header lists.
            with safe_open(path, "numpy"):
                pass
        case ".jpg":
            if hashlib.sha256(path.read_bytes()).hexdigest() != path.stem:
                raise ValueError("it is not the image that was stored")
        case ".sqlite":
            with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as index:
                (found,) = index.execute("PRAGMA quick_check(1)").fetchone()
            if found != "ok" or not path.stat().st_size:
                raise ValueError(found)


def _advice(folder: str) -> str:
    return f"No backup was written. {_REMEDIES[folder]}"
