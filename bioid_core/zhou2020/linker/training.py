"""Trains the linker with Zhou et al.'s parts."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import torch

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import TrainingExample
from bioid_core.linker.training.fitting import fit_linker, prepare_inputs
from bioid_core.networks.fitting import Plan, TrainingMonitor, fingerprint, fit
from bioid_core.text.captions import Caption, articles_of
from bioid_core.zhou2020.embeddings.context import open_context
from bioid_core.zhou2020.embeddings.word_vectors import start_from, widened
from bioid_core.zhou2020.linker.id_embeddings import IdEmbeddings
from bioid_core.zhou2020.linker.inputs import PaperInputBuilder
from bioid_core.zhou2020.linker.linker import PaperLinker
from bioid_core.zhou2020.linker.settings import PaperLinkerSettings

READER_SETTINGS = {"encoder", "attention", "gate", "generic_id", "tune_embeddings"}
"""Those that leave the examples and the ID embeddings as they are."""

_EMBEDDED_NAMES, _MOST_BEARERS = 24, 40


def train_paper_linker(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: PaperLinkerSettings,
    monitor: TrainingMonitor,
) -> PaperLinker:
    return PreparedLinker(captions, kb, settings, monitor).trained(settings, monitor)


class PreparedLinker:
    """Examples, word vectors and ID embeddings, for linkers that differ in READER_SETTINGS."""

    def __init__(
        self,
        captions: Sequence[Caption],
        kb: KnowledgeBase,
        settings: PaperLinkerSettings,
        monitor: TrainingMonitor,
    ) -> None:
        def new_builder(*parts: Any) -> PaperInputBuilder:
            plain = PaperInputBuilder(*parts)
            words = widened(plain.words, settings.word_vectors)
            return replace(plain, words=words, context=open_context(settings.context))

        builder, examples = prepare_inputs(
            articles_of(captions), kb, settings, monitor, new_builder
        )
        self.examples: list[TrainingExample] = examples
        self._builder, self._identity = cast(PaperInputBuilder, builder), fingerprint(captions)
        torch.manual_seed(settings.seed)
        self._start = start = PaperLinker.untrained(builder).network
        if settings.word_vectors:
            start_from(start.words, builder.words, settings.word_vectors)
        if settings.entry_vectors == "autoencoder":
            start.id_embeddings.vectors[: len(builder.words)] = start.words.weight.detach() / 0.3
            names = sorted(builder.memory.names)
            fit_id_embeddings(start.id_embeddings, self._builder, names, monitor)

    def untrained(self, settings: PaperLinkerSettings) -> PaperLinker:
        # The one builder has the candidates and the embeddings at hand.
        self._builder.settings = settings
        torch.manual_seed(settings.seed)
        linker = PaperLinker.untrained(self._builder)
        linker.network.words.load_state_dict(self._start.words.state_dict())
        if settings.entry_vectors == "autoencoder":
            linker.network.id_embeddings = self._start.id_embeddings
        linker.network.eval()
        return linker

    def trained(self, settings: PaperLinkerSettings, monitor: TrainingMonitor) -> PaperLinker:
        linker = self.untrained(settings)
        fit_linker(linker, self.examples, monitor, identity=self._identity)
        return linker

    def first_candidate(self, settings: PaperLinkerSettings) -> PaperLinker:
        """The paper's baseline: all candidates tie, and a tie goes to the first."""
        linker = self.untrained(settings)
        for weights in linker.network.classifier.parameters():
            torch.nn.init.zeros_(weights)
        return linker


def fit_id_embeddings(
    embeddings: IdEmbeddings,
    builder: PaperInputBuilder,
    names: Sequence[str],
    monitor: TrainingMonitor,
) -> None:
    """Fit E and D on the entries that bear these folded names, and then freeze them."""
    settings, variants = builder.settings, builder.variants
    names = [name for name in names if 0 < variants.bearer_count(name) < _MOST_BEARERS]

    def loss_of(batch: list[str], chance: random.Random) -> torch.Tensor:
        entries = {m.entry.key: m.entry for name in batch for m in builder.kb.named(name)}
        graph = variants.graph(list(entries.values()), embeddings.vectors.device)
        return embeddings.loss(graph, torch.tensor([name in batch for name in graph.names]))

    def batches(chance: random.Random) -> list[list[str]]:
        size = min(_EMBEDDED_NAMES, len(names))
        return [chance.sample(names, size) for _ in range(settings.embedding_steps)]

    if names and settings.embedding_steps:
        plan = Plan(
            part="ID embeddings",
            optimizer="adamw",
            learning_rate=0.05,
            epochs=1,
            seed=settings.seed,
        )
        quiet = TrainingMonitor(progress=monitor.progress, loss=monitor.loss)
        fit(embeddings.requires_grad_(), plan, batches=batches, loss_of=loss_of, monitor=quiet)
        embeddings.requires_grad_(False)
