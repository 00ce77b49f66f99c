"""What a writer is told, and how it says what it could not write."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bioid_core.kb import open_knowledge_base
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.wording import count

Offsets = Literal["bytes", "characters"]

_NAMED = 20
_LONGEST_NAME = 80


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    offsets: Offsets = "bytes"
    """BioC's."""
    provider: str = ""
    """Who submits: the name that Europe PMC assigned, or the Alliance's number for the source."""
    suggestions: bool = False
    """Whether they were asked for."""
    kb: KnowledgeBase | None = None
    report: Callable[[str], None] = lambda message: None

    def knowledge_base(self) -> KnowledgeBase:
        return self.kb or open_knowledge_base()


class LeftOut:
    """Counts and names what a format cannot take, in one message for each cause."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)

    def add(self, noun: str, cause: str, name: str, remedy: str = "") -> None:
        self._names[noun, cause, remedy][" ".join(name.split())[:_LONGEST_NAME]] += 1

    def tell(self, options: Options) -> None:
        for (noun, cause, remedy), names in self._names.items():
            listed = ", ".join(name for name, _ in names.most_common(_NAMED))
            more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
            said = f"Left out {count(names.total(), noun)} {cause}: {listed}{more}. {remedy}"
            options.report(said.rstrip())
