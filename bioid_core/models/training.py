"""Trains both models from annotated captions and writes them as a model folder."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.training.fitting import train_linker
from bioid_core.models.loading import load_pipeline
from bioid_core.models.settings import Settings
from bioid_core.models.versions import ModelVersion
from bioid_core.networks.fitting import TrainingMonitor, fingerprint
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.training.fitting import train_recognizer
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption, by_article

Trainer = Callable[[Sequence[Caption], KnowledgeBase, Settings, TrainingMonitor], Pipeline]


def describe(captions: Sequence[Caption]) -> dict[str, int]:
    return {
        "articles": len(by_article(captions)),
        "captions": len(captions),
        "mentions": sum(bool(a.weight) for caption in captions for a in caption.annotations),
    }


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write a model to {folder}: {error.strerror}.") from error


def train_models(
    captions: Sequence[Caption], kb: KnowledgeBase, settings: Settings, monitor: TrainingMonitor
) -> Pipeline:
    recognizer = train_recognizer(captions, kb, settings.recognizer, monitor)
    return Pipeline(recognizer, train_linker(captions, kb, settings.linker, monitor), kb)


def train(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: Settings,
    folder: Path,
    monitor: TrainingMonitor,
    trainer: Trainer = train_models,
) -> ModelVersion:
    """A run that was interrupted goes on from its checkpoints in the folder."""
    if not any(caption.annotations for caption in captions):
        raise InputError("The input has no gene or protein annotations to train on.")
    checkpoints = folder / "checkpoints"
    make_folder(checkpoints)
    save(trainer(captions, kb, settings, replace(monitor, checkpoints=checkpoints)), folder)
    version = ModelVersion(
        name=f"trained-{fingerprint(captions, [settings])[:8]}",
        data=describe(captions) | {"knowledge_base": kb.version},
    )
    version.write(folder)
    # The card gives the settings as stored, which name no file outside the folder.
    stored = load_pipeline(folder, kb)
    version.settings = {
        "recognizer": stored.recognizer.settings.model_dump(),
        "linker": stored.linker.settings.model_dump(),
    }
    version.write(folder)
    shutil.rmtree(checkpoints)
    return version


def save(pipeline: Pipeline, folder: Path) -> None:
    pipeline.recognizer.save(folder)
    pipeline.linker.save(folder)
