"""Lays the lab's synonyms and entries over an index, in memory, so that they need no rebuild."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from bioid_core.kb.base import LAST_CHARACTER, KnowledgeBase, NameMatch
from bioid_core.kb.entry import Entry
from bioid_core.kb.lab import Lab
from bioid_core.kb.lexicon import Lexicon, LexiconBuilder
from bioid_core.kb.organisms import Organism, Organisms
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import without_isoform


class KnowledgeBaseWithLab(KnowledgeBase):
    def __init__(self, path: Path, lab: Lab) -> None:
        super().__init__(path)
        self.version += f"+lab.{lab.checksum}"
        named = {e.tax_id: e.organism_name for e in lab.entries if e.organism_name}
        new = [Organism(*each) for each in named.items() if not self.organisms.get(each[0])]
        self.organisms = Organisms([*self.organisms, *new])

        self._amended: dict[Entry, Entry] = {}
        """Entries of the index, and what they are with the lab's names."""
        self._own: dict[str, Entry] = {}
        self._own_keys: dict[str, str] = {}
        self._take_in(lab)

        self._names: dict[str, list[NameMatch]] = {}
        for before, entry in (*self._amended.items(), *((None, e) for e in self._own.values())):
            indexed = before.names() if before else {}
            for squeezed, (source, name) in entry.names().items():
                if squeezed not in indexed:
                    match = NameMatch(entry, source, name)
                    self._names.setdefault(squeezed.lower(), []).append(match)
        self._sorted_names = sorted(self._names)
        self._words = [(e, _words(f"{e.symbol} {e.name}")) for e in self._own.values() if e.name]

    def _take_in(self, lab: Lab) -> None:
        index = KnowledgeBase(self.path)

        def amend(entries: Iterable[Entry], name: str) -> None:
            for entry in entries:
                self._amended[entry] = _with_synonym(self._amended.get(entry, entry), name)

        arrived: dict[str, list[Entry]] = {}
        for added in lab.entries:
            # An update may have brought the entry since; the lab's symbol then still finds it.
            if indexed := [e for each in added.identifiers for e in index.identified(each)]:
                amend(indexed, added.symbol)
                arrived |= dict.fromkeys(added.identifiers, indexed)
            else:
                own = added.as_entry()
                self._own[own.key] = own
                self._own_keys |= dict.fromkeys(added.identifiers, own.key)
        for synonym in lab.synonyms:
            identifier = synonym.identifier
            if key := self._own_keys.get(identifier):
                self._own[key] = _with_synonym(self._own[key], synonym.name)
            else:
                amend(index.identified(identifier) or arrived.get(identifier, ()), synonym.name)

    def named(self, name: str, *, organisms: Sequence[int] = ()) -> list[NameMatch]:
        return super().named(name, organisms=organisms) + self._matches(fold(name), organisms)

    def names_starting(
        self, prefix: str, *, lengths: tuple[int, int], organisms: Sequence[int] = ()
    ) -> list[str]:
        found = super().names_starting(prefix, lengths=lengths, organisms=organisms)
        return found + [
            name
            for name in self._longer(prefix)
            if lengths[0] <= len(name) <= lengths[1]
            and self._matches(name, organisms)
            and name not in found
        ]

    def bearers(self, folded: str) -> list[tuple[int, str, int]]:
        found = super().bearers(folded)
        if folded not in self._names:
            return found
        counts = Counter({(tax_id, source): count for tax_id, source, count in found})
        counts.update((match.entry.tax_id, match.source) for match in self._names[folded])
        return [(*group, count) for group, count in sorted(counts.items())]

    def completing(self, prefix: str, *, organisms: Sequence[int] = (), limit: int) -> list[Entry]:
        own = [m.entry for name in self._longer(prefix) for m in self._matches(name, organisms)]
        found = super().completing(prefix, organisms=organisms, limit=limit)
        return list(dict.fromkeys(own + found))[:limit]

    def described(
        self, text: str, *, organisms: Sequence[int] = (), limit: int, unfinished: bool = False
    ) -> list[Entry]:
        if not (wanted := _words(text)):
            return []
        *whole, last = wanted
        own = [
            entry
            for entry, words in self._words
            if (not organisms or entry.tax_id in organisms)
            and all(word in words for word in whole)
            and (any(word.startswith(last) for word in words) if unfinished else last in words)
        ]
        found = super().described(text, organisms=organisms, limit=limit, unfinished=unfinished)
        return (own + found)[:limit]

    def identified(self, identifier: str) -> list[Entry]:
        key = self._own_keys.get(without_isoform(identifier))
        return [self._own[key]] if key else super().identified(identifier)

    def entries(self) -> Iterator[Entry]:
        return chain(super().entries(), self._own.values())

    def entry_counts(self) -> Counter[int]:
        return super().entry_counts() + Counter(entry.tax_id for entry in self._own.values())

    @cached_property
    def lexicons(self) -> dict[str, Lexicon]:
        builder = LexiconBuilder()
        for entry in (*self._amended.values(), *self._own.values()):
            for squeezed, (source, _) in entry.names().items():
                builder.add(entry, squeezed, source)
        own = builder.build()
        return {name: each.joined(own[name]) for name, each in self._read_lexicons().items()}

    def _read_entry(self, number: int) -> Entry:
        entry = super()._read_entry(number)
        return self._amended.get(entry, entry)

    def _matches(self, folded: str, organisms: Sequence[int]) -> list[NameMatch]:
        matches = self._names.get(folded, ())
        return [match for match in matches if not organisms or match.entry.tax_id in organisms]

    def _longer(self, prefix: str) -> list[str]:
        names, prefix = self._sorted_names, fold(prefix)
        return names[bisect_right(names, prefix) : bisect_right(names, prefix + LAST_CHARACTER)]


def _with_synonym(entry: Entry, name: str) -> Entry:
    if name in (entry.symbol, *entry.synonyms):
        return entry
    return replace(entry, synonyms=(*entry.synonyms, name))


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())
