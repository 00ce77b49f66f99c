"""Fits the estimate of errors on annotated articles that the models were not trained on.

    python -m tools.fit_errors GOLD ...

Run it when the shipped models change. It prints how well it does on articles that it left out.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import bioid_core
from bioid_app.suggesting.errors import WEIGHTS_FILE, Features, chance, features
from bioid_core import formats
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.matching import pair_up
from bioid_core.linker.evidence import Evidence
from bioid_core.pipeline import Pipeline
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, articles_of
from bioid_core.text.gold import gold_only
from bioid_core.text.mentions import Mention

_ANSWERS = 3
_FOLDS, _BINS = 5, 10


class Example(NamedTuple):
    article: str
    features: Features
    is_wrong: bool
    weight: float = 1.0
    answers: int = 0
    """How many of the article's other names a curator had answered."""


def examples(pipeline: Pipeline, gold: Article, classes: Classes) -> Iterator[Example]:
    """As first suggested, and again once the most doubtful names are answered."""
    captions = (replace(each, annotations=(), other_entities=()) for each in gold.captions)
    bare = replace(gold, captions=tuple(captions))
    spans, evidence = [each.spans for each in pipeline.find(bare)], Evidence()
    for answers in (0, _ANSWERS):
        found: list[tuple[Mention, Annotation | None]] = []
        for caption, each in zip(gold.captions, pipeline.link(bare, spans, evidence), strict=True):
            pairs = pair_up(caption.annotations, each.mentions)
            meant = {to: caption.annotations[at] for at, to in pairs.items()}
            found += [(mention, meant.get(at)) for at, mention in enumerate(each.mentions)]
        uses, answered = Counter(m.text for m, _ in found), dict(evidence.choices)
        rows = features(pipeline, [mention for mention, _ in found], evidence)
        for (mention, wanted), row in zip(found, rows, strict=True):
            is_wrong = _is_wrong(mention, wanted, classes)
            if is_wrong is not None and mention.text not in answered:
                # The uses of a name mostly stand or fall together, so many say little more.
                yield Example(gold.name, row, is_wrong, uses[mention.text] ** -0.5, answers)
        entries = {
            mention.text: entry
            for mention, wanted in sorted(found, key=lambda pair: pair[0].score)
            for identifier in (wanted.identifiers if wanted else ())
            for entry in pipeline.kb.identified(identifier)
        }
        evidence = Evidence(choices=tuple(entries.items())[:_ANSWERS])


def _is_wrong(mention: Mention, gold: Annotation | None, classes: Classes) -> bool | None:
    """None for an ID where the gold has none, since corpora leave many known genes unlinked."""
    if gold is None:
        return True
    if not gold.identifiers:
        return None if mention.identifiers else False
    return classes.of(gold.identifiers).isdisjoint(classes.of(mention.identifiers))


def fit(seen: Sequence[Example]) -> dict[str, float]:
    values, scaler = np.array([[*each.features.values()] for each in seen], float), StandardScaler()
    model = LogisticRegression(C=0.1, max_iter=500).fit(
        scaler.fit_transform(values), [e.is_wrong for e in seen], [e.weight for e in seen]
    )
    slopes = model.coef_[0] / scaler.scale_
    weights = dict(zip(seen[0].features, slopes.round(4).tolist(), strict=True))
    return weights | {"bias": round(float(model.intercept_[0] - slopes @ scaler.mean_), 4)}


def report(seen: Sequence[Example]) -> None:
    """Each article is judged by weights that were fitted without it."""
    numbers = {name: at for at, name in enumerate(sorted({each.article for each in seen}))}
    folds = [fit([e for e in seen if numbers[e.article] % _FOLDS != at]) for at in range(_FOLDS)]
    for answers in (0, _ANSWERS):
        judged = [each for each in seen if each.answers == answers]
        articles = np.array([numbers[each.article] for each in judged])
        chances = np.array([chance(e.features, folds[numbers[e.article] % _FOLDS]) for e in judged])
        wrong = np.array([each.is_wrong for each in judged], float)
        gaps = np.bincount((_BINS * chances).astype(int), chances - wrong)
        totals = np.bincount(articles, chances), np.bincount(articles, wrong)
        print(
            f"After {answers} answers: {chances.sum():.0f} errors estimated and {wrong.sum():.0f} "
            f"true in {len(judged)} mentions of {len(numbers)} articles; calibration error "
            f"{np.abs(gaps).sum() / len(judged):.3f}; correlation {np.corrcoef(*totals)[0, 1]:.2f}"
        )


def main(gold: list[Path]) -> None:
    pipeline = bioid_core.load()
    classes, captions = Classes(kb=pipeline.kb), gold_only(formats.read_captions(gold), print)
    seen = [e for article in articles_of(captions) for e in examples(pipeline, article, classes)]
    report(seen)
    WEIGHTS_FILE.write_text(json.dumps(fit(seen), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    typer.run(main)
