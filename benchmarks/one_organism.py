"""What a lab that curates one organism, and only answers genes, gains by retraining.

Run `python -m benchmarks.one_organism ORGANISM GOLD...` on corpora that the models were not trained
on. A simulated curator answers every gene in two thirds of the organism's papers, and completes no
caption. Both versions are scored on the other papers, whatever the gate says.
"""

import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import typer

import bioid_core
from benchmarks.lab import scratch_home
from bioid_app.cli.console import print_table
from bioid_app.importing.adding import add_captions
from bioid_app.learning.retraining import make_version
from bioid_app.review.simulation import simulate
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.report import evaluate
from bioid_core.formats import read_captions
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.models import versions
from bioid_core.models.finetuning import Recipe
from bioid_core.models.loading import load_pipeline
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.pipeline import Pipeline
from bioid_core.text.captions import Caption, by_article
from bioid_core.text.gold import gold_only, status_of
from db.store import Store

_EVERY_GENE = 1000


def main(organism: str, gold: list[Path], seeds: int = 5) -> None:
    bioid_core.tune_process()
    shipped = bioid_core.load(versions.SHIPPED_FOLDER)
    kb, rows = shipped.kb, []
    every = by_article(gold_only(read_captions(gold), print))
    papers = [each for each in every if _organism(each, kb) == kb.organisms.find(organism).tax_id]
    answered = _answered(shipped, [caption for paper in papers for caption in paper])
    for seed in range(1, seeds + 1):
        others = [c for each in random.Random(seed).sample(papers, len(papers) // 3) for c in each]
        names = {caption.article for caption in others}
        with scratch_home(), Store() as store:
            decided = [caption for caption in answered if caption.article not in names]
            add_captions(store, kb, None, decided, as_decisions="simulated curator")
            began = time.process_time()
            version = make_version(store, Recipe(seed=seed), TrainingMonitor())
            print(f"Seed {seed}, {time.process_time() - began:.0f} s of CPU. {version.verdict}")
            retrained = load_pipeline(versions.folder_of(version.version), kb)
        old, new = (
            evaluate(each, others, Classes(kb=kb), thorough=False).figures
            for each in (shipped, retrained)
        )
        rows.append((old["genes"]["f1"], new["genes"]["f1"], old["top1"], new["top1"]))
    print(f"{len(papers)} papers, of which {len(papers) // 3} are scored.")
    means = ("mean", *map(fmean, zip(*rows, strict=True)))
    print_table(
        ("seed", "gene table F1 before", "after", "top-1 before", "after"),
        [*((seed, *row) for seed, row in enumerate(rows, 1)), means],
    )


def _organism(paper: list[Caption], kb: KnowledgeBase) -> int:
    identifiers = (one for c in paper for each in c.annotations for one in each.identifiers[:1])
    found = Counter(entry.tax_id for each in identifiers for entry in kb.identified(each)[:1])
    return max(found, key=found.__getitem__, default=0)


def _answered(pipeline: Pipeline, gold: list[Caption]) -> list[Caption]:
    ended = simulate(pipeline, gold, Classes(kb=pipeline.kb), per_paper=_EVERY_GENE).captions
    return [
        replace(c, annotations=tuple(a for a in c.annotations if status_of(a) == "decision"))
        for c in ended
    ]


if __name__ == "__main__":
    typer.run(main)
