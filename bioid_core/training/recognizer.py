"""Fits the recognizer to annotated captions."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from bioid_core.kb.base import KnowledgeBase
from bioid_core.models.embeddings.context import open_context
from bioid_core.models.embeddings.vocabulary import UNKNOWN, Vocabulary
from bioid_core.models.embeddings.word_vectors import start_from, widened
from bioid_core.models.fitting import Plan, TrainingMonitor, fingerprint, fit, half_precision
from bioid_core.models.recognizer.decoding import BEGIN, END, INSIDE, OUTSIDE, SINGLE
from bioid_core.models.recognizer.features import Features, Featurizer
from bioid_core.models.recognizer.low_rank import spread_of
from bioid_core.models.recognizer.network import OTHER_CLASSES, Network
from bioid_core.models.recognizer.recognizer import Recognizer
from bioid_core.models.recognizer.settings import RecognizerSettings
from bioid_core.text.captions import Caption, by_article
from bioid_core.text.tokens import tokenize
from bioid_core.training.swaps import NameSwapper

Batch = list[list[Caption]]
"""Groups of captions, each from one article."""

_CLASS_PREFIXES = {
    "organism": ("NCBI taxon", "organism"),
    "cell": ("CVCL", "CL", "cell"),
    "tissue": ("Uberon", "tissue"),
    "compartment": ("GO", "subcellular", "Corum"),
    "molecule": ("CHEBI", "PubChem", "molecule"),
}
_GROUP_SIZES = (1, 2, 4, 8, 12, 16, 16)
_KIND_WEIGHT = 0.3
_SPREAD_ARTICLES = 100


def train_recognizer(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: RecognizerSettings,
    monitor: TrainingMonitor,
) -> Recognizer:
    articles = [[t for c in each for t in tokenize(c.text)] for each in by_article(captions)]
    least = 1 if len(articles) < 5 else 2
    words = Vocabulary.of(((t.text.lower() for t in each) for each in articles), least=least)
    words = widened(words, settings.word_vectors)
    whole_words = Vocabulary.of((t.word.lower() for t in each) for each in articles)
    featurizer = Featurizer(settings, words, whole_words, kb, open_context(settings.context))
    torch.manual_seed(settings.seed)
    network = Network(featurizer)
    if settings.word_vectors and isinstance(
        table := getattr(network.tables, "words", 0), nn.Embedding
    ):
        start_from(table, words, settings.word_vectors)
    recognizer = Recognizer(featurizer, network)
    fit_recognizer(recognizer, captions, monitor)
    if settings.rank:
        measure_spreads(recognizer, captions)
    return recognizer


@torch.no_grad()
def measure_spreads(recognizer: Recognizer, captions: Sequence[Caption]) -> None:
    """Note how each LSTM's input is spread on some of the captions, for `narrowing`."""
    network = recognizer.network
    inputs: dict[nn.Module, list[torch.Tensor]] = {lstm: [] for lstm in network.lstms}
    hooks = [
        lstm.register_forward_pre_hook(
            lambda layer, rows: inputs[layer].append(rows[0].flatten(0, 1))
        )
        for lstm in network.lstms
    ]
    articles = by_article(caption for caption in captions if caption.text.strip())
    for article in articles[:: max(1, len(articles) // _SPREAD_ARTICLES)]:
        network(recognizer.featurizer([[caption.text for caption in article[:8]]]).tensors)
    for hook in hooks:
        hook.remove()
    network.spreads = [spread_of(torch.cat(rows)) for rows in inputs.values()]


def fit_recognizer(
    recognizer: Recognizer,
    captions: Sequence[Caption],
    monitor: TrainingMonitor,
    *,
    pull_back: float = 0.0,
) -> None:
    """Change the recognizer's weights. Whatever is not annotated is learned as no gene."""
    settings = recognizer.settings
    articles = by_article(caption for caption in captions if caption.text.strip())
    seen = (c.text[a.start : a.end] for c in captions for a in c.annotations if a.identifiers)
    swapper = NameSwapper(recognizer.featurizer.kb, seen) if settings.name_swaps else None

    def loss_of(batch: Batch, chance: random.Random) -> torch.Tensor:
        if swapper:
            batch = [swapper.swap(group, settings.name_swaps, chance) for group in batch]
        return _loss(recognizer, batch)

    plan = Plan(
        part="recognizer",
        optimizer=settings.optimizer,
        learning_rate=settings.learning_rate,
        epochs=settings.epochs,
        seed=settings.seed,
        identity=fingerprint(captions, [settings]),
        pull_back=pull_back,
    )
    fit(
        recognizer.network,
        plan,
        batches=lambda chance: _batches(articles, settings, chance),
        loss_of=loss_of,
        monitor=monitor,
    )


def _batches(
    articles: list[list[Caption]], settings: RecognizerSettings, chance: random.Random
) -> list[Batch]:
    groups = []
    for article in articles:
        left = chance.sample(article, len(article))
        while left:
            size = chance.choice(_GROUP_SIZES) if settings.article_pooling else 1
            groups.append(left[:size])
            left = left[size:]
    chance.shuffle(groups)
    batches: list[Batch] = [[]]
    for group in groups:
        if sum(map(len, batches[-1])) + len(group) / 2 > settings.batch_captions and batches[-1]:
            batches.append([])
        batches[-1].append(group)
    return batches


def _loss(recognizer: Recognizer, batch: Batch) -> torch.Tensor:
    settings, network = recognizer.settings, recognizer.network
    features = recognizer.featurizer([[caption.text for caption in group] for group in batch])
    _hide_words(features, recognizer.featurizer)
    device = network.dense.weight.device
    inputs = {name: tensor.to(device) for name, tensor in features.tensors.items()}
    labels = _labels([caption for group in batch for caption in group], features)
    tags, genes, others = labels.to(device)
    with half_precision(device):
        scores = network(inputs)

    grid = inputs["grid"]
    blank = torch.full_like(scores.tags[:1], -100.0).index_fill(1, tags.new_tensor(OUTSIDE), 0.0)
    emissions = torch.cat([scores.tags, blank])[grid]
    wanted = torch.cat([tags, tags.new_tensor([OUTSIDE])])[grid]
    loss = -network.crf(emissions, wanted, torch.ones_like(grid, dtype=torch.bool))
    named = tags != OUTSIDE
    loss += _KIND_WEIGHT * nn.functional.binary_cross_entropy_with_logits(
        scores.gene[named], genes[named].float(), reduction="sum"
    )
    if settings.other_entities:
        other = nn.functional.cross_entropy(scores.others, others, reduction="sum")
        loss += settings.other_entities * other
    return loss / (10 * settings.batch_captions)


def _hide_words(features: Features, featurizer: Featurizer) -> None:
    """Hide a word throughout its article's captions, as an unseen word would be."""
    if strength := featurizer.settings.word_dropout:
        tensors = features.tensors
        draws = torch.rand(len(tensors["pool_of"]))[tensors["pool_of"]]
        for name in ("words", "whole_words"):
            counts = torch.from_numpy(getattr(featurizer, name).counts)[tensors[name]]
            tensors[name][draws < strength / (strength + counts)] = UNKNOWN


def _labels(captions: Sequence[Caption], features: Features) -> torch.Tensor:
    """Three rows with a column for each token: its tag, 1 for a gene, and its other class."""
    columns = []
    for caption, tokens in zip(captions, features.tokens, strict=True):
        starts, ends = [token.start for token in tokens], [token.end for token in tokens]
        tags, genes, others = labels = np.zeros((3, len(tokens)), dtype=np.int64)
        for entity in caption.other_entities:
            place = slice(bisect_right(ends, entity.start), bisect_left(starts, entity.end))
            others[place] = _other_class(entity.label)
        for each in caption.annotations:
            first, after = bisect_right(ends, each.start), bisect_left(starts, each.end)
            if first < after and not tags[first:after].any():
                inner = after - first - 2
                tags[first:after] = [SINGLE] if inner < 0 else [BEGIN, *[INSIDE] * inner, END]
                genes[first:after] = each.kind == "gene"
        columns.append(labels)
    return torch.from_numpy(np.concatenate(columns, 1))


def _other_class(label: str) -> int:
    names = (name for name, prefixes in _CLASS_PREFIXES.items() if label.startswith(prefixes))
    return OTHER_CLASSES.index(next(names, "other"))
