"""Runs a model over gold captions and sums the scores up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.genes import GeneTally
from bioid_core.evaluation.matching import Tally
from bioid_core.evaluation.scoring import BINS, ArticleScore, Mistake, Scorer, count_entities
from bioid_core.evaluation.statistics import name_statistics
from bioid_core.evaluation.tables import ERROR_CLASSES
from bioid_core.linker.evidence import Evidence
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.entities import FOUND_TYPES
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.captions import ROLES, Annotation, Caption, article_of, by_article
from bioid_core.text.gold import decided_only, gold_only

_PRF = ("strict", "overlap", "micro", "linked", "linked_known", "no_id")
_ACCURACIES = ("top1", "top2", "top3", "top4", "top5", "top1_told_organism")
_GENES = ("genes", "studied_genes")
_RESAMPLES = 1000


@dataclass(frozen=True)
class EvaluationReport:
    figures: dict[str, Any]
    """What `bioid evaluate --json` prints."""
    mistakes: list[Mistake]


def evaluate(
    pipeline: Pipeline,
    captions: Sequence[Caption],
    classes: Classes,
    *,
    thorough: bool = True,
    progress: Progress = silent,
) -> EvaluationReport:
    """Unless `thorough`, the pass in which the linker is told the organism is left out.

    Suggestions are no gold. An incomplete caption is read with its article, but only the
    ranking of candidates for its decided mentions is scored.
    """
    captions = decided_only(captions)
    complete = gold_only(captions, lambda _: None)
    if not any(caption.annotations for caption in captions):
        raise InputError("The gold has no gene or protein annotations to score against.")
    scorer, scores = Scorer(pipeline, classes), []
    articles = [each for each in by_article(captions) if any(map(_is_scored, each))]
    for done, article in enumerate(articles):
        progress("Evaluating", done / len(articles))
        scores.append(_score_article(scorer, article, thorough=thorough))
    figures = {
        "model": pipeline.version,
        "knowledge_base": pipeline.kb.version,
        "articles": len(by_article(complete)),
        "captions": len(complete),
        "mentions": sum(len(caption.annotations) for caption in complete),
        "incomplete_captions": len(captions) - len(complete),
        **summarize(scores),
        "names": name_statistics(captions),
    }
    return EvaluationReport(figures, [mistake for score in scores for mistake in score.mistakes])


def _is_scored(caption: Caption) -> bool:
    return bool(caption.complete or caption.annotations)


def _score_article(scorer: Scorer, article: Sequence[Caption], *, thorough: bool) -> ArticleScore:
    pipeline, score = scorer.pipeline, ArticleScore()
    blind = article_of(list(map(_without_answers, article)))
    stated = Evidence(organisms=pipeline.stated_organisms(blind))
    found = zip(article, pipeline.annotate_article(blind, evidence=stated), strict=True)
    complete = [(gold, each) for gold, each in found if gold.complete]
    for gold, each in complete:
        scorer.end_to_end(score, gold, each.mentions)
        count_entities(score, gold.other_entities, each.entities)
    scorer.gene_table(score, [g for g, _ in complete], [each.suggested() for _, each in complete])
    passes = [(scorer.on_gold_spans, stated)]
    if thorough:
        passes.append((scorer.told_organism, Evidence(organisms=scorer.main_organism(article))))
    for count, evidence in passes:
        linked = pipeline.annotate_article(blind, evidence=evidence, keep_spans=True)
        for gold, each in zip(article, linked, strict=True):
            count(score, gold, each.mentions)
    return score


def _without_answers(gold: Caption) -> Caption:
    """The models would take a file's cell lines and organisms for evidence."""
    spans = tuple(Annotation(each.start, each.end, each.kind) for each in gold.annotations)
    return replace(gold, annotations=spans, other_entities=())


def summarize(scores: Sequence[ArticleScore]) -> dict[str, Any]:
    names = {*_PRF, *(name for score in scores for name in score.tallies)}
    rows = {name: np.array([score.tallies[name] for score in scores], float) for name in names}
    totals = {name: Tally(*row.sum(0).tolist()) for name, row in rows.items()}

    def accuracy(name: str) -> float | None:
        return totals[name].scores()["r"] if name in totals else None

    def group(prefix: str) -> dict[str, Any]:
        count = totals[f"{prefix}/top1"].expected if f"{prefix}/top1" in totals else 0
        return {"with_id": int(count), **{k: accuracy(f"{prefix}/{k}") for k in ("top1", "top5")}}

    def by_novelty(prefix: str) -> dict[str, Any]:
        strict = totals.get(f"{prefix}/strict", Tally(0, 0, 0))
        return {"mentions": int(strict.expected), "strict": strict.scores(), **group(prefix)}

    organisms = {
        name.split("/", 1)[1].rsplit("/", 1)[0] for name in names if name.startswith("organism/")
    }
    by_organism = {organism: group(f"organism/{organism}") for organism in sorted(organisms)}
    macro = [each for score in scores for each in score.macro] or [Tally(0, 0, 0).scores()]
    errors = Counter(mistake.kind for score in scores for mistake in score.mistakes)
    # Gold without roles does not say which genes are studied.
    tables = _GENES if "roles" in totals else _GENES[:1]
    genes = {name: [getattr(score, name) for score in scores] for name in tables}
    return {
        **{
            name: GeneTally.total(genes[name]).scores() if name in genes else None
            for name in _GENES
        },
        **{name: totals[name].scores() for name in _PRF},
        "macro": {key: fmean(each[key] for each in macro) for key in ("p", "r", "f1")},
        **{name: accuracy(name) for name in _ACCURACIES},
        **_calibration([each for score in scores for each in score.bins]),
        "intervals": _intervals(rows, genes, scores),
        "by_organism": dict(sorted(by_organism.items(), key=lambda pair: -pair[1]["with_id"])),
        **{name: group(name) for name in ("human_and_mouse", "other_organisms")},
        "roles": _roles(totals),
        "entities": _entities(totals),
        **{name: by_novelty(name) for name in ("seen", "unseen")},
        "errors": {kind: errors[kind] for kind in ERROR_CLASSES},
    }


def _roles(totals: dict[str, Tally]) -> dict[str, Any] | None:
    """Over the gold mentions that have a role and were found."""
    if "roles" not in totals:
        return None
    each = {role: totals[f"role/{role}"].scores() for role in ROLES if f"role/{role}" in totals}
    return {
        "mentions": int(totals["roles"].expected),
        "accuracy": totals["roles"].scores()["r"],
        "macro_f1": fmean(scores["f1"] for scores in each.values()),
        "by_role": each,
    }


def _entities(totals: dict[str, Tally]) -> dict[str, Any]:
    """Of the types that the gold has."""
    return {
        kind: {
            "mentions": int(strict.expected),
            "strict": strict.scores(),
            "linked": totals[f"entity/{kind}/linked"].scores(),
        }
        for kind in FOUND_TYPES
        if (strict := totals.get(f"entity/{kind}/strict")) and strict.expected
    }


def _intervals(
    rows: dict[str, np.ndarray], genes: dict[str, list[GeneTally]], scores: Sequence[ArticleScore]
) -> dict[str, Any]:
    """None for a single article, whose resamples would all be the same."""
    if len(scores) < 2:
        return {}
    # A mean is a tally too: the sum of the captions' F1s, out of their number.
    macro = [(sum(each["f1"] for each in s.macro), len(s.macro), len(s.macro)) for s in scores]
    rows = rows | {"macro": np.array(macro, float)}
    names = (name for name in (*_PRF, "macro", *_ACCURACIES) if name in rows)
    tables = {name: _interval(np.array(tallies), GeneTally) for name, tallies in genes.items()}
    return tables | {name: _interval(rows[name], Tally) for name in names}


def _interval(rows: np.ndarray, tally: type[Tally | GeneTally]) -> list[float]:
    """95% of the F1s of seeded resamples of the articles."""
    draws = np.random.default_rng(0).multinomial(
        len(rows), np.full(len(rows), 1 / len(rows)), _RESAMPLES
    )
    f1s = [tally(*totals).scores()["f1"] for totals in (draws @ rows).tolist()]
    return [float(bound) for bound in np.percentile(f1s, [2.5, 97.5])]


def _calibration(firsts: Sequence[tuple[int, float, bool]]) -> dict[str, Any]:
    reliability, error = [], 0.0
    for number in range(BINS):
        if inside := [(score, right) for at, score, right in firsts if at == number]:
            score, right = np.mean(inside, 0).tolist()
            reliability.append({"score": score, "right": right, "count": len(inside)})
            error += abs(score - right) * len(inside) / len(firsts)
    return {"calibration_error": error, "reliability": reliability}
