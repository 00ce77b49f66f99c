"""Fits the confidence of the gene table's rows, on annotated articles that the models never saw.

python -m tools.fit_gene_rows sourcedata/dev.jsonl.xz
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

import bioid_core
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.genes import GoldGenes
from bioid_core.formats import read_captions
from bioid_core.genes import GeneRow, gene_rows
from bioid_core.genes.confidence import WEIGHTS_FILE, features
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.text.captions import Caption, article_of, by_article
from bioid_core.text.gold import gold_only


class Example(NamedTuple):
    article: str
    features: dict[str, float]
    is_right: bool


def examples(
    gold: list[Caption], suggested: list[Caption], kb: KnowledgeBase
) -> Iterable[tuple[str, Example]]:
    genes, rows = GoldGenes(gold, Classes()), gene_rows(article_of(suggested), kb, tags=True)
    for row, shown in zip(rows, features(rows), strict=True):
        is_right = genes.is_right(row) if row.identifiers else _has_none(row, gold)
        if is_right is not None and not row.is_tag:
            kind = "linked" if row.identifiers else "unlinked"
            yield kind, Example(gold[0].article, shown, is_right)


def _has_none(row: GeneRow, gold: list[Caption]) -> bool:
    """Whether the gold marks it as a gene, and gives it no identifier either."""
    marked = [
        other
        for each in row.mentions
        for other in gold[each.caption or 0].annotations
        if other.start < each.annotation.end and each.annotation.start < other.end
    ]
    return bool(marked) and not any(other.identifiers for other in marked)


def fit(found: Iterable[tuple[str, Example]]) -> None:
    by_kind, weights = defaultdict(list), {}
    for kind, example in found:
        by_kind[kind].append(example)
    for kind, own in sorted(by_kind.items()):
        shown = np.array([list(each.features.values()) for each in own], float)
        right, articles = np.array([each.is_right for each in own]), [e.article for e in own]
        model = LogisticRegression(fit_intercept=False, max_iter=1000)
        fitted = model.fit(shown, right).coef_[0].round(3).tolist()
        weights[kind] = dict(zip(own[0].features, fitted, strict=True))
        chances = cross_val_predict(
            model, shown, right, groups=articles, cv=GroupKFold(5), method="predict_proba"
        )[:, 1]
        gaps = np.bincount((chances * 10).astype(int), chances - right)
        error = np.abs(gaps).sum() / len(own)
        print(f"{len(own)} {kind} rows, {right.mean():.3f} right; calibration error {error:.3f}")
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def main() -> None:
    bioid_core.tune_process()
    pipeline, found = bioid_core.load(), list[tuple[str, Example]]()
    for gold in by_article(gold_only(read_captions(sys.argv[1:]), print)):
        blind = [replace(each, annotations=(), other_entities=()) for each in gold]
        suggested = [each.suggested() for each in pipeline.annotate_all(blind)]
        found += examples(gold, suggested, pipeline.kb)
    fit(found)


if __name__ == "__main__":
    main()
