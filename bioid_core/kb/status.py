"""What the active knowledge base holds and how recent it is, in words for people."""

from dataclasses import dataclass

from bioid_core.kb.index import starter
from bioid_core.kb.index.versions import STARTER, IndexVersion, active_version
from bioid_core.kb.lookup.base import KnowledgeBase

_FILES_NAMED = 2


@dataclass(frozen=True)
class Coverage:
    tax_id: int
    organism: str
    entries: int
    data: str
    full: bool
    """False where an update would bring many more genes, proteins or identifiers."""


def describe(version: IndexVersion) -> str:
    if version == STARTER:
        return f"the starter snapshot, from sources dated {starter.DATED}"
    names = [each["name"] for each in version.sources]
    if len(names) > _FILES_NAMED + 1:
        names[_FILES_NAMED:] = [f"and {len(names) - _FILES_NAMED} more files"]
    return f"built on {version.built} from {', '.join(names)}"


def size(kb: KnowledgeBase) -> str:
    return f"{kb.entry_counts().total():,} entries of {len(kb.organisms.all()):,} organisms"


def coverage(kb: KnowledgeBase) -> list[Coverage]:
    """A row for each main organism, in the knowledge base's order."""
    as_of, counts = active_version().as_of, kb.entry_counts()
    original = {each.tax_id for each in kb.index.organisms()}
    rows = []
    for each in kb.organisms:
        data = "; ".join(" ".join(pair) for pair in as_of.get(str(each.tax_id), {}).items())
        data = data or ("starter snapshot" if each.tax_id in original else "the lab's entries")
        rows.append(Coverage(each.tax_id, each.label, counts[each.tax_id], data, each.full))
    return rows


def meaning(kb: KnowledgeBase, identifier: str) -> str:
    """What one of the lab's identifiers leads to now."""
    found = (f"{e.symbol} ({kb.organisms.label(e.tax_id)})" for e in kb.identified(identifier))
    return ", ".join(found) or "not in use: no entry has this identifier"
