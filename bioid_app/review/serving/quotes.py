"""The sentences of a paper that say what a name is."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from bioid_core.linker.names.glossary import Glossary
from bioid_core.linker.names.glossary.identifiers import IDENTIFIER
from bioid_core.text.article import CELL_BREAK, Passage
from bioid_core.text.folding import fold, squeeze
from bioid_core.text.sentences import LONGEST_QUOTE, quote, sentence_starts
from db.records import Place

_BEST = 3
_PLAIN_WORD = 6

_DEFINING = re.compile(
    r"\b(?:encod|homolog|ortholog|paralog|also (?:known|called)|isoform|cDNA|clon(?:ed|ing)"
    r"|full-length|subunit|member of|recombinant)",
    re.IGNORECASE,
)
_SOURCING = re.compile(r"\b(?:antibod|anti-|plasmid|allele|siRNA|shRNA|knock-?out)", re.IGNORECASE)
# Words further from the name than this are taken to be about something else.
_NEAR = 60
_SECTIONS = (
    ("Abstract", re.compile("abstract|summary", re.IGNORECASE), 1.5),
    ("Methods", re.compile("method|material|procedure|experimental", re.IGNORECASE), 1.0),
    ("Results", re.compile("result|finding", re.IGNORECASE), 0.5),
)
# An introduction or a discussion often speaks of other organisms' genes.
_OTHER_SECTION = -2.0
_WORTH_OF_KIND = {"row": 1.0, "lettering": -3.0}


class Quote(NamedTuple):
    section: str
    text: str
    marks: list[tuple[int, int, str]]
    """Start, end, and `name`, `organism` or `identifier`."""


class _Sentence(NamedTuple):
    passage: int
    start: int
    section: str
    worth: float
    text: str
    folded: str


_Use = tuple[_Sentence, list[tuple[int, int]]]


class Quotes:
    def __init__(
        self,
        passages: Mapping[int, Passage],
        glossary: Glossary,
        find_organisms: Callable[[str], Iterable[tuple[int, int]]],
    ) -> None:
        self._sentences = [each for item in passages.items() for each in _sentences(*item)]
        self._glossary = glossary
        self._organisms = lru_cache(None)(lambda text: list(find_organisms(text)))

    def places(self, spellings: Collection[str]) -> list[Place]:
        """Wherever the name stands, in the paper's order."""
        return [
            Place(sentence.passage, sentence.start + start, sentence.start + end)
            for sentence, names in self._uses(spellings)
            for start, end in names
        ]

    def best(self, spellings: Collection[str]) -> list[Quote]:
        """The glossary's entry, then those that tell most, from different sections if they can."""
        glosses = [gloss for name in sorted(spellings) for gloss in self._glossary.of(name)]
        chosen = {gloss.quote: gloss.where for gloss in glosses[:1]}
        left = [(self._worth(*use), *use) for use in self._uses(spellings)]
        while left and len(chosen) < _BEST:
            best = max(left, key=lambda use: use[0] - 1.5 * (use[1].section in chosen.values()))
            left.remove(best)
            _, sentence, names = best
            cells = " · ".join(filter(None, sentence.text.split(CELL_BREAK)))[:LONGEST_QUOTE]
            text = cells if CELL_BREAK in sentence.text else quote(sentence.text, *names[0])
            chosen.setdefault(text, sentence.section)
        names_in = _pattern_of(spellings)
        return [Quote(where, text, self._marks(text, names_in)) for text, where in chosen.items()]

    def _uses(self, spellings: Collection[str]) -> Iterator[_Use]:
        written, pattern = {fold(name) for name in spellings} - {""}, _pattern_of(spellings)
        for sentence in self._sentences:
            if any(name in sentence.folded for name in written):
                names = [match.span() for match in pattern.finditer(sentence.text)]
                if names:
                    yield sentence, names

    def _worth(self, sentence: _Sentence, names: list[tuple[int, int]]) -> float:
        text = sentence.text

        def distance(spans: Iterable[tuple[int, int]]) -> int:
            gaps = (max(a - end, start - b) for a, b in spans for start, end in names)
            return min(gaps, default=10**6)

        def near(pattern: re.Pattern[str]) -> bool:
            return distance(match.span() for match in pattern.finditer(text)) < _NEAR

        organism = distance(self._organisms(text))
        # As in "sequestosome 1 (p62)", "p62/SQSTM1" and "p62, a receptor".
        is_glossed = any(
            text[start - 1 : start] + text[end : end + 1] == "()"
            or re.match(r"/\w|, (?:an?|the) | is (?:an?|the) ", text[end : end + 8])
            for start, end in names
        )
        return (
            sentence.worth
            + (3.0 if organism <= 1 else 1.5 if organism < _NEAR else 0.0)
            + 3.0 * near(IDENTIFIER)
            + 2.0 * is_glossed
            + 1.5 * near(_DEFINING)
            + 1.0 * near(_SOURCING)
            - min(len(text), 2 * LONGEST_QUOTE) / LONGEST_QUOTE
        )

    def _marks(self, text: str, names: re.Pattern[str]) -> list[tuple[int, int, str]]:
        return list(
            chain(
                ((*match.span(), "name") for match in names.finditer(text)),
                ((*span, "organism") for span in self._organisms(text)),
                ((*match.span(), "identifier") for match in IDENTIFIER.finditer(text)),
            )
        )


def _sentences(at: int, passage: Passage) -> Iterator[_Sentence]:
    known = ((name, worth) for name, heading, worth in _SECTIONS if heading.search(passage.section))
    section, worth = next(known, (passage.where[:30], _OTHER_SECTION if passage.section else 0.0))
    if passage.kind != "paragraph":
        section, worth = passage.where, _WORTH_OF_KIND[passage.kind]
    text = passage.text
    starts = (0,) if passage.kind == "row" else sentence_starts(text)
    for start, end in pairwise((*starts, len(text))):
        yield _Sentence(at, start, section, worth, text[start:end], fold(text[start:end]))


def _pattern_of(spellings: Collection[str]) -> re.Pattern[str]:
    return re.compile(
        "|".join(_pattern(name) for name in sorted(spellings) if fold(name)) or "(?!)"
    )


def _pattern(name: str) -> str:
    """The name as a word of its own, however it is hyphenated, or with a prefix as in `hLRRK2`."""
    parts = re.findall(r"[0-9]+|[A-Za-z]+|[^\W_]", name)
    written = r"[\s\-‐‑–./()]{0,2}".join(f"(?:{re.escape(p)}|{squeeze(p) or p})" for p in parts)
    # Only its case tells a short name such as WAS from a common word.
    if not name.isalpha() or len(name) >= _PLAIN_WORD:
        written = f"(?i:{written})"
    else:
        written = "|".join({re.escape(each) for each in (name, name.upper(), name.capitalize())})
    prefixed = r"(?:(?<=\b[hmrdz])|(?<=\bs[ihg]))(?=[A-Z])"
    return rf"(?:(?<![^\W_])|{prefixed})(?:{written})(?:(?![0-9A-Za-z])|(?=fl|KO|WT))"
