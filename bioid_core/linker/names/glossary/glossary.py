"""Reads a paper once, and looks a name's statements up when it is asked about."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.names.glossary import identifiers, other_names, species
from bioid_core.linker.names.glossary.statements import Gloss, GlossKind, Statement
from bioid_core.text.article import CELL_BREAK, Article, Passage
from bioid_core.text.folding import fold
from bioid_core.text.sentences import LONGEST_QUOTE, quote

_SUREST_FIRST: tuple[GlossKind, ...] = (
    "identifier",
    "abbreviation",
    "synonym",
    "species",
    "coined",
)
_MOST_STATEMENTS = 20


class Glossary:
    def __init__(
        self, legends: tuple[Passage, ...], prose: tuple[Passage, ...], kb: KnowledgeBase
    ) -> None:
        self._kb = kb
        self._said: dict[str, dict[tuple[str, str, str], tuple[Statement, Passage]]]
        self._said = defaultdict(dict)
        self._glosses: dict[str, list[Gloss]] = {}
        for at, passage in enumerate((*legends, *prose)):
            for each in self._statements(passage, is_legend=at < len(legends)):
                if len(name := fold(each.name)) > 1 and name != fold(each.value):
                    key = each.kind, fold(each.value), each.needs
                    self._said[name].setdefault(key, (each, passage))

    def of(self, name: str) -> list[Gloss]:
        """The surest first."""
        if (name := fold(name)) not in self._said:
            return []
        if name not in self._glosses:
            said = sorted(self._said[name].values(), key=lambda s: _SUREST_FIRST.index(s[0].kind))
            found = filter(None, (self._gloss(*each) for each in said[:_MOST_STATEMENTS]))
            by_value: dict[str, Gloss] = {}
            for gloss in found:
                by_value.setdefault(gloss.value, gloss)
            self._glosses[name] = list(by_value.values())
        return self._glosses[name]

    def _statements(self, passage: Passage, *, is_legend: bool) -> Iterator[Statement]:
        text, organisms = passage.text, self._kb.organisms
        if passage.kind == "row":
            return chain(identifiers.in_row(text), species.in_row(text, organisms))
        own = other_names.abbreviations(text) if is_legend else species.in_prose(text, organisms)
        return chain(
            identifiers.in_prose(text), other_names.glosses(text), other_names.coinages(text), own
        )

    def _gloss(self, said: Statement, passage: Passage) -> Gloss | None:
        entries, tax_id = self._entries(said), 0
        if said.kind == "species":
            if not (organism := self._kb.organisms.named(said.value)):
                return None
            tax_id = organism.tax_id
        # An identifier that the knowledge base lacks is still worth a curator's look.
        elif not (entries or said.kind == "coined" or self._is_unknown_identifier(said)):
            return None
        if passage.kind == "row":
            words = " · ".join(filter(None, passage.text.split(CELL_BREAK)))[:LONGEST_QUOTE]
        else:
            words = quote(passage.text, said.start, said.end)
        return Gloss(said.kind, words, passage.where, said.value, tuple(entries), tax_id)

    def _entries(self, said: Statement) -> list[Entry]:
        if said.kind in ("species", "coined"):
            return []
        is_identifier = said.kind == "identifier"
        found = identifiers.entries_of(said.value, self._kb) if is_identifier else None
        entries = self._bearers(said.value) if found is None else found
        if not entries:
            return []
        own = self._bearers(said.name)
        families = {entry.family for entry in own}
        if shared := [entry for entry in entries if entry.family in families]:
            return shared
        rivals = {entry.tax_id for entry in own if fold(entry.symbol) == fold(said.name)}
        is_refuted = said.needs == "no rival" and any(e.tax_id in rivals for e in entries)
        return [] if is_refuted or said.needs == "agreement" else entries

    def _is_unknown_identifier(self, said: Statement) -> bool:
        is_stated = said.kind == "identifier" and said.needs != "agreement"
        return is_stated and not identifiers.entries_of(said.value, self._kb)

    def _bearers(self, name: str) -> list[Entry]:
        return list({each.entry.key: each.entry for each in self._kb.named(name)}.values())


def glossary_of(article: Article, kb: KnowledgeBase) -> Glossary:
    """An open article is asked about after every decision, so the last few are kept."""
    legends = tuple(Passage("", c.text, label=c.figure or c.id) for c in article.captions)
    front = Passage("Title", article.title), Passage("Abstract", article.abstract)
    prose = (Passage(p.section, p.text, p.kind, p.label) for p in article.passages)
    return _glossary(legends, (*front, *(p for p in prose if p.kind != "lettering")), kb)


_glossary = lru_cache(maxsize=8)(Glossary)
