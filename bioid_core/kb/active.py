"""Finds the knowledge base in use, and indexes the starter one when it is needed."""

import sqlite3
from contextlib import suppress

from filelock import FileLock

from bioid_core.errors import BioidError
from bioid_core.home import home
from bioid_core.kb import starter
from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.index import FORMAT_VERSION, Contents, write_index
from bioid_core.progress import Progress


def open_active(progress: Progress) -> KnowledgeBase:
    folder = home() / "kb"
    path = folder / f"{starter.VERSION}.v{FORMAT_VERSION}.sqlite"
    # A missing or damaged index is simply built again: it holds nothing of the user's.
    with suppress(sqlite3.Error):
        return KnowledgeBase(path)
    try:
        folder.mkdir(exist_ok=True)
        progress("Indexing the knowledge base", 0.0)
        with FileLock(folder / "index.lock"):
            with suppress(sqlite3.Error):
                return KnowledgeBase(path)  # Another process built it while this one waited.
            contents = Contents(
                version=starter.VERSION,
                organisms=starter.organisms(),
                entries=starter.entries(),
                entry_count=starter.ENTRY_COUNT,
                retired=starter.retired(),
            )
            write_index(contents, path, progress)
    except (OSError, sqlite3.Error) as error:
        raise BioidError(
            f"Cannot index the knowledge base in {folder}: {error}. It needs 200 MB there; "
            "free some space or set BIOID_HOME to another folder."
        ) from error
    return KnowledgeBase(path)
