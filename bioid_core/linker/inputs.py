"""One article's mentions and candidates, as the linker's network takes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import HUMAN
from bioid_core.linker.candidates.name_evidence import NameEvidence, gather
from bioid_core.linker.memory import Memory
from bioid_core.linker.names.nomenclature import WrittenName, read_name
from bioid_core.linker.organisms.classifier import OrganismClassifier
from bioid_core.linker.organisms.cues import CueFinder, Word
from bioid_core.linker.organisms.evidence import OrganismEvidence
from bioid_core.linker.organisms.prose import Prose, ProseModel
from bioid_core.linker.panel_texts import MentionPosition, PanelText, cut
from bioid_core.linker.ranking.contexts import content_words, sides
from bioid_core.linker.ranking.descriptions import Descriptions
from bioid_core.linker.ranking.features import Features
from bioid_core.linker.ranking.features.candidates import Candidates
from bioid_core.linker.ranking.features.mentions import Mentions
from bioid_core.linker.ranking.features.organisms import Rivals
from bioid_core.linker.settings import LinkerSettings
from bioid_core.networks.vocabulary import ALPHABET_SIZE, Vocabulary
from bioid_core.support.numbering import number
from bioid_core.text.abbreviations import Definition, definitions
from bioid_core.text.article import Article

_CACHED_NAMES = 4_000
CACHED_PAPERS = 8

Sides = tuple[list[Word], list[Word]]


class _Weighed(NamedTuple):
    evidence: NameEvidence
    match_columns: NDArray[np.float32]
    name_columns: NDArray[np.float32]


class Reading(NamedTuple):
    """What an article's text says, and its mentions in it."""

    about: OrganismEvidence
    positions: tuple[MentionPosition, ...]
    """Within the panels."""
    written: tuple[WrittenName, ...]


@dataclass(frozen=True)
class LinkerInput:
    positions: tuple[MentionPosition, ...]
    names: list[NameEvidence]
    about: OrganismEvidence
    sides: list[Sides]
    """For each mention."""
    tensors: dict[str, torch.Tensor]

    @property
    def entries(self) -> list[list[Entry]]:
        return [[found.entry for found in name.retrieved] for name in self.names]


@dataclass(frozen=True)
class TrainingExample:
    tensors: dict[str, torch.Tensor]
    entries: list[list[Entry]]
    """Those retrieved for each name."""
    right: torch.Tensor
    """Mentions × entries and then "no ID"."""
    weights: torch.Tensor


@dataclass(eq=False)
class InputBuilder:
    """Makes every look-up that the network needs. `dataclasses.replace` gives a changed one."""

    settings: LinkerSettings
    kb: KnowledgeBase
    memory: Memory
    classifier: OrganismClassifier
    words: Vocabulary
    prose_model: ProseModel | None = None
    hidden: frozenset[str] = field(default=frozenset(), init=False)
    """In training, the keys of remembered entries that only the present article showed."""

    def __post_init__(self) -> None:
        self.features = Features(self.settings.features)
        self.descriptions = Descriptions(self.kb.organisms, self.words)
        self.cues = CueFinder(self.kb.organisms, self.memory.cell_lines)
        self._weigh = lru_cache(_CACHED_NAMES)(self._weigh_name)
        self._about = lru_cache(CACHED_PAPERS)(self._read_about)
        self._prose = lru_cache(CACHED_PAPERS)(self._read_prose)

    @classmethod
    def stored(
        cls,
        settings: LinkerSettings,
        kb: KnowledgeBase,
        tensors: dict[str, torch.Tensor],
        about: Mapping[str, Any],
    ) -> Self:
        """Takes its weights out of `tensors`, and leaves the network's."""
        memory, prose_model = Memory.stored(about["memory"]), None
        if "clue_weights" in tensors:
            by_prose = OrganismClassifier.stored("prose_organism", tensors, about)
            prose_model = ProseModel(by_prose, tensors.pop("clue_weights").float())
        classifier = OrganismClassifier.stored("organism", tensors, about)
        words = Vocabulary(about["words"])
        return cls(settings, memory.extend(kb), memory, classifier, words, prose_model)

    def to_stored(self) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
        tensors, about = self.classifier.to_stored("organism")
        if self.prose_model:
            weights, words = self.prose_model.classifier.to_stored("prose_organism")
            tensors |= {**weights, "clue_weights": self.prose_model.weights}
            about |= words
        return tensors, about | {
            "settings": self.settings.model_dump(),
            "words": self.words.article_counts,
            "memory": self.memory.to_json(),
        }

    def forget(self) -> None:
        """Call this after changing the memory or a classifier."""
        self._weigh.cache_clear()
        self._about.cache_clear()
        self._prose.cache_clear()

    def read(self, article: Article, mentions: Sequence[MentionPosition]) -> Reading:
        by_panel = self.settings.reads == "panels"
        panels, positions = cut(article.captions, mentions, by_panel=by_panel)
        paper = Article(title=article.title, abstract=article.abstract, passages=article.passages)
        written = (read_name(article.captions[at], start, end) for at, start, end in mentions)
        return Reading(self._about(tuple(panels), paper), tuple(positions), tuple(written))

    def build(self, reading: Reading, told: Collection[int] = ()) -> LinkerInput:
        """Candidates are also looked for in the organisms that it is `told`."""
        about, positions, _ = reading
        panels, prose = about.panels, about.prose
        announced = {int(each.organism) for each in reading.written if each.organism}
        prefixed = (strain for tax_id in announced for strain in about.strains(tax_id))
        plausible = tuple(sorted({*about.plausible, *told, *prefixed}))
        written, name_of = number(each.name for each in reading.written)
        abbreviated = [(text, each) for text in about.texts for each in definitions(text)]
        defined = _long_and_short(abbreviated + (prose.definitions if prose else []))
        weighed = [self._weigh(name, plausible, defined.get(name, ())) for name in written]
        names = [each.evidence for each in weighed]
        entries = [found.entry for each in names for found in each.retrieved]
        organisms, organism_of = number([HUMAN, *(entry.tax_id for entry in entries)])
        organism_of = organism_of[1:]
        sizes = np.array([len(each.retrieved) for each in names])
        owner = np.repeat(np.arange(len(names)), sizes)
        counts = np.bincount(name_of)

        features, rivals = self.features, Rivals(organisms, about, positions, self.kb.organisms)
        local = features.local(rivals, len(positions), len(organisms))
        surroundings = features.mention(Mentions(panels, positions), len(positions))
        by_entry = [
            np.concatenate([each.match_columns for each in weighed]),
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
            "candidates": np.hstack(by_entry, dtype=np.float32),
            "organism_of": padded(organism_of),
            "family_of": padded(number(entry.family for entry in entries)[1]),
            "names": np.hstack(by_name, dtype=np.float32),
            "name_of": name_of,
            "panel_of": number(at for at, _, _ in positions)[1],
            "figure_of": number(panels[at].figure for at, _, _ in positions)[1],
            "local": local,
            "surroundings": surroundings,
            "neighbours": np.array([_neighbours(about.texts[at], s, e) for at, s, e in positions]),
            "words": self._word_numbers(around),
        }
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        return LinkerInput(positions, names, about, around, tensors)

    def _read_about(self, panels: tuple[PanelText, ...], paper: Article) -> OrganismEvidence:
        return OrganismEvidence(panels, paper, self._prose(paper), self.cues, self.classifier)

    def _read_prose(self, paper: Article) -> Prose | None:
        if "prose" not in self.settings.features or not (paper.abstract or paper.passages):
            return None
        return Prose(paper, self.cues, self.prose_model)

    def _weigh_name(
        self, name: str, organisms: tuple[int, ...], defined: tuple[str, ...]
    ) -> _Weighed:
        evidence = gather(
            name,
            kb=self.kb,
            memory=self.memory,
            routes=self.settings.routes,
            organisms=organisms,
            definitions=defined,
            hidden=self.hidden,
            limit=self.settings.candidates,
        )
        columns = self.features.match(evidence, len(evidence.retrieved))
        return _Weighed(evidence, columns, self.features.name(evidence))

    def _word_numbers(self, around: list[Sides]) -> NDArray[np.int64]:
        """Mentions × sides × words, with padding before the farthest word."""
        count = self.settings.context_words
        lengths = np.array([[len(side) for side in pair] for pair in around])
        numbers = np.zeros((len(around), 2, count), dtype=np.int64)
        numbers[np.arange(count) >= count - lengths[..., None]] = self.words.numbers(
            [word.text for pair in around for side in pair for word in side]
        )
        return numbers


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
