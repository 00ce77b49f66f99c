"""The store and the models that all sessions of one process share."""

import threading
from functools import cache
from typing import TYPE_CHECKING

import bioid_core
from bioid_core.kb import active_stamp, open_knowledge_base
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.models import versions
from bioid_core.support.home import home
from bioid_core.support.progress import Progress, silent
from db.store import Store, database_url

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

_loading = threading.Lock()
_opening = threading.Lock()
_loaded: dict[tuple[object, ...], "Pipeline"] = {}
_opened: dict[tuple[object, ...], KnowledgeBase] = {}


def current_store() -> Store:
    with _opening:
        return _open_store(database_url())


def current_pipeline(progress: Progress = silent) -> "Pipeline":
    """Loaded anew whenever another model or knowledge base has been put to use."""
    wanted = _wanted()
    if (pipeline := _loaded.get(wanted)) is None:
        with _loading:
            if (pipeline := _loaded.get(wanted)) is None:
                pipeline = bioid_core.load(progress=progress)
                _loaded.clear()
                _loaded[wanted] = pipeline
    return pipeline


def current_knowledge_base(progress: Progress = silent) -> KnowledgeBase:
    """Without the models, for work that need not wait for them."""
    wanted = home(), active_stamp()
    if (kb := _opened.get(wanted)) is None:
        kb = open_knowledge_base(progress=progress)
        _opened.clear()
        _opened[wanted] = kb
    return kb


def pipeline_is_loaded() -> bool:
    return _wanted() in _loaded


def _wanted() -> tuple[object, ...]:
    return home(), versions.active_number(), active_stamp()


@cache
def _open_store(url: str) -> Store:
    return Store(url)
