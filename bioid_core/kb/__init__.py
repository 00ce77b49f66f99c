"""The knowledge base: entries, their names and their identifiers."""

from typing import TYPE_CHECKING

from bioid_core.kb.index.files import active_stamp
from bioid_core.support.progress import Progress, silent

if TYPE_CHECKING:
    from bioid_core.kb.lookup.base import KnowledgeBase

__all__ = ["active_stamp", "open_knowledge_base"]


def open_knowledge_base(*, progress: Progress = silent) -> "KnowledgeBase":
    """The active knowledge base. The starter one is indexed on first use."""
    # Imported late, so that naming an Entry does not load numpy.
    from bioid_core.kb.active import open_active

    return open_active(progress)
