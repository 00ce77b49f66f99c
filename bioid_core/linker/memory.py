"""What curated articles tied each name to. An article has one vote for each of its names."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.overlay import with_remembered
from bioid_core.linker.names.nomenclature import read_name
from bioid_core.text.captions import Caption
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE

NO_ID = ""
ELSEWHERE = "?"
"""An identifier that the knowledge base lacks."""

_NOTHING = 1e-3


@dataclass
class Memory:
    names: dict[str, dict[str, float]] = field(default_factory=dict)
    """Votes by folded name, then by entry key, NO_ID or ELSEWHERE."""
    articles: dict[str, float] = field(default_factory=dict)
    """How many articles used each entry (by key), family (`~…`) and organism (`@…`)."""
    entries: list[tuple[str, str, int]] = field(default_factory=list)
    """Identifier, symbol and organism of what curators chose and the knowledge base lacked."""
    cell_lines: dict[str, int] = field(default_factory=dict)
    """The organism of each, by folded name."""

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> "Memory":
        """Weights of format 2 also hold `topics`, which nothing reads."""
        return cls(**{name: value for name, value in values.items() if name != "topics"})

    @classmethod
    def of_article(cls, captions: Sequence[Caption], kb: KnowledgeBase) -> "Memory":
        counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        weights: dict[str, float] = defaultdict(float)
        used = set()
        for caption in captions:
            for each in (a for a in caption.annotations if a.weight):
                name = fold(read_name(caption, each.start, each.end).name)
                entries = [entry for one in each.identifiers for entry in kb.identified(one)[:3]]
                keys = [e.key for e in entries] or [ELSEWHERE if each.identifiers else NO_ID]
                for key in keys:
                    counts[name][key] += each.weight / len(keys)
                weights[name] = max(weights[name], each.weight)
                used |= {k for e in entries for k in (e.key, f"~{e.family}", f"@{e.tax_id}")}
        names = {
            name: {key: weights[name] * n / sum(votes.values()) for key, n in votes.items()}
            for name, votes in counts.items()
        }
        return cls(names, dict.fromkeys(sorted(used), 1.0))

    def add(self, other: "Memory", times: float = 1.0) -> None:
        """Adding an article -1 times leaves it out."""
        for name, votes in other.names.items():
            _add(self.names.setdefault(name, {}), votes, times)
        _add(self.articles, other.articles, times)

    def votes(self, *names: str) -> dict[str, float]:
        """For the folded names together."""
        total: Counter[str] = Counter()
        for name in names:
            total.update(self.names.get(name, {}))
        return dict(total)

    def to_json(self) -> dict[str, Any]:
        names = {n: {k: round(v, 3) for k, v in votes.items()} for n, votes in self.names.items()}
        return vars(self) | {"names": names}

    def extend(self, kb: KnowledgeBase) -> KnowledgeBase:
        """The knowledge base with the remembered entries."""
        return with_remembered(kb, [_entry(*row) for row in self.entries]) if self.entries else kb


def _entry(identifier: str, symbol: str, tax_id: int) -> Entry:
    value = identifier.partition(":")[2]
    if identifier.startswith(GENE):
        return Entry(tax_id=tax_id, gene_id=value, symbol=symbol)
    return Entry(tax_id=tax_id, gene_id=None, symbol=symbol, trembl=(value,))


def _add(total: dict[str, float], more: dict[str, float], times: float) -> None:
    for key, value in more.items():
        total[key] = total.get(key, 0.0) + times * value
        if total[key] < _NOTHING:
            del total[key]
