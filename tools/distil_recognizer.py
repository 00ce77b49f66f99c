"""Makes the shipped recognizer from a trained one: narrower, and taught the nomenclature.

Run `python -m tools.distil_recognizer TEACHER_FOLDER OUTPUT_FOLDER CORPUS...` with the corpora
that the teacher was trained on.
"""

import argparse
import copy
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

import bioid_core
from bioid_app.cli.console import progress_bar
from bioid_core.kb import open_knowledge_base
from bioid_core.models.corpora import read_corpora
from bioid_core.models.loading import read_recognizer
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.recognizer.decoding import OUTSIDE
from bioid_core.recognizer.features import Features
from bioid_core.recognizer.network import Network, Scores
from bioid_core.recognizer.recognizer import Recognizer
from bioid_core.recognizer.training.fitting import fit_to, teaching_articles
from bioid_core.recognizer.training.remembered_names import remembered_names
from bioid_core.text.captions import Caption
from tools.narrow_recognizer import narrow
from tools.recognizer_examples import GENERATED, generated_captions

WIDTHS = {"hidden_width": 96, "rank": 64}
RECIPE = {"epochs": 1, "learning_rate": 4e-4, "dropout": 0.1, "trimming": 0.75}
CAPTIONS_AN_ARTICLE, GENERATED_CAPTIONS = 3, 1_800
SHARE = 0.3
"""Of the way to the taught weights. Going further costs more on dev than it gains."""

_TEMPERATURE = 2.0
_WEIGHTS = {"genes": 1.0, "entities": 0.7, "types": 0.3, "roles": 0.5, "kind": 0.3}
_COMMON_WORD, _SAMPLED_ARTICLES = 10, 300


def narrowed(teacher: Recognizer, articles: Sequence[Sequence[Caption]]) -> Recognizer:
    known = teacher.featurizer
    settings = teacher.settings.model_copy(update=WIDTHS)
    featurizer = replace(known, settings=settings)
    network = Network(featurizer)
    sampled = [each[:2] for each in articles[:: max(1, len(articles) // _SAMPLED_ARTICLES)]]
    torch.manual_seed(settings.seed)
    narrow(teacher.network, network, [known(sampled[at::8]).tensors for at in range(8)])
    return replace(teacher, featurizer=featurizer, network=network)


def teach(
    student: Recognizer, teacher: Recognizer, captions: Sequence[Caption], monitor: TrainingMonitor
) -> None:
    known, more_loss = teacher.featurizer, partial(_from_teacher, teacher.network)
    counts = known.whole_words.article_counts
    words = {word for word, count in counts.items() if count > _COMMON_WORD and word.isalpha()}
    articles, chance = teaching_articles(captions), random.Random(student.settings.seed)
    _, held_out = remembered_names(articles, known.blueprint.tokenizer)
    real = [
        c for each in articles for c in chance.sample(each, min(len(each), CAPTIONS_AN_ARTICLE))
    ]
    examples = generated_captions(
        known.kb, captions, words, GENERATED_CAPTIONS, student.settings.seed
    )
    learner = student.with_settings(student.settings.model_copy(update=RECIPE))
    start = copy.deepcopy(student.network.state_dict())
    fit_to(learner, [*real, *examples], monitor, held_out=held_out, more_loss=more_loss)
    end = student.network.state_dict()
    student.network.load_state_dict({name: start[name].lerp(end[name], SHARE) for name in start})


def _from_teacher(teacher: Network, features: Features, scores: Scores) -> torch.Tensor:
    """How far the scores are from the teacher's, which does not know the generated genes."""
    with torch.no_grad():
        taught = teacher(features.tensors)
    tokens = features.tokens
    is_real = np.array([not each.article.startswith(GENERATED) for each in tokens.captions])
    real = torch.from_numpy(is_real[tokens.caption_of]).float()
    in_genes = real * (1 - taught["genes"].softmax(1)[:, OUTSIDE])
    counted = {"genes": real, "roles": in_genes, "kind": in_genes}
    loss = torch.zeros(())
    for name in scores:
        own, wanted = (
            (functional.pad(each[name], (int(name == "kind"), 0)) / _TEMPERATURE).log_softmax(1)
            for each in (scores, taught)
        )
        apart = functional.kl_div(own, wanted, reduction="none", log_target=True).sum(1)
        loss = loss + _WEIGHTS[name] * _TEMPERATURE**2 * (apart * counted.get(name, 1)).sum()
    return loss


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("corpora", nargs="+")
    given = parser.parse_args()
    bioid_core.tune_process()
    with progress_bar() as progress:
        wide = read_recognizer(given.teacher, open_knowledge_base(progress=progress))
        corpus = read_corpora(given.corpora, print)
        thin = narrowed(wide, teaching_articles(corpus))
        teach(thin, wide, corpus, TrainingMonitor(progress=progress))
        thin.save(given.output)
