"""One article's mentions and candidates, as the linker's network takes them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import HUMAN
from bioid_core.linker.candidates.name_evidence import NameEvidence, gather
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.memory import Memory
from bioid_core.linker.names.prose import Prose, ProseModel
from bioid_core.linker.organisms.classifier import OrganismClassifier
from bioid_core.linker.organisms.cues import CueFinder, Word
from bioid_core.linker.organisms.evidence import OrganismEvidence
from bioid_core.linker.ranking.contexts import content_words, sides
from bioid_core.linker.ranking.entry_vectors import EntryReader
from bioid_core.linker.ranking.features import Features
from bioid_core.linker.ranking.features.candidates import Candidates
from bioid_core.linker.ranking.features.mentions import Mentions
from bioid_core.linker.ranking.features.organisms import Rivals
from bioid_core.linker.settings import LinkerSettings
from bioid_core.linker.stretches import MentionPosition, cut
from bioid_core.networks.vocabulary import ALPHABET_SIZE, Vocabulary
from bioid_core.support.numbering import number
from bioid_core.text.abbreviations import Definition, definitions
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from bioid_core.text.tokens import tokenize
from bioid_core.zhou2020.embeddings.context import Context

_CACHED_NAMES = 4_000
_CACHED_PAPERS = 8

Sides = tuple[list[Word], list[Word]]


class _Weighed(NamedTuple):
    evidence: NameEvidence
    hit_columns: NDArray[np.float32]
    name_columns: NDArray[np.float32]


@dataclass(frozen=True)
class LinkerInput:
    positions: Sequence[MentionPosition]
    """Within the passages."""
    names: list[NameEvidence]
    organisms: list[int]
    about: OrganismEvidence
    sides: list[Sides]
    """For each mention."""
    tensors: dict[str, torch.Tensor]


@dataclass(eq=False)
class InputBuilder:
    """Makes every look-up that the network needs. `dataclasses.replace` gives a changed one."""

    settings: LinkerSettings
    kb: KnowledgeBase
    memory: Memory
    classifier: OrganismClassifier
    words: Vocabulary
    context: Context | None
    prose_model: ProseModel | None = None
    hidden: frozenset[str] = field(default=frozenset(), init=False)
    """In training, the keys of remembered entries that only the present article showed."""

    def __post_init__(self) -> None:
        self.features = Features(self.settings.features)
        self.entries = EntryReader(self.kb, self.words)
        self.cues = CueFinder(self.kb.organisms)
        if self.settings.cues == "learned":
            self.cues.learn(self.kb.organisms, self.memory)
        self._weigh = lru_cache(_CACHED_NAMES)(self._weigh_name)
        self._prose = lru_cache(_CACHED_PAPERS)(self._read_prose)

    def forget(self) -> None:
        """Call this after changing the memory or a classifier."""
        self._weigh.cache_clear()
        self._prose.cache_clear()

    def build(
        self, captions: Sequence[Caption], mentions: Sequence[MentionPosition], given: Evidence
    ) -> LinkerInput:
        passages, positions = cut(captions, mentions, by_panel=self.settings.passages == "panels")
        paper = captions[0].paper
        prose = self._prose(
            Article(title=paper.title, abstract=paper.abstract, passages=paper.passages)
        )
        about = OrganismEvidence(passages, paper, prose, given, self.cues, self.classifier)
        written, name_of = number(about.texts[at][start:end] for at, start, end in positions)
        found = [(text, each) for text in about.texts for each in definitions(text)]
        defined = _long_and_short(found + (prose.definitions if prose else []))
        weighed = [
            self._weigh(name, about.plausible, defined.get(name, ()), self._chosen(name, given))
            for name in written
        ]
        names = [each.evidence for each in weighed]
        entries = [hit.entry for each in names for hit in each.hits]
        organisms, organism_of = number([HUMAN, *(entry.tax_id for entry in entries)])
        organism_of = organism_of[1:]
        sizes = np.array([len(each.hits) for each in names])
        owner = np.repeat(np.arange(len(names)), sizes)
        counts = np.bincount(name_of)

        features, rivals = self.features, Rivals(organisms, about, positions, self.kb.organisms)
        local = features.local(rivals, len(positions), len(organisms))
        surroundings = features.mention(Mentions(passages, positions), len(positions))
        by_hit = [
            np.concatenate([each.hit_columns for each in weighed]),
            features.organism(rivals, len(organisms))[organism_of],
            _means(local, name_of, counts)[owner, organism_of],
            features.candidate(Candidates(names, owner, organism_of, about), len(entries)),
        ]
        by_name: list[ArrayLike] = [
            [each.name_columns for each in weighed],
            _means(surroundings, name_of, counts),
            np.log(counts)[:, None] / 3,
        ]
        present = np.arange(max(1, sizes.max())) < sizes[:, None]

        def padded(values: NDArray[np.int64]) -> NDArray[np.int64]:
            grid = np.zeros(present.shape, dtype=values.dtype)
            grid[present] = values
            return grid

        content = {at: content_words(about.words[at]) for at in {p.text for p in positions}}
        count = self.settings.context_words
        around = [sides(content[at], start, end, count) for at, start, end in positions]
        arrays = {
            "present": present,
            "candidates": np.hstack(by_hit, dtype=np.float32),
            "organism_of": padded(organism_of),
            "family_of": padded(number(entry.family for entry in entries)[1]),
            "names": np.hstack(by_name, dtype=np.float32),
            "name_of": name_of,
            "passage_of": number(at for at, _, _ in positions)[1],
            "figure_of": number(passages[at].figure for at, _, _ in positions)[1],
            "local": local,
            "surroundings": surroundings,
            "neighbours": np.array([_neighbours(about.texts[at], s, e) for at, s, e in positions]),
            "words": self._word_numbers(around),
        }
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        if self.context:
            tensors["context"] = self._context_layers(self.context, about.texts, positions, around)
        return LinkerInput(positions, names, organisms, about, around, tensors)

    def _read_prose(self, paper: Article) -> Prose | None:
        if "prose" not in self.settings.features or not (paper.abstract or paper.passages):
            return None
        return Prose(paper, self.cues, self.prose_model)

    def _chosen(self, name: str, given: Evidence) -> tuple[Entry, ...]:
        taught = given.precedents[name].entries if name in given.precedents else ()
        return (
            *(entry for chosen, entry in given.choices if chosen == name),
            *(entry for entry, _ in taught),
            *self.kb.lab_entries(name),
        )

    def _weigh_name(
        self, name: str, organisms: tuple[int, ...], defined: tuple[str, ...], also: tuple[Entry]
    ) -> _Weighed:
        evidence = gather(
            name,
            kb=self.kb,
            memory=self.memory,
            routes=self.settings.routes,
            organisms=organisms,
            definitions=defined,
            also=also,
            hidden=self.hidden,
            limit=self.settings.candidates,
        )
        hits = self.features.hit(evidence, len(evidence.hits))
        return _Weighed(evidence, hits, self.features.name(evidence))

    def _word_numbers(self, around: list[Sides]) -> NDArray[np.int64]:
        """Mentions × sides × words, with padding before the farthest word."""
        count = self.settings.context_words
        lengths = np.array([[len(side) for side in pair] for pair in around])
        numbers = np.zeros((len(around), 2, count), dtype=np.int64)
        numbers[np.arange(count) >= count - lengths[..., None]] = self.words.numbers(
            [word.text for pair in around for side in pair for word in side]
        )
        return numbers

    def _context_layers(
        self,
        context: Context,
        texts: Sequence[str],
        positions: Sequence[MentionPosition],
        around: list[Sides],
    ) -> torch.Tensor:
        """Mentions × sides × words × layers × width; a word has its first token's states."""
        shape = self.settings.context_words, context.encoder.layer_count, context.encoder.width
        layers = torch.zeros(len(positions), 2, *shape, dtype=torch.half)
        read = {
            at: (context.layers(texts[at]), {t.start: n for n, t in enumerate(tokenize(texts[at]))})
            for at in {position.text for position in positions}
        }
        for row, position, pair in zip(layers, positions, around, strict=True):
            states, tokens = read[position.text]
            for side, words in zip(row, pair, strict=True):
                side[len(side) - len(words) :] = states[[tokens[word.start] for word in words]]
        return layers


def _means(
    rows: NDArray[np.float32], name_of: NDArray[np.int64], counts: NDArray[np.int64]
) -> NDArray[np.float64]:
    """For each name. A matrix product would wake NumPy's threads, which then spin for a while."""
    firsts = counts.cumsum() - counts
    sums = np.add.reduceat(rows[name_of.argsort()], firsts, dtype=np.float64)
    return (sums.T / counts).T


def _long_and_short(found: Iterable[tuple[str, Definition]]) -> dict[str, tuple[str, ...]]:
    """Each abbreviation's long forms, and each long form's abbreviations."""
    others = defaultdict(list)
    for text, definition in found:
        long, short = text[slice(*definition.long)], text[slice(*definition.short)]
        others[short].append(long)
        others[long].append(short)
    return {name: tuple(dict.fromkeys(each))[:3] for name, each in others.items()}


def _neighbours(text: str, start: int, end: int) -> list[int]:
    around = text[max(0, start - 2) : start].rjust(2) + text[end : end + 2].ljust(2)
    return [min(ord(c), 128 + ord(c) % (ALPHABET_SIZE - 128)) for c in around]
