"""The sentences of a paper that say what a name is."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from bioid_core.text.article import Article, Passage
from bioid_core.text.folding import fold, squeeze

_BEST = 3
_LONGEST = 400
_PLAIN_WORD = 6

# Two characters before the stop, so that "E. coli" stays whole. A symbol may begin a sentence.
_SENTENCE_END = re.compile(
    r"(?<=\w\w[.!?]|[\w%][)\]][.!?])(?<!Fig\.)(?<!Figs\.)(?<!vs\.)(?<!al\.)(?<!Cat\.)(?<!Dr\.)"
    r"\s+(?=[A-Z]|[a-z]{1,4}-?[A-Z0-9])"
)
_ACCESSION = re.compile(
    r"\b(?:[NX][MPR]_[0-9]{6,}(?:\.[0-9]+)?|[OPQ][0-9][A-Z0-9]{3}[0-9]|A0A[A-Z0-9]{7}"
    r"|ENS[A-Z]*[GTP][0-9]{11}|FBgn[0-9]{7}|CG[0-9]{4,5}|WBGene[0-9]{8}|ZDB-GENE-[0-9-]+[0-9]"
    r"|A[Tt][1-5][Gg][0-9]{5}|Y[A-P][LR][0-9]{3}[WC]|(?:MGI|HGNC|RGD|Gene ?ID):? ?[0-9]+"
    r"|RRID: ?[\w-]+)\b"
)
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


class Quote(NamedTuple):
    section: str
    text: str
    marks: list[tuple[int, int, str]]
    """Start, end, and `name`, `organism` or `accession`."""


class _Sentence(NamedTuple):
    section: str
    worth: float
    text: str
    folded: str


class Quotes:
    def __init__(
        self, paper: Article, find_organisms: Callable[[str], Iterable[tuple[int, int]]]
    ) -> None:
        self._sentences = list(_sentences([Passage("Abstract", paper.abstract), *paper.passages]))
        self._organisms = lru_cache(None)(lambda text: list(find_organisms(text)))

    def about(self, spellings: Collection[str]) -> list[Quote]:
        """All of them, in the paper's order."""
        return [self._quote(sentence, names) for sentence, names in self._uses(spellings)]

    def best(self, spellings: Collection[str]) -> tuple[list[Quote], int]:
        """The few that tell most, from different sections if they can, and how many there are."""
        uses = list(self._uses(spellings))
        left, chosen = {at: self._worth(*use) for at, use in enumerate(uses)}, list[int]()
        while left and len(chosen) < _BEST:
            taken = {uses[at][0].section for at in chosen}
            best = max(left, key=lambda at: left[at] - 1.5 * (uses[at][0].section in taken))
            chosen.append(best)
            del left[best]
        return [self._quote(*uses[at]) for at in chosen], len(uses)

    def _uses(
        self, spellings: Collection[str]
    ) -> Iterator[tuple[_Sentence, list[tuple[int, int]]]]:
        written = {fold(name) for name in spellings} - {""}
        pattern = re.compile("|".join(_pattern(name) for name in sorted(spellings) if fold(name)))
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
            + 3.0 * near(_ACCESSION)
            + 2.0 * is_glossed
            + 1.5 * near(_DEFINING)
            + 1.0 * near(_SOURCING)
            - min(len(text), 2 * _LONGEST) / _LONGEST
        )

    def _quote(self, sentence: _Sentence, names: list[tuple[int, int]]) -> Quote:
        """A long sentence, such as a list of antibodies, is cut down to the name's surroundings."""
        text = sentence.text
        start, end = 0, len(text)
        if end > _LONGEST:
            first, last = names[0]
            start = text.rfind(" ", 0, max(0, first - _LONGEST // 3)) + 1
            start = max(start, first - _LONGEST)
            end = min(len(text), last + _LONGEST // 2)
            end = end if end == len(text) else max(last, text.rfind(" ", last, end))
        before, after = "… " * (start > 0), " …" * (end < len(text))
        found = chain(
            ((*span, "name") for span in names),
            ((*span, "organism") for span in self._organisms(text)),
            ((*match.span(), "accession") for match in _ACCESSION.finditer(text)),
        )
        shift = len(before) - start
        marks = [(a + shift, b + shift, what) for a, b, what in found if start <= a and b <= end]
        return Quote(sentence.section, before + text[start:end] + after, marks)


def _sentences(paragraphs: Iterable[Passage]) -> Iterator[_Sentence]:
    for paragraph in paragraphs:
        known = (
            (name, worth) for name, heading, worth in _SECTIONS if heading.search(paragraph.section)
        )
        other = (paragraph.section[:30], _OTHER_SECTION) if paragraph.section else ("Text", 0.0)
        section, worth = next(known, other)
        for text in filter(None, _SENTENCE_END.split(paragraph.text)):
            yield _Sentence(section, worth, text, fold(text))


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
