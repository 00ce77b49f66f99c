"""Fits the estimate of errors on annotated articles that the models were not trained on.

    python -m tools.fit_doubts GOLD[=CLASSES] ...

Run it when the shipped models change. It prints how well it does on articles that it left out.
"""

import argparse
import json
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

import bioid_core
from bioid_app.review.doubts import situation_of
from bioid_app.review.simulation.marking import Marks, mark
from bioid_app.review.simulation.runs import project_of
from bioid_app.suggesting.doubts import features
from bioid_app.suggesting.doubts.asking import doubts
from bioid_app.suggesting.doubts.estimating import (
    WEIGHTS_FILE,
    WEIGHTS_FORMAT,
    Weights,
    estimate,
    organism_doubt,
)
from bioid_app.suggesting.doubts.situation import UNDECIDED, Situation
from bioid_core import formats
from bioid_core.evaluation.classes import Classes
from bioid_core.pipeline import Pipeline
from bioid_core.support.progress import silent
from bioid_core.text.gold import gold_only

_ANSWERS_A_MENTION = 0.12
# Curators also answer what they were not asked, and the estimate must hold after that too.
_STRAY = 0.25
_FOLDS = 5
_FREEDOM = 0.1


class Moment(NamedTuple):
    """An article at some point of its review."""

    article: str
    answers: int
    situation: Situation
    marks: Marks


class Example(NamedTuple):
    features: features.Features
    error: str
    """Empty if there is none."""
    weight: float


def moments(pipeline: Pipeline, path: Path, classes: Classes) -> Iterator[Moment]:
    """Of every article: before the first answer, after 1, 2, 4, 8 and so on, and after the last."""
    gold = gold_only(formats.read_captions([path]), print)
    lots = random.Random(0)
    with project_of(pipeline, gold, classes, lambda _: None) as project:
        for curator in project.curators(silent, ""):
            last = math.ceil(_ANSWERS_A_MENTION * sum(map(len, curator.gold.values())))
            for answers in range(last + 1):
                situation = situation_of(curator.desk)
                if answers == last or answers.bit_count() <= 1:
                    marks = mark(situation, curator.gold, classes, pipeline.kb)
                    yield Moment(curator.desk.article.key, answers, situation, marks)
                asked = list(filter(curator.is_new, doubts(situation, estimate(situation))))
                if not asked or answers == last:
                    break
                curator.answer(lots.choice(asked) if lots.random() < _STRAY else asked[0])


def fit(seen: Sequence[Moment]) -> Weights:
    organisms = [
        Example(features.of_organism(each.situation), _organism_error(each), 1.0)
        for each in seen
        if each.situation.leading
    ]
    weights: dict[str, Any] = {
        "format": WEIGHTS_FORMAT,
        "organism": fit_head(organisms),
        "unmarked a character": sum(each.marks.unmarked for each in seen)
        / sum(each.situation.unread for each in seen),
    }
    examples: dict[str, list[Example]] = defaultdict(list)
    for each in seen:
        situation, wrong = each.situation, each.marks.wrong
        # The uses of a name mostly stand or fall together, so many of them say little more.
        sizes = {use.place: len(situation.groups[use.group]) for use in situation.uses}
        for head, rows in features.of_uses(situation, organism_doubt(situation, weights)).items():
            examples[head] += [
                Example(row, wrong.get(place, ""), sizes[place] ** -0.5)
                for place, row in rows.items()
            ]
        missed = zip(situation.near_misses, features.of_near_misses(situation), strict=True)
        examples["near miss"] += [Example(row, wrong.get(m.place, ""), 1.0) for m, row in missed]
    return weights | {head: fit_head(each) for head, each in examples.items()}


def _organism_error(moment: Moment) -> str:
    situation = moment.situation
    uses = (u for u in situation.uses if u.standing == UNDECIDED and u.tax_id == situation.leading)
    wrong = [moment.marks.wrong.get(use.place) == "organism" for use in uses]
    return "organism" if 2 * sum(wrong) > len(wrong) else ""


def fit_head(examples: Sequence[Example]) -> dict[str, Any]:
    """What `estimating.predict` reads. A small network and boosted trees were no better."""
    names = list(examples[0].features)
    values = np.array([[each.features[name] for name in names] for each in examples], float)
    mean, spread = values.mean(0), np.maximum(values.std(0), 0.05)
    model = LogisticRegression(C=_FREEDOM, max_iter=500).fit(
        (values - mean) / spread,
        [each.error for each in examples],
        [each.weight for each in examples],
    )
    layer = np.column_stack([model.coef_, model.intercept_])
    # Being right sorts first, and has the logit 0. With one kind of error, it has that already.
    layer = layer[1:] - layer[0] if len(layer) > 1 else layer
    slopes = layer[:, :-1] / spread
    return {
        "errors": model.classes_[1:].tolist(),
        "bias": (layer[:, -1] - slopes @ mean).round(4).tolist(),
        "features": dict(zip(names, slopes.T.round(4).tolist(), strict=True)),
    }


def left_out(seen: Sequence[Moment]) -> dict[str, float]:
    """Before any answer, each article judged by weights that were fitted without it."""
    articles = sorted({each.article for each in seen})
    pairs, totals = [], []
    for fold in range(_FOLDS):
        held = set(articles[fold::_FOLDS])
        weights = fit([each for each in seen if each.article not in held])
        for each in (each for each in seen if each.article in held and not each.answers):
            found = estimate(each.situation, weights)
            pairs += [(sum(c), place in each.marks.wrong) for place, c in found.uses.items()]
            totals.append((found.total, each.marks.errors))
    chances, wrong = np.array(pairs).T
    bins = np.minimum(9, (10 * chances).astype(int))
    return {
        "estimated errors": sum(estimated for estimated, _ in totals),
        "true errors": sum(true for _, true in totals),
        "correlation over articles": np.corrcoef(np.array(totals).T)[0, 1],
        "calibration error": np.abs(np.bincount(bins, chances - wrong)).sum() / len(pairs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", metavar="GOLD[=CLASSES]")
    pipeline, seen = bioid_core.load(), list[Moment]()
    for argument in parser.parse_args().gold:
        gold, _, classes = argument.partition("=")
        same = Classes.read(Path(classes) if classes else None, pipeline.kb)
        seen += moments(pipeline, Path(gold), same)
    for name, value in left_out(seen).items():
        print(f"{name}: {value:.3f}")
    WEIGHTS_FILE.write_text(json.dumps(fit(seen)) + "\n", "utf-8")


if __name__ == "__main__":
    main()
