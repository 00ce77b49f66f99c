"""The trained linker: an article's spans in, ranked candidates out."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.answers import Link, LinkMaker
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.inputs import CACHED_PAPERS, InputBuilder, Reading, TrainingExample
from bioid_core.linker.names.glossary import glossary_of
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.ranking.judged import JudgedArticle
from bioid_core.linker.ranking.network import Network, Output, Tensors
from bioid_core.linker.ranking.weights import Weights, shipped_weights
from bioid_core.linker.settings import LinkerSettings
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.text.article import Article

FILE_NAME = "linker.safetensors"


class Linked(NamedTuple):
    links: list[Link]
    named_organisms: tuple[int, ...] = ()


@dataclass(frozen=True)
class Linker:
    builder: InputBuilder
    network: Network

    @classmethod
    def untrained(cls, builder: InputBuilder) -> "Linker":
        return cls(builder, Network(builder.settings, len(builder.words)))

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase) -> "Linker":
        """Raises `OtherLinker` for one with parts that only Zhou et al.'s linker has."""
        tensors, about = read_weights(folder / FILE_NAME)
        settings = LinkerSettings.stored(about["settings"])
        linker = cls.untrained(InputBuilder.stored(settings, kb, tensors, about))
        linker.network.load(tensors)
        return linker

    def save(self, folder: Path) -> None:
        tensors, about = self.builder.to_stored()
        write_weights(folder / FILE_NAME, {**self.network.state_dict(), **tensors}, about)

    @property
    def settings(self) -> LinkerSettings:
        return self.builder.settings

    @property
    def weights(self) -> Weights:
        return shipped_weights()

    @property
    def kb(self) -> KnowledgeBase:
        """With the entries that it remembers from training."""
        return self.builder.kb

    @property
    def curated_names(self) -> Mapping[str, Mapping[str, float]]:
        """For each folded name, the votes of the articles that it was trained on."""
        return self.builder.memory.names

    def organism_cues(self, text: str) -> list[tuple[int, int]]:
        """Where the words stand that it reads as pointing to an organism."""
        return [(cue.start, cue.end) for cue in self.builder.cues.find(text, words_of(text))]

    def with_settings(self, settings: LinkerSettings) -> Self:
        """The same weights with other settings for training or scoring."""
        return replace(self, builder=replace(self.builder, settings=settings))

    def link(
        self, article: Article, mentions: Sequence[MentionPosition], evidence: Evidence
    ) -> Linked:
        if not mentions:
            return Linked([])
        maker = self.link_maker(article, mentions, evidence)
        return Linked(maker.links(self.weights), maker.article.about.named())

    def link_maker(
        self, article: Article, mentions: Sequence[MentionPosition], evidence: Evidence
    ) -> LinkMaker:
        reading = self.builder.read(article, mentions)
        judged = self._judged(reading, evidence.named_organisms.difference(reading.about.plausible))
        written = list(zip(mentions, reading.written, strict=True))
        return LinkMaker(judged, written, glossary_of(article, self.kb), evidence)

    @cached_property
    def _judged(self) -> Callable[[Reading, frozenset[int]], JudgedArticle]:
        return lru_cache(CACHED_PAPERS)(self._judge)

    @torch.inference_mode()
    def _judge(self, reading: Reading, told: frozenset[int]) -> JudgedArticle:
        given = self.builder.build(reading, told)
        output = self.score(given.tensors, given.entries)
        return JudgedArticle.of(given, output.listed.tolist(), self.chances(output).numpy())

    def score(self, inputs: Tensors, entries: Sequence[Sequence[Entry]]) -> Output:
        """`entries` are those retrieved for each name."""
        device = self.network.words.weight.device
        inputs = {name: tensor.to(device) for name, tensor in inputs.items()}
        ranking, listed = self.network.rank(inputs)
        rows = zip(entries, listed.tolist(), strict=True)
        read = self.describe([own[at] for own, row in rows for at in row if at < len(own)])
        return self.network(inputs, ranking, listed, {k: v.to(device) for k, v in read.items()})

    def describe(self, entries: Sequence[Entry]) -> Tensors:
        return self.builder.descriptions.of(entries)

    def chances(self, output: Output) -> torch.Tensor:
        return (output.scores.double() / self.settings.temperature).softmax(1)

    def batches(
        self, examples: Sequence[TrainingExample], chance: random.Random
    ) -> Sequence[Iterable[TrainingExample]]:
        """For one epoch of training. Articles stay whole, since their names are ranked jointly."""
        batches: list[list[TrainingExample]] = [[]]
        for example in chance.sample(examples, len(examples)):
            if sum(len(each.weights) for each in batches[-1]) >= self.settings.batch_mentions:
                batches.append([])
            batches[-1].append(example)
        return batches
