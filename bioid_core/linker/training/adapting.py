"""Fits a trained linker further to a lab's decisions."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from bioid_core.linker.linker import Linker
from bioid_core.linker.training.examples import make_examples
from bioid_core.linker.training.fitting import fit_linker
from bioid_core.linker.training.remembering import remember
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption

_GATHERING_SHARE = 0.6


def adapt_linker(
    start: Linker,
    articles: Sequence[Article],
    *,
    seed: int,
    passes: int,
    rate: float,
    votes: float,
    pull_back: float,
    monitor: TrainingMonitor,
) -> Linker:
    """A new linker. Each of the articles counts for `votes` in its memory of names.

    The organism classifier stays: refitted, it leans all other papers to the lab's organisms.
    """
    changes = {"seed": seed, "optimizer": "adamw", "learning_rate": rate, "epochs": passes}
    settings = start.settings.model_copy(update=changes)
    builder = replace(start.builder, settings=settings, memory=copy.deepcopy(start.builder.memory))
    learner = replace(start, builder=builder, network=copy.deepcopy(start.network))
    articles = [
        replace(each, captions=tuple(_weighted(caption, votes) for caption in each.captions))
        for each in articles
    ]
    remember(builder, articles)
    examples = []
    for at, article in enumerate(articles):
        monitor.progress("Gathering candidates", _GATHERING_SHARE * at / len(articles))
        examples += make_examples(builder, [article])

    def progress(step: str, done: float) -> None:
        monitor.progress("Training the linker", _GATHERING_SHARE + (1 - _GATHERING_SHARE) * done)

    fit_linker(learner, examples, replace(monitor, progress=progress), pull_back=pull_back)
    return learner.with_settings(start.settings)


def _weighted(caption: Caption, factor: float) -> Caption:
    annotations = (replace(each, weight=factor * each.weight) for each in caption.annotations)
    return replace(caption, annotations=tuple(annotations))
