"""Trains and scores the experiments that a results file still lacks."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.report import summarize
from bioid_core.evaluation.scoring import ArticleScore, Scorer, count_spans
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.linker import Linker
from bioid_core.models.training import describe, make_folder
from bioid_core.networks.fitting import TrainingMonitor, fingerprint
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.recognizer import Recognizer
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.captions import Caption, article_of, by_article
from bioid_core.zhou2020.embeddings.context import open_context
from bioid_core.zhou2020.embeddings.fitted import with_fitted
from bioid_core.zhou2020.linker.settings import PaperLinkerSettings
from bioid_core.zhou2020.linker.training import READER_SETTINGS, PreparedLinker
from bioid_core.zhou2020.reproduction.experiments import PARTS, Budget, Experiment, experiments
from bioid_core.zhou2020.reproduction.results import Result, Results
from bioid_core.zhou2020.tagger.settings import TaggerSettings
from bioid_core.zhou2020.tagger.tagger import train_tagger

_RULES = {"repeat_names": True, "abbreviations": True, "brackets": True}


def reproduce(
    training: Sequence[Caption],
    test: Sequence[Caption],
    kb: KnowledgeBase,
    classes: Classes,
    *,
    results: Results,
    save: Callable[[Results], None],
    work: Path,
    only: str = "",
    progress: Progress = silent,
) -> Results:
    """Run the missing experiments whose names start with `only`, and `save` after each.

    `work` holds checkpoints; without them an experiment trains again what it builds on.
    """
    for name, captions in (("training", training), ("test", test)):
        if not any(caption.annotations for caption in captions):
            raise InputError(f"The {name} captions have no gene or protein annotations.")
    data = {"training": describe(training), "test": describe(test), "knowledge_base": kb.version}
    if results.runs and results.data != data:
        raise InputError(
            f"The results so far are on other data ({results.data}). Name a new results file."
        )
    wanted = [each for each in experiments(results.budget) if each.name.startswith(only)]
    if not wanted:
        names = ", ".join(each.name for each in experiments(results.budget))
        raise InputError(f'No experiment starts with "{only}". The experiments are: {names}.')
    results = results.model_copy(update={"data": data}, deep=True)
    save(results)
    bench = _Bench(training, test, kb, classes, results.budget, work)
    for experiment in wanted:
        if experiment.name not in results.runs:
            started = time.process_time()
            figures = bench.run(experiment, _labelled(progress, experiment.name))
            seconds = round(time.process_time() - started, 1)
            results.runs[experiment.name] = Result(cpu_seconds=seconds, figures=_rounded(figures))
            save(results)
    return results


class _Bench:
    """Keeps what one experiment can hand on to the next."""

    def __init__(
        self,
        training: Sequence[Caption],
        test: Sequence[Caption],
        kb: KnowledgeBase,
        classes: Classes,
        budget: Budget,
        work: Path,
    ) -> None:
        articles = by_article(training)
        random.Random(budget.seed).shuffle(articles)
        self._articles = articles[: max(1, round(budget.share * len(articles)))]
        self._test = by_article(test)
        self._kb, self._classes, self._budget, self._work = kb, classes, budget, work
        self._found: dict[object, tuple[Recognizer, list[list[list[FoundSpan]]]]] = {}
        self._prepared: dict[object, PreparedLinker] = {}

    def run(self, experiment: Experiment, progress: Progress) -> dict[str, Any]:
        make_folder(self._work)
        # Like the paper's pretrained ones, these are the same at every point of a curve.
        settings = with_fitted(
            experiment.settings,
            self._captions(PARTS),
            self._work,
            TrainingMonitor(progress=progress, checkpoints=self._work),
            context_width=self._budget.context_width,
            epochs=self._budget.context_epochs,
        )
        if context := open_context(settings.recognizer.context):
            context.keep(caption.text for article in self._test for caption in article)
        recognizer, found = self._recognize(settings.recognizer, experiment.parts, progress)
        scores = [ArticleScore() for _ in self._test]
        rows = list(zip(scores, self._test, found, strict=True))
        if not experiment.links:
            for score, article, spans in rows:
                for caption, own in zip(article, spans, strict=True):
                    count_spans(score, caption.annotations, own)
            return _chosen(summarize(scores), ("strict", "overlap"))
        linker = self._linker(settings.linker, experiment, progress)
        pipeline = Pipeline(recognizer, linker, self._kb)
        scorer = Scorer(pipeline, self._classes)
        for done, (score, article, spans) in enumerate(rows):
            progress("Scoring", done / len(rows))
            for each in pipeline.link(article_of(article), spans, Evidence()):
                scorer.end_to_end(score, each.caption, each.mentions)
        return _chosen(summarize(scores), ("strict", "overlap", "micro", "macro", "errors"))

    def _captions(self, parts: int) -> list[Caption]:
        count = max(1, len(self._articles) * parts // PARTS)
        return [caption for article in self._articles[:count] for caption in article]

    def _watch(self, progress: Progress, *identity: object) -> TrainingMonitor:
        return TrainingMonitor(
            progress=progress, checkpoints=self._work / fingerprint(identity)[:12]
        )

    def _recognize(
        self, settings: TaggerSettings, parts: int, progress: Progress
    ) -> tuple[Recognizer, list[list[list[FoundSpan]]]]:
        if (settings, parts) not in self._found:
            # The rules change no weight, so experiments with and without them share a checkpoint.
            trained = settings.model_copy(update=_RULES)
            monitor = self._watch(progress, trained, parts)
            tagger = train_tagger(self._captions(parts), self._kb, trained, monitor)
            recognizer = tagger.with_settings(settings)
            spans = [[found.spans for found in recognizer.find(each)] for each in self._test]
            self._found[settings, parts] = recognizer, spans
        return self._found[settings, parts]

    def _linker(
        self, settings: PaperLinkerSettings, experiment: Experiment, progress: Progress
    ) -> Linker:
        captions = self._captions(experiment.parts)
        key = settings.model_dump_json(exclude=READER_SETTINGS), experiment.parts
        if key not in self._prepared:
            self._prepared.clear()
            monitor = TrainingMonitor(progress=progress)
            self._prepared[key] = PreparedLinker(captions, self._kb, settings, monitor)
        if experiment.first_candidate:
            return self._prepared[key].first_candidate(settings)
        monitor = self._watch(progress, settings, experiment.parts)
        return self._prepared[key].trained(settings, monitor)


def _labelled(progress: Progress, name: str) -> Progress:
    return lambda step, share: progress(f"{name}: {step}", share)


def _chosen(figures: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    intervals = {name: bounds for name, bounds in figures["intervals"].items() if name in names}
    return {**{name: figures[name] for name in names}, "intervals": intervals}


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(each) for name, each in value.items()}
    return [round(each, 4) for each in value] if isinstance(value, list) else round(value, 4)
