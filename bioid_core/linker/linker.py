"""The trained linker: an article's spans in, ranked candidates out."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.answers import Link, LinkMaker
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.inputs import InputBuilder, LinkerInput, TrainingExample
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.ranking.network import Network, Output, Tensors
from bioid_core.linker.settings import LinkerSettings
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.text.article import Article

FILE_NAME = "linker.safetensors"

_PINNED_FOR_AN_ORGANISM = 2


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

    @torch.inference_mode()
    def link(
        self, article: Article, mentions: Sequence[MentionPosition], evidence: Evidence
    ) -> Linked:
        if not mentions:
            return Linked([])
        given = self.builder.build(article, mentions, evidence)
        entries = [[found.entry for found in name.retrieved] for name in given.names]
        output = self.score(given.tensors, entries, self._pinned(given, evidence))
        maker = LinkMaker(given, output, self.chances(output).numpy(), evidence, self.kb)
        return Linked(maker.links(), given.about.named())

    def score(
        self,
        inputs: Tensors,
        entries: Sequence[Sequence[Entry]],
        pinned: torch.Tensor | None = None,
    ) -> Output:
        """`entries` are those retrieved for each name; `pinned` ones must be shortlisted."""
        device = self.network.words.weight.device
        inputs = {name: tensor.to(device) for name, tensor in inputs.items()}
        ranking, listed = self.network.rank(inputs, pinned)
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

    def _pinned(self, given: LinkerInput, evidence: Evidence) -> torch.Tensor:
        """The entries that curators' words may move probability to."""
        about = given.about
        stated = {*about.told, *(o for each in about.told_locally for o in each.organisms)}
        pinned = torch.zeros_like(given.tensors["present"])
        for at, name in enumerate(given.names):
            own = self.kb.lab_entries(name.name)
            precedent = evidence.precedents.get(name.name)
            taught = [entry for entry, _ in precedent.entries] if precedent else []
            entries = [found.entry for found in name.retrieved]
            if families := {entry.family for entry in (*own, *taught)}:
                pinned[at, : len(entries)] = torch.tensor(
                    [
                        entry in own
                        or (entry.family in families and entry.tax_id in about.plausible)
                        for entry in entries
                    ]
                )
            for tax_id in sorted(stated)[:3]:
                places = [n for n, entry in enumerate(entries) if entry.tax_id == tax_id]
                pinned[at, places[:_PINNED_FOR_AN_ORGANISM]] = True
        return pinned
