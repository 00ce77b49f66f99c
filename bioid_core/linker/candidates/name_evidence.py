"""The entries that a name may stand for, and what curated articles tied it to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.candidates.retrieval import Retrieved, retrieve
from bioid_core.linker.memory import ELSEWHERE, NO_ID, Memory
from bioid_core.linker.names.spellings import bare_names
from bioid_core.text.folding import fold

_REMEMBERED = 16


@dataclass(frozen=True)
class Votes:
    """In how many curated articles some names meant each thing."""

    keys: dict[str, float]
    families: dict[str, float]
    organisms: dict[int, float]
    entries: list[Entry]

    @classmethod
    def of(cls, names: Iterable[str], memory: Memory, kb: KnowledgeBase) -> "Votes":
        keys = memory.votes(*names)
        votes = cls(keys, defaultdict(float), defaultdict(float), [])
        linked = sorted(keys.keys() - {NO_ID, ELSEWHERE}, key=lambda key: (-keys[key], key))
        for key in linked[:_REMEMBERED]:
            for entry in kb.identified(key)[:1]:
                votes.families[entry.family] += keys[key]
                votes.organisms[entry.tax_id] += keys[key]
                votes.entries.append(entry)
        return votes


@dataclass(frozen=True)
class NameEvidence:
    name: str
    organisms: Sequence[int]
    """Those that are plausible in its article."""
    retrieved: list[Retrieved]
    votes: Votes
    related: Votes
    """For the name without its affixes."""
    kb: KnowledgeBase
    memory: Memory

    @cached_property
    def folded(self) -> str:
        return fold(self.name)

    def is_borne_in(self, organisms: Collection[int]) -> bool:
        return any("exact" in e.routes and e.entry.tax_id in organisms for e in self.retrieved)


def gather(
    name: str,
    *,
    kb: KnowledgeBase,
    memory: Memory,
    routes: Collection[str],
    organisms: Sequence[int],
    definitions: Iterable[str],
    hidden: Collection[str],
    limit: int,
) -> NameEvidence:
    """The entries whose keys are in `hidden` are left out."""
    votes, related = Votes.of([fold(name)], memory, kb), Votes.of(bare_names(name), memory, kb)
    retrieved = retrieve(
        kb,
        name,
        organisms=organisms,
        remembered=[*votes.entries, *related.entries],
        definitions=definitions,
        routes=routes,
    )
    if hidden:
        retrieved = [found for found in retrieved if found.entry.key not in hidden]
    return NameEvidence(name, organisms, retrieved[:limit], votes, related, kb, memory)
