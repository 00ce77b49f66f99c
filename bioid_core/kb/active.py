"""Opens the knowledge base in use, and indexes the starter one when it is needed."""

from contextlib import AbstractContextManager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bioid_core.kb.index import files, starter
from bioid_core.kb.index.reading import DamagedIndexError, require_full_text_search
from bioid_core.kb.index.versions import STARTER, IndexVersion, active_version
from bioid_core.kb.index.writing import STEP, Contents, write_index
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.lab import read_lab
from bioid_core.kb.lookup.overlay import Overlay
from bioid_core.kb.updating.revising.migration import migrate
from bioid_core.support.errors import BioidError
from bioid_core.support.files import drafted_bytes, writing
from bioid_core.support.progress import Progress


def open_active(progress: Progress) -> KnowledgeBase:
    lab = read_lab()
    kb = open_version(active_version(), progress)
    return Overlay(kb.path, lab) if lab.synonyms or lab.entries else kb


def open_version(version: IndexVersion, progress: Progress) -> KnowledgeBase:
    """The providers' data alone, without the lab's."""
    require_full_text_search()
    if version == STARTER:
        return _open_starter(progress)
    if not version.path.exists() and version.stored:
        today = _open_starter(progress)
        with writing(files.folder()), FileLock(files.folder() / "index.lock"):
            if not version.path.exists():
                migrate(version, version.stored[0], today, progress)
    return KnowledgeBase(version.path)


def _open_starter(progress: Progress) -> KnowledgeBase:
    path = STARTER.path
    # A missing or damaged index is simply built again: it holds nothing of the user's.
    with suppress(DamagedIndexError):
        return KnowledgeBase(path)
    try:
        path.parent.mkdir(exist_ok=True)
        with _own_turn(path, progress):
            with suppress(DamagedIndexError):
                return KnowledgeBase(path)  # Another process built it while this one waited.
            contents = Contents(
                version=starter.VERSION,
                organisms=starter.organisms(),
                entries=starter.entries(),
                entry_count=starter.ENTRY_COUNT,
                retired=starter.retired(),
            )
            write_index(contents, path, progress)
            for earlier in set(path.parent.glob("starter-*.sqlite")) - {path}:
                with suppress(OSError):
                    earlier.unlink()
    except OSError as error:
        raise BioidError(
            f"Cannot index the knowledge base in {path.parent}: {error}. It needs 200 MB there; "
            "make room, or set BIOID_HOME to another folder."
        ) from error
    return KnowledgeBase(path)


def _own_turn(path: Path, progress: Progress) -> AbstractContextManager[object]:
    """While another process builds the index, its draft's size tells how far it is."""
    lock = FileLock(path.parent / "index.lock")
    progress(STEP, 0.0)
    while True:
        try:
            return lock.acquire(timeout=0.3)
        except Timeout:
            progress(STEP, min(0.99, drafted_bytes(path) / starter.INDEX_BYTES))
