"""The linker with Zhou et al.'s parts. The first release's linkers have some of them too."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import InputBuilder, TrainingExample
from bioid_core.linker.linker import FILE_NAME, Linker
from bioid_core.linker.ranking.network import Output, Tensors
from bioid_core.linker.ranking.weights import NETWORK_ALONE, Weights
from bioid_core.networks.weights import read_weights
from bioid_core.zhou2020.embeddings.context import open_context, portable
from bioid_core.zhou2020.linker.inputs import PaperInputBuilder
from bioid_core.zhou2020.linker.network import PaperNetwork
from bioid_core.zhou2020.linker.settings import PaperLinkerSettings

_NEVER = -100


@dataclass(frozen=True)
class PaperLinker(Linker):
    builder: PaperInputBuilder
    network: PaperNetwork

    @classmethod
    def untrained(cls, builder: InputBuilder) -> "PaperLinker":
        own = cast(PaperInputBuilder, builder)
        return cls(own, PaperNetwork(own.settings, len(own.words), own.context))

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase) -> "PaperLinker":
        tensors, about = read_weights(folder / FILE_NAME)
        settings = PaperLinkerSettings.stored(about["settings"])
        builder = PaperInputBuilder.stored(settings, kb, tensors, about)
        builder.context = open_context(settings.context, folder)
        linker = cls.untrained(builder)
        linker.network.load(tensors)
        return linker

    def save(self, folder: Path) -> None:
        """With a copy of its language model."""
        settings = portable(self.builder.settings, self.builder.context, folder)
        Linker.save(self.with_settings(settings), folder)

    @property
    def weights(self) -> Weights:
        """The shipped ones that correct a network's scores were fitted for another network."""
        if not self.builder.settings.evidence:
            return NETWORK_ALONE
        shipped = super().weights
        names = "chosen", "chosen for this name", "source in the paper"
        stated = {name: shipped.organism[name] for name in names}
        return Weights(NETWORK_ALONE.gene, {**NETWORK_ALONE.organism, **stated}, shipped.no_id)

    def describe(self, entries: Sequence[Entry]) -> Tensors:
        if self.builder.settings.entry_vectors == "description":
            return super().describe(entries)
        return self.builder.variants.embeddings(entries, self.network.id_embeddings)

    def chances(self, output: Output) -> torch.Tensor:
        scores = output.scores.clone()
        scores[:, -1] += 0 if self.builder.settings.generic_id else _NEVER
        return super().chances(output._replace(scores=scores))

    def batches(
        self, examples: Sequence[TrainingExample], chance: random.Random
    ) -> Sequence[Iterable[TrainingExample]]:
        """Without evidence, no mention needs its article, so they are drawn singly."""
        if self.builder.settings.evidence:
            return super().batches(examples, chance)
        mentions = [(each, at) for each in examples for at in range(len(each.weights))]
        chance.shuffle(mentions)
        size = self.settings.batch_mentions
        return [map(_gathered, [mentions[at : at + size]]) for at in range(0, len(mentions), size)]


def _gathered(mentions: Sequence[tuple[TrainingExample, int]]) -> TrainingExample:
    """Mentions of any articles as one example."""
    entries = [each.entries[int(each.tensors["name_of"][at])] for each, at in mentions]
    sizes = torch.tensor([len(each) for each in entries])
    width = max(1, int(sizes.max()))
    tensors = {
        "present": torch.arange(width) < sizes[:, None],
        "name_of": torch.arange(len(mentions)),
    }
    for name in mentions[0][0].tensors.keys() & {"words", "context"}:
        tensors[name] = torch.stack([each.tensors[name][at] for each, at in mentions])
    right = np.zeros((len(mentions), width + 1), dtype=bool)
    for row, size, (each, at) in zip(right, sizes.tolist(), mentions, strict=True):
        own = each.right.numpy()[at]
        row[:size], row[-1] = own[:size], own[-1]
    weights = torch.tensor([each.weights.numpy()[at] for each, at in mentions])
    return TrainingExample(tensors, entries, torch.from_numpy(right), weights)
