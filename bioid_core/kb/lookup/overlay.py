"""Lays the lab's names and a model's remembered entries over an index, in memory."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from bioid_core.kb.entry import Entry, union
from bioid_core.kb.index.columns import as_columns
from bioid_core.kb.lookup.base import LAST_CHARACTER, KnowledgeBase, NameMatch
from bioid_core.kb.lookup.identified import same_gene, with_identifiers
from bioid_core.kb.lookup.lab import Lab
from bioid_core.kb.lookup.lexicon import Lexicon, LexiconBuilder, Names
from bioid_core.kb.organisms import Organism, unnamed
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import without_isoform


class Overlay(KnowledgeBase):
    def __init__(
        self, path: Path, lab: Lab | None = None, remembered: Sequence[Entry] = ()
    ) -> None:
        super().__init__(path)
        self.lab, self.remembered = lab, remembered
        self._amended: dict[Entry, Entry] = {}
        """Entries as they came, from the index or from outside it, and what they are now."""
        self._own: list[Entry] = []
        """Those from outside it, as they came."""
        self._added_to: dict[str, list[Entry]] = {}
        """Identifiers that the index lacks, and the entries that have them, as they came."""
        self._lab_names: list[tuple[Entry, str]] = []
        below = KnowledgeBase(path)
        if lab:
            self.version += f"+lab.{lab.checksum}"
            self._take_in_lab(below, lab)
        self._take_in_remembered(below, remembered)
        below.index.close()

        self._names: dict[str, list[NameMatch]] = {}
        own = set(self._own)
        for before, entry in self._amended.items():
            indexed = {} if before in own else before.names()
            for squeezed, (source, name) in entry.names().items():
                if squeezed not in indexed:
                    match = NameMatch(entry, source, name)
                    self._names.setdefault(squeezed.lower(), []).append(match)
        self._sorted_names = sorted(self._names)
        self._words = [(e, _words(f"{e.symbol} {e.name}")) for e in self._own_entries() if e.name]
        self._by_lab_name: dict[str, dict[Entry, None]] = defaultdict(dict)
        for entry, name in self._lab_names:
            self._by_lab_name[fold(name)][self._shown(entry)] = None

    def _take_in_lab(self, below: KnowledgeBase, lab: Lab) -> None:
        def give_name(entries: Iterable[Entry], name: str) -> None:
            for entry in entries:
                now = self._shown(entry)
                self._amended[entry] = replace(
                    now, synonyms=now.synonyms + union([name], without=(now.symbol, *now.synonyms))
                )
                self._lab_names.append((entry, name))

        for added in lab.entries:
            # The index may have the entry by now; the lab's symbol then still finds it.
            found = [entry for each in added.identifiers for entry in below.identified(each)]
            entries = list(dict.fromkeys(found)) or [self._add_own(added.as_entry())]
            give_name(entries, added.symbol)
            self._added_to |= {i: entries for i in added.identifiers if not below.identified(i)}
        for synonym in lab.synonyms:
            identifier = synonym.identifier
            give_name(self._added_to.get(identifier) or below.identified(identifier), synonym.name)

        names = {each.tax_id: each.organism_name for each in lab.entries if each.organism_name}
        adopted = []
        for tax_id in dict.fromkeys(entry.tax_id for entry, _ in self._lab_names):
            name = names.get(tax_id, "")
            if known := self.organisms.described(tax_id):
                synonyms = union(known.synonyms, [name])
                adopted.append(replace(known, synonyms=synonyms, main=True))
            else:
                adopted.append(Organism(tax_id, name or unnamed(tax_id).label))
        self.organisms = self.organisms.amended(adopted)

    def _take_in_remembered(self, below: KnowledgeBase, entries: Iterable[Entry]) -> None:
        own = {(entry.tax_id, fold(entry.symbol)): entry for entry in self._own}
        unlisted: dict[int, Organism] = {}
        for entry in entries:
            if any(i in self._added_to or below.identified(i) for i in entry.identifiers):
                continue
            if organism := self.organisms.get(entry.tax_id):
                entry = replace(entry, tax_id=organism.tax_id)
            else:
                tax_id = entry.tax_id
                unlisted[tax_id] = self.organisms.described(tax_id) or unnamed(tax_id)
            key = entry.tax_id, fold(entry.symbol)
            same = same_gene(entry.symbol, below.named(entry.symbol, organisms=[entry.tax_id]))
            same = same or own.get(key)
            if same and (both := with_identifiers(self._shown(same), entry)):
                self._amended[same] = both
            else:
                same = self._add_own(entry)
                own.setdefault(key, entry)
            self._added_to |= dict.fromkeys(entry.identifiers, [same])  # noqa: RUF024
        if unlisted:
            self.organisms = self.organisms.amended(unlisted.values())

    def _add_own(self, entry: Entry) -> Entry:
        self._own.append(entry)
        self._amended[entry] = entry
        return entry

    def _own_entries(self) -> list[Entry]:
        return [self._amended[entry] for entry in self._own]

    def lab_entries(self, name: str) -> list[Entry]:
        return list(self._by_lab_name.get(fold(name), ()))

    def rare_bearers(self, name: str) -> list[int]:
        own = (match.entry.tax_id for match in self._names.get(fold(name), ()))
        return self._in_rare_order([*super().rare_bearers(name), *own])

    def named(self, name: str, *, organisms: Sequence[int] = ()) -> list[NameMatch]:
        return super().named(name, organisms=organisms) + self._matches(fold(name), organisms)

    def names_starting(
        self,
        prefix: str,
        *,
        lengths: tuple[int, int],
        organisms: Sequence[int] = (),
        limit: int = 2_000,
    ) -> list[str]:
        found = super().names_starting(prefix, lengths=lengths, organisms=organisms, limit=limit)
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
        counts.update((match.entry.tax_id, match.source) for match in self._matches(folded, ()))
        return [(*group, count) for group, count in sorted(counts.items())]

    def completing(
        self, prefix: str, *, organisms: Sequence[int] = (), limit: int, rare: bool = False
    ) -> list[Entry]:
        among = list(self._rare_order) if rare else organisms
        own = [m.entry for name in self._longer(prefix) for m in self._matches(name, among)]
        found = super().completing(prefix, organisms=organisms, limit=limit, rare=rare)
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

    def entries(self, organisms: Sequence[int] = ()) -> Iterator[Entry]:
        own = (e for e in self._own_entries() if not organisms or e.tax_id in organisms)
        return chain(super().entries(organisms), own)

    def entry_counts(self) -> Counter[int]:
        return super().entry_counts() + Counter(entry.tax_id for entry in self._own)

    @cached_property
    def lexicons(self) -> dict[str, Lexicon]:
        lexicons = self._read_lexicons()
        named = [
            Entry(
                tax_id=entry.tax_id,
                gene_id=None,
                symbol=name if name == entry.symbol else "",
                name=entry.name if entry in self._own else "",
                synonyms=(name,),
                papers=entry.papers,
            )
            for entry, name in self._lab_names
        ]
        if not named:
            return lexicons
        columns, builder = as_columns(named), LexiconBuilder()
        names = Names.of(columns)
        builder.add(names, *(np.array(columns[name])[names.rows] for name in ("tax_id", "papers")))
        return lexicons | {
            name: lexicons[name].joined(own) for name, own in builder.build().items()
        }

    def holding(self, identifier: str) -> list[Entry]:
        added = self._added_to.get(without_isoform(identifier))
        return [self._shown(entry) for entry in added] if added else super().holding(identifier)

    def _shown(self, entry: Entry) -> Entry:
        return self._amended.get(entry, entry)

    def _matches(self, folded: str, organisms: Sequence[int]) -> list[NameMatch]:
        matches = self._names.get(folded, ())
        if organisms:
            return [match for match in matches if match.entry.tax_id in organisms]
        return [match for match in matches if match.entry.tax_id not in self._rare_order]

    def _longer(self, prefix: str) -> list[str]:
        names, prefix = self._sorted_names, fold(prefix)
        return names[bisect_right(names, prefix) : bisect_right(names, prefix + LAST_CHARACTER)]


def with_remembered(kb: KnowledgeBase, entries: Iterable[Entry]) -> KnowledgeBase:
    """The same knowledge base, with entries that a model remembers laid over it."""
    lab, earlier = (kb.lab, kb.remembered) if isinstance(kb, Overlay) else (None, ())
    return Overlay(kb.path, lab, [*earlier, *entries])


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())
