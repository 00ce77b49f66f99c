"""Fits the linker to annotated captions."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import torch

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import InputBuilder, TrainingExample
from bioid_core.linker.linker import Linker
from bioid_core.linker.memory import Memory
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.organisms.prose import ProseModel
from bioid_core.linker.settings import LinkerSettings
from bioid_core.linker.training import organisms, remembering
from bioid_core.linker.training.cell_lines import learn_cell_lines
from bioid_core.linker.training.examples import make_examples
from bioid_core.networks.fitting import Plan, TrainingMonitor, fingerprint, fit
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, articles_of

_FOLDS = 5


def train_linker(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: LinkerSettings,
    monitor: TrainingMonitor,
) -> Linker:
    builder, examples = prepare_inputs(articles_of(captions), kb, settings, monitor)
    torch.manual_seed(settings.seed)
    linker = Linker.untrained(builder)
    fit_linker(linker, examples, monitor, identity=fingerprint(captions))
    return linker


def prepare_inputs(
    articles: Sequence[Article],
    kb: KnowledgeBase,
    settings: LinkerSettings,
    monitor: TrainingMonitor,
    new_builder: Callable[..., InputBuilder] = InputBuilder,
) -> tuple[InputBuilder, list[TrainingExample]]:
    """All of a linker but its network, and the examples for that.

    No article's examples use counts or a classifier that saw it, or the network would learn to
    trust those blindly.
    """
    chance = random.Random(settings.seed)
    memory = Memory(
        entries=remembering.unknown_entries(articles, kb),
        cell_lines=learn_cell_lines(articles, kb),
    )
    tables, kb = kb, memory.extend(kb)
    only_remembered = remembering.only_remembered(memory, tables, kb)
    monitor.progress("Learning the organisms' words", 0.0)
    bags = [organisms.caption_bags(article, kb, chance) for article in articles]
    by_captions = organisms.train_classifiers(bags, _FOLDS)
    reads_prose = "prose" in settings.features
    bags = [organisms.prose_bags(article, kb) if reads_prose else [] for article in articles]
    by_prose = organisms.train_classifiers(bags, _FOLDS) if any(bags) else None

    labelled = list(filter(_is_labelled, articles))
    texts = ((w.text for c in each.captions for w in words_of(c.text)) for each in labelled)
    builder = new_builder(settings, kb, memory, by_captions.whole, Vocabulary.of(texts, least=3))
    remembering.remember(builder, labelled)
    if by_prose:
        clue_weights = organisms.weigh_clues(articles, by_prose, builder.cues, kb)
    examples: list[TrainingExample] = []
    for fold in range(_FOLDS):
        monitor.progress("Gathering candidates", fold / _FOLDS)
        builder.classifier = by_captions.without[fold]
        builder.prose_model = ProseModel(by_prose.without[fold], clue_weights) if by_prose else None
        pairs = list(zip(articles, bags, strict=True))[fold::_FOLDS]
        examples += make_examples(
            builder,
            [each for each, _ in pairs if _is_labelled(each)],
            papers=[each for each, prose in pairs if prose],
            only_remembered=only_remembered,
        )
    builder.classifier = by_captions.whole
    builder.prose_model = ProseModel(by_prose.whole, clue_weights) if by_prose else None
    return builder, examples


def _is_labelled(article: Article) -> bool:
    return any(caption.annotations for caption in article.captions)


def fit_linker(
    linker: Linker,
    examples: Sequence[TrainingExample],
    monitor: TrainingMonitor,
    *,
    identity: str = "",
    pull_back: float = 0.0,
) -> None:
    settings, network = linker.settings, linker.network

    def loss_of(batch: Iterable[TrainingExample], chance: random.Random) -> torch.Tensor:
        losses = [network.loss(linker.score(each.tensors, each.entries), each) for each in batch]
        return torch.stack(losses).sum() / settings.batch_mentions

    plan = Plan(
        part="linker",
        optimizer=settings.optimizer,
        learning_rate=settings.learning_rate,
        epochs=settings.epochs,
        seed=settings.seed,
        identity=fingerprint([identity, settings]),
        pull_back=pull_back,
    )
    if examples:
        batches = partial(linker.batches, examples)
        fit(network, plan, batches=batches, loss_of=loss_of, monitor=monitor)
    network.eval()
