"""Fits trained models further to a lab's decisions, without the corpus they were trained on.

Three things keep what they knew: each step is pulled back towards the starting weights, invented
captions are rehearsed with the starting model's labels, and the result is averaged with the start.
"""

import copy
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict
from torch import nn

from bioid_core.evaluation.scoring import ArticleScore, count_spans
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.linker import Linker
from bioid_core.linker.training.adapting import adapt_linker
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.recognizer import Recognizer
from bioid_core.recognizer.training.fitting import fit_recognizer, with_words_of
from bioid_core.support.home import PACKAGE_DATA
from bioid_core.support.progress import Progress
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, article_of, articles_of

_BATCH_CHARACTERS = 6_000
_LEAST_BATCHES = 8
_SAMPLED_CAPTIONS = 1_000
# Beyond this many characters read, more data takes the place of more passes.
_ENOUGH_CHARACTERS = 1_100_000


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = 1
    recognizer_passes: int = 6
    recognizer_rate: float = 2e-3
    recognizer_shares: tuple[float, float] = (0.7, 0.45)
    """Of the way from the starting weights to the fitted ones: for new and for familiar text."""
    familiar_f1: tuple[float, float] = (0.83, 0.89)
    """The starting model's F1 on the lab's captions up to which they are new, and from which
    they are familiar. There, going the whole way forgets more than it learns."""
    rehearsal: float = 0.3
    """Characters of invented captions for each character of the lab's."""
    linker_passes: int = 2
    linker_rate: float = 5e-4
    linker_share: float = 0.7
    lab_votes: float = 2.0
    """What one of the lab's articles counts for in the linker's memory of names."""
    pull_back: float = 0.002


@dataclass(frozen=True)
class Examples:
    complete: list[Caption]
    """For the recognizer: whatever is not annotated in these is no gene."""
    articles: list[Article]
    """For the linker: the decided mentions, with the articles' other captions as context."""


def stage(progress: Progress, first: float, last: float) -> Progress:
    """For a part of the work that fills the bar from `first` to `last`."""
    return lambda step, share: progress(step, first + share * (last - first))


def fine_tune(
    start: Pipeline, examples: Examples, recipe: Recipe, monitor: TrainingMonitor
) -> Pipeline:
    """New models; `start` stays as it is."""
    turn = 0.75 if examples.complete else 0.0
    first = replace(monitor, progress=stage(monitor.progress, 0.0, turn))
    second = replace(monitor, progress=stage(monitor.progress, turn, 1.0))
    return replace(
        start,
        recognizer=tune_recognizer(start, examples.complete, recipe, first),
        linker=tune_linker(start, examples.articles, recipe, second),
    )


def tune_recognizer(
    start: Pipeline, captions: Sequence[Caption], recipe: Recipe, monitor: TrainingMonitor
) -> Recognizer:
    if not (size := _characters(captions)):
        return start.recognizer
    recognizer = with_words_of(start.recognizer, captions)
    before = copy.deepcopy(recognizer.network.state_dict())
    passes = min(recipe.recognizer_passes, max(2, _ENOUGH_CHARACTERS // size))
    rehearsed = rehearsal(start)
    rehearsals = math.ceil(recipe.rehearsal * passes * size / _characters(rehearsed))
    chance = random.Random(recipe.seed)
    mixed = [*_passes(captions, passes, chance), *_passes(rehearsed, rehearsals, chance)]
    changes = {
        "seed": recipe.seed,
        "optimizer": "adamw",
        "learning_rate": recipe.recognizer_rate,
        "epochs": 1,
        "batch_captions": max(
            2, min(_BATCH_CHARACTERS, size // _LEAST_BATCHES) * len(captions) // size
        ),
    }
    learner = recognizer.with_settings(recognizer.settings.model_copy(update=changes))
    step = replace(
        monitor, progress=lambda _, done: monitor.progress("Training the recognizer", done)
    )
    fit_recognizer(learner, mixed, step, pull_back=recipe.pull_back)
    known = _strict_f1(start, captions)
    share = np.interp(known, recipe.familiar_f1, recipe.recognizer_shares)
    _average(recognizer.network, before, float(share))
    return recognizer


def _strict_f1(pipeline: Pipeline, captions: Sequence[Caption]) -> float:
    score, articles = ArticleScore(), articles_of(captions)
    for article in articles[:: max(1, len(captions) // _SAMPLED_CAPTIONS)]:
        for caption, found in zip(article.captions, pipeline.find(article), strict=True):
            count_spans(score, caption.annotations, found.spans)
    return score.tallies["strict"].scores()["f1"]


def tune_linker(
    start: Pipeline, articles: Sequence[Article], recipe: Recipe, monitor: TrainingMonitor
) -> Linker:
    linker = adapt_linker(
        start.linker,
        articles,
        seed=recipe.seed,
        passes=recipe.linker_passes,
        rate=recipe.linker_rate,
        votes=recipe.lab_votes,
        pull_back=recipe.pull_back,
        monitor=monitor,
    )
    _average(linker.network, start.linker.network.state_dict(), recipe.linker_share)
    return linker


def rehearsal(teacher: Pipeline) -> list[Caption]:
    """The invented captions, as the teacher annotates them."""
    blocks = (PACKAGE_DATA / "rehearsal.txt").read_text("utf-8").split("\n\n")[1:]
    articles = (
        [Caption(id="", article=f"\0rehearsal {at}", text=line) for line in block.splitlines()]
        for at, block in enumerate(blocks)
    )
    return [
        each.predicted()
        for article in articles
        for each in teacher.annotate_article(article_of(article), evidence=Evidence())
    ]


def _characters(captions: Sequence[Caption]) -> int:
    return sum(len(caption.text) for caption in captions)


def _passes(captions: Sequence[Caption], count: int, chance: random.Random) -> Iterator[Caption]:
    """A caption whose decisions weigh a half is read in half of the passes."""
    for caption in captions:
        weights = [each.weight for each in caption.annotations] or [1.0]
        times = int(count * sum(weights) / len(weights) + chance.random())
        for number in chance.sample(range(count), min(count, times)):
            yield replace(caption, article=f"{number} {caption.article}")


def _average(network: nn.Module, start: dict[str, torch.Tensor], share: float) -> None:
    network.load_state_dict(
        {
            name: torch.lerp(start[name], value, share) if value.is_floating_point() else value
            for name, value in network.state_dict().items()
        }
    )
