"""One article's mentions and candidates, as the linker's networks take them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import HUMAN
from bioid_core.models.embeddings.context import Context
from bioid_core.models.embeddings.vocabulary import ALPHABET_SIZE, Vocabulary
from bioid_core.models.evidence import Evidence
from bioid_core.models.linker import name_evidence, organism_evidence
from bioid_core.models.linker.contexts import content_words, sides
from bioid_core.models.linker.cues import CueFinder, Word
from bioid_core.models.linker.memory import Memory
from bioid_core.models.linker.name_evidence import CASED, EXACT, NameEvidence, weigh_name
from bioid_core.models.linker.organism_classifier import OrganismClassifier
from bioid_core.models.linker.organism_evidence import OrganismEvidence
from bioid_core.models.recognizer.features import number
from bioid_core.models.settings import LinkerSettings
from bioid_core.text.abbreviations import definitions
from bioid_core.text.captions import Caption
from bioid_core.text.tokens import tokenize

SURROUNDING_FEATURES = 10
NAME_FEATURES = name_evidence.NAME_FEATURES + SURROUNDING_FEATURES + 1
CANDIDATE_FEATURES = (
    name_evidence.CANDIDATE_FEATURES
    + organism_evidence.ARTICLE_FEATURES
    + organism_evidence.MENTION_FEATURES
    + 4
)

_CACHED_NAMES = 4_000
_JOINERS = "-‐‑–:"
_GENETIC = re.compile(r"\s?(?:[−–+-]/|Δ|∆|fl|KO|knock|si|sh|RNAi|mRNA|mutant|deficien)")


class MentionPosition(NamedTuple):
    caption: int
    start: int
    end: int


@dataclass(frozen=True)
class LinkerInput:
    places: Sequence[MentionPosition]
    names: list[str]
    evidence: list[NameEvidence]
    """For each name."""
    organisms: list[int]
    organism_evidence: OrganismEvidence
    sides: list[tuple[list[Word], list[Word]]]
    """For each mention."""
    tensors: dict[str, torch.Tensor]


class InputBuilder:
    def __init__(
        self,
        settings: LinkerSettings,
        kb: KnowledgeBase,
        memory: Memory,
        classifier: OrganismClassifier,
        words: Vocabulary,
        context: Context | None,
    ) -> None:
        self.settings = settings
        self.kb = kb
        self.memory = memory
        self.classifier = classifier
        self.words = words
        self.context = context
        self._cues = CueFinder(kb.organisms)
        self._weigh = lru_cache(_CACHED_NAMES)(self._weigh_name)

    def forget(self) -> None:
        """Call this after changing the memory."""
        self._weigh.cache_clear()

    def build(
        self, captions: Sequence[Caption], places: Sequence[MentionPosition], given: Evidence
    ) -> LinkerInput:
        texts = [caption.text for caption in captions]
        about = OrganismEvidence(captions, given, self._cues, self.classifier)
        names, name_of = number(texts[at][start:end] for at, start, end in places)
        defined, plausible = _definitions(about.texts), about.plausible()
        evidence = [
            self._weigh(name, plausible, tuple(defined.get(name, ())), _chosen(name, given))
            for name in names
        ]
        entries = [hit.entry for each in evidence for hit in each.hits]
        organisms, organism_of = number([HUMAN, *(entry.tax_id for entry in entries)])
        organism_of = organism_of[1:]
        sizes = np.array([len(each.hits) for each in evidence])
        owner = np.repeat(np.arange(len(names)), sizes)
        counts = np.bincount(name_of)
        means = (name_of == np.arange(len(names))[:, None]) / counts[:, None]

        local = about.for_mentions(places, organisms)
        surroundings = _surroundings(texts, places)
        candidates = np.concatenate([each.candidates for each in evidence])
        coverage = np.zeros((len(names), len(organisms), 2))
        np.maximum.at(coverage, (owner, organism_of), candidates[:, [EXACT, CASED]])
        others = (coverage.sum(0) - coverage) / len(names)
        flat = [
            candidates,
            about.for_article(organisms)[organism_of],
            np.tensordot(means, local, 1)[owner, organism_of],
            others[owner, organism_of],
            (others - others.max(1, keepdims=True))[owner, organism_of, :1],
            np.array([_described(entry, about.bag) for entry in entries])[:, None],
        ]
        present = np.arange(max(1, sizes.max())) < sizes[:, None]

        def padded(values: NDArray[np.generic]) -> NDArray[np.generic]:
            grid = np.zeros((*present.shape, *values.shape[1:]), dtype=values.dtype)
            grid[present] = values
            return grid

        content = [content_words(words) for words in about.words]
        count = self.settings.context_words
        around = [sides(content[at], start, end, count) for at, start, end in places]
        by_name = [
            [each.name for each in evidence],
            means @ surroundings,
            np.log(counts)[:, None] / 3,
        ]
        arrays = {
            "present": present,
            "candidates": np.hstack(flat, dtype=np.float32),
            "organism_of": padded(organism_of),
            "family_of": padded(number(entry.family for entry in entries)[1]),
            "names": np.hstack(by_name, dtype=np.float32),
            "name_of": name_of,
            "caption_of": number(place.caption for place in places)[1],
            "local": local,
            "surroundings": surroundings,
            "neighbours": np.array([_neighbours(texts[at], s, e) for at, s, e in places]),
            "words": self._word_numbers(around),
        }
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        if self.context:
            tensors["context"] = self._context_layers(self.context, texts, places, around)
        return LinkerInput(places, names, evidence, organisms, about, around, tensors)

    def _weigh_name(
        self, name: str, organisms: tuple[int, ...], defined: tuple[str, ...], also: tuple[Entry]
    ) -> NameEvidence:
        return weigh_name(
            name,
            kb=self.kb,
            memory=self.memory,
            organisms=organisms,
            definitions=defined,
            also=also,
            limit=self.settings.candidates,
        )

    def _word_numbers(self, around: list[tuple[list[Word], list[Word]]]) -> NDArray[np.int64]:
        """Mentions × sides × words, with padding before the farthest word."""
        count = self.settings.context_words
        lengths = np.array([[len(side) for side in pair] for pair in around])
        numbers = np.zeros((len(around), 2, count), dtype=np.int64)
        numbers[np.arange(count) >= count - lengths[..., None]] = self.words.numbers(
            word.text for pair in around for side in pair for word in side
        )
        return numbers

    def _context_layers(
        self,
        context: Context,
        texts: Sequence[str],
        places: Sequence[MentionPosition],
        around: list[tuple[list[Word], list[Word]]],
    ) -> torch.Tensor:
        """Mentions × sides × words × layers × width; a word has its first token's states."""
        shape = self.settings.context_words, context.encoder.layer_count, context.encoder.width
        layers = torch.zeros(len(places), 2, *shape, dtype=torch.half)
        read = {
            at: (context.layers(texts[at]), {t.start: n for n, t in enumerate(tokenize(texts[at]))})
            for at in {place.caption for place in places}
        }
        for row, place, pair in zip(layers, places, around, strict=True):
            states, tokens = read[place.caption]
            for side, words in zip(row, pair, strict=True):
                side[len(side) - len(words) :] = states[[tokens[word.start] for word in words]]
        return layers


def _chosen(name: str, given: Evidence) -> tuple[Entry, ...]:
    taught = given.lessons[name].entries if name in given.lessons else ()
    return (*(e for chosen, e in given.choices if chosen == name), *(e for e, _ in taught))


def _definitions(texts: Sequence[str]) -> dict[str, list[str]]:
    """Each abbreviation's long forms, and each long form's abbreviations."""
    found = defaultdict(list)
    for text in texts:
        for definition in definitions(text):
            long, short = text[slice(*definition.long)], text[slice(*definition.short)]
            found[short].append(long)
            found[long].append(short)
    return {name: list(dict.fromkeys(others))[:3] for name, others in found.items()}


def _described(entry: Entry, bag: set[str]) -> float:
    """The share of the long words of the entry's name that the article uses."""
    words = _long_words(entry.name)
    return len(words & bag) / len(words) if words else 0.0


@lru_cache(maxsize=20_000)
def _long_words(name: str) -> frozenset[str]:
    return frozenset(re.findall("[a-z]{5,}", name.lower())) - {"protein", "family", "member"}


def _neighbours(text: str, start: int, end: int) -> list[int]:
    around = text[max(0, start - 2) : start].rjust(2) + text[end : end + 2].ljust(2)
    return [min(ord(c), 128 + ord(c) % (ALPHABET_SIZE - 128)) for c in around]


def _surroundings(texts: Sequence[str], places: Sequence[MentionPosition]) -> NDArray[np.float32]:
    """What tells a tag from a gene: `Myc-Parkin` and `anti-Myc` against `Myc−/−`."""
    starts = {(place.caption, place.start) for place in places}
    ends = {(place.caption, place.end) for place in places}
    crowds = Counter(place.caption for place in places)
    rows = []
    for at, start, end in places:
        before, after = texts[at][max(0, start - 6) : start], texts[at][end : end + 14]
        rows.append(
            [
                (at, end + 1) in starts and after[0] in _JOINERS,
                (at, start - 1) in ends and before[-1] in _JOINERS,
                (at, end) in starts or (at, start) in ends,
                (at, end + 1) in starts and after[0] == "/",
                (at, start - 1) in ends and before[-1] == "/",
                "tag" in after[:5],
                "anti" in before.lower() or before[:-1].endswith("α") or "antibod" in after,
                bool(_GENETIC.match(after)) or before.endswith(("si", "sh", "Δ")),
                start == 0,
                math.log(crowds[at]) / 3,
            ]
        )
    return np.array(rows, dtype=np.float32)
