"""Fits the linker to annotated captions."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import InputBuilder
from bioid_core.linker.linker import Linker
from bioid_core.linker.memory import Memory
from bioid_core.linker.names.prose import ProseModel
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.ranking.id_embeddings import IdEmbeddings
from bioid_core.linker.ranking.shortlist import IMPOSSIBLE
from bioid_core.linker.settings import LinkerSettings
from bioid_core.linker.training import organisms, remembering
from bioid_core.linker.training.examples import Exercise, make_exercises
from bioid_core.networks.fitting import Plan, TrainingMonitor, fingerprint, fit
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.text.captions import Caption, by_article
from bioid_core.zhou2020.embeddings.context import open_context
from bioid_core.zhou2020.embeddings.word_vectors import start_from, widened

_FOLDS = 5
_EMBEDDED_NAMES, _MOST_BEARERS = 24, 40


def train_linker(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: LinkerSettings,
    monitor: TrainingMonitor,
) -> Linker:
    linker, exercises = prepare_linker(captions, kb, settings, monitor)
    fit_linker(linker, exercises, monitor, identity=fingerprint(captions))
    return linker


def prepare_linker(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: LinkerSettings,
    monitor: TrainingMonitor,
) -> tuple[Linker, list[Exercise]]:
    """An untrained linker and its exercises.

    No article's exercises use counts or a classifier that saw it, or the network would learn to
    trust those blindly.
    """
    articles, chance = by_article(captions), random.Random(settings.seed)
    memory = Memory(
        entries=remembering.unknown_entries(captions, kb),
        cell_lines=remembering.cell_lines(articles, kb),
    )
    tables, kb = kb, memory.extend(kb)
    keys = {entry.key for identifier, _, _ in memory.entries for entry in kb.identified(identifier)}
    only_remembered = frozenset(key for key in keys if not _has_any(tables, kb, key))
    monitor.progress("Learning the organisms' words", 0.0)
    examples = [organisms.caption_examples(article, kb, chance) for article in articles]
    by_captions = organisms.train_classifiers(examples, _FOLDS)
    reads_prose = "prose" in settings.features
    examples = [
        organisms.prose_examples(each[0].paper, kb) if reads_prose else [] for each in articles
    ]
    by_prose = organisms.train_classifiers(examples, _FOLDS) if any(examples) else None

    labelled = [each for each in articles if any(caption.annotations for caption in each)]
    words = Vocabulary.of(
        ((word.text for c in each for word in words_of(c.text)) for each in labelled), least=3
    )
    words, context = widened(words, settings.word_vectors), open_context(settings.context)
    builder = InputBuilder(settings, kb, memory, by_captions.whole, words, context)
    remembering.remember(builder, labelled)
    memory.topics = remembering.topics(labelled, kb) if settings.evidence else {}
    if by_prose:
        papers = [article[0].paper for article in articles]
        clue_weights = organisms.weigh_clues(papers, by_prose, builder.cues, kb)
    exercises: list[Exercise] = []
    for fold in range(_FOLDS):
        monitor.progress("Gathering candidates", fold / _FOLDS)
        builder.classifier = by_captions.without[fold]
        builder.prose_model = ProseModel(by_prose.without[fold], clue_weights) if by_prose else None
        pairs = list(zip(articles, examples, strict=True))[fold::_FOLDS]
        exercises += make_exercises(
            builder,
            [each for each, _ in pairs if any(caption.annotations for caption in each)],
            papers=[each[0].paper for each, prose in pairs if prose],
            only_remembered=only_remembered,
        )
    builder.classifier = by_captions.whole
    builder.prose_model = ProseModel(by_prose.whole, clue_weights) if by_prose else None
    return new_linker(builder, monitor), exercises


def _has_any(tables: KnowledgeBase, extended: KnowledgeBase, key: str) -> bool:
    return any(tables.identified(each) for each in extended.identified(key)[0].identifiers)


def new_linker(builder: InputBuilder, monitor: TrainingMonitor) -> Linker:
    """Random weights, but for the word vectors and any ID embeddings made from them."""
    settings = builder.settings
    torch.manual_seed(settings.seed)
    linker = Linker.untrained(builder)
    network = linker.network
    if settings.word_vectors:
        start_from(network.words, builder.words, settings.word_vectors)
    if settings.entry_vectors == "autoencoder":
        network.id_embeddings.vectors[: len(builder.words)] = network.words.weight.detach() / 0.3
        fit_id_embeddings(network.id_embeddings, builder, sorted(builder.memory.names), monitor)
    return linker


def fit_id_embeddings(
    embeddings: IdEmbeddings, builder: InputBuilder, names: Sequence[str], monitor: TrainingMonitor
) -> None:
    """Fit E and D on the entries that bear these folded names."""
    settings, reader = builder.settings, builder.entries
    names = [name for name in names if 0 < reader.bearer_count(name) < _MOST_BEARERS]

    def loss_of(batch: list[str], chance: random.Random) -> torch.Tensor:
        entries = {m.entry.key: m.entry for name in batch for m in builder.kb.named(name)}
        graph = reader.graph(list(entries.values()), embeddings.vectors.device)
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
        fit(embeddings, plan, batches=batches, loss_of=loss_of, monitor=quiet)


def fit_linker(
    linker: Linker,
    exercises: Sequence[Exercise],
    monitor: TrainingMonitor,
    *,
    identity: str = "",
    pull_back: float = 0.0,
) -> None:
    settings = linker.settings
    size = settings.batch_mentions

    def whole_articles(chance: random.Random) -> list[list[Exercise]]:
        found: list[list[Exercise]] = [[]]
        for exercise in chance.sample(exercises, len(exercises)):
            if sum(len(each.weights) for each in found[-1]) >= size:
                found.append([])
            found[-1].append(exercise)
        return found

    def single_mentions(chance: random.Random) -> list[list[tuple[Exercise, int]]]:
        mentions = [(each, at) for each in exercises for at in range(len(each.weights))]
        chance.shuffle(mentions)
        return [mentions[at : at + size] for at in range(0, len(mentions), size)]

    def loss_of(batch: list[Exercise], chance: random.Random) -> torch.Tensor:
        return torch.stack([_loss(linker, exercise) for exercise in batch]).sum() / size

    plan = Plan(
        part="linker",
        optimizer=settings.optimizer,
        learning_rate=settings.learning_rate,
        epochs=settings.epochs,
        seed=settings.seed,
        identity=fingerprint([identity, settings]),
        pull_back=pull_back,
    )
    if settings.entry_vectors == "autoencoder":
        linker.network.id_embeddings.requires_grad_(False)
    if exercises and settings.evidence:
        fit(linker.network, plan, batches=whole_articles, loss_of=loss_of, monitor=monitor)
    elif exercises:
        fit(
            linker.network,
            plan,
            batches=single_mentions,
            loss_of=lambda batch, chance: loss_of([_gathered(batch)], chance),
            monitor=monitor,
        )
    linker.network.eval()


def _gathered(mentions: Sequence[tuple[Exercise, int]]) -> Exercise:
    """Mentions of any articles as one exercise. Without evidence, no mention needs its article."""
    entries = [each.entries[int(each.tensors["name_of"][at])] for each, at in mentions]
    sizes = torch.tensor([len(hits) for hits in entries])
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
    return Exercise(tensors, entries, torch.from_numpy(right), weights)


def _loss(linker: Linker, exercise: Exercise) -> torch.Tensor:
    output = linker.score(exercise.tensors, exercise.entries)
    device = output.scores.device
    name_of = exercise.tensors["name_of"].to(device)
    right, weights = exercise.right.to(device), exercise.weights.to(device)
    listed = torch.cat([right.gather(1, output.listed[name_of]), right[:, -1:]], 1)
    if linker.settings.objective == "sampled":
        if not linker.settings.evidence:
            # As in the paper, wrong pairs are made from right ones. Blind to the name, the network
            # cannot tell which mentions have no ID, and those would only pull every score down.
            weights = weights * listed[:, :-1].any(1)
        return _sampled_loss(output.scores[:, :-1] - output.scores[:, -1:], listed[:, :-1], weights)
    loss = _list_loss(output.scores, listed, weights)
    for scores in output.rounds:
        loss = loss + _list_loss(scores[name_of], right, weights) / len(output.rounds)
    return loss


def _list_loss(scores: torch.Tensor, right: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Any right answer will do; where none is listed, "no ID" is right."""
    right = torch.cat([right[:, :-1], right[:, -1:] | ~right.any(1, keepdim=True)], 1)
    losses = scores.logsumexp(1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1)
    return (losses * weights).sum()


def _sampled_loss(scores: torch.Tensor, right: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """One right candidate, and one wrong one drawn uniformly from the mention's others."""
    loss = scores.new_zeros(())
    for sign, pool in ((-1, right), (1, ~right & (scores > IMPOSSIBLE / 2))):
        drawn = (torch.rand_like(scores) + pool).argmax(1, keepdim=True)
        losses = nn.functional.softplus(sign * scores.gather(1, drawn))[:, 0]
        loss = loss + (losses * weights * pool.any(1)).sum()
    return loss
