"""Trains both models from annotated captions and writes them as a model folder."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.training.fitting import train_linker
from bioid_core.models.settings import LinkerSettings, Settings
from bioid_core.models.versions import CONTEXT_FILE, ModelVersion
from bioid_core.networks.fitting import TrainingMonitor, fingerprint
from bioid_core.networks.part_settings import FIT
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.settings import RecognizerSettings
from bioid_core.recognizer.training.fitting import train_recognizer
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption, by_article
from bioid_core.zhou2020.embeddings.context import open_context
from bioid_core.zhou2020.embeddings.fitted import with_fitted
from bioid_core.zhou2020.embeddings.word_vectors import check_width

Part = TypeVar("Part", RecognizerSettings, LinkerSettings)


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


def train(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: Settings,
    folder: Path,
    monitor: TrainingMonitor,
) -> ModelVersion:
    """A run that was interrupted goes on from its checkpoints in the folder."""
    if not any(caption.annotations for caption in captions):
        raise InputError("The input has no gene or protein annotations to train on.")
    files = {part.context for part in (settings.recognizer, settings.linker)}
    if sum(each == FIT or Path(each).is_file() for each in files) > 1:
        raise InputError("Give the recognizer and the linker the same language model.")
    _check_sources(settings)
    checkpoints = folder / "checkpoints"
    make_folder(checkpoints)
    monitor = replace(monitor, checkpoints=checkpoints)
    ready = with_fitted(settings, captions, checkpoints, monitor)
    recognizer = train_recognizer(captions, kb, ready.recognizer, monitor)
    linker = train_linker(captions, kb, ready.linker, monitor)
    save(Pipeline(recognizer, linker, kb), folder)
    version = ModelVersion(
        name=f"trained-{fingerprint(captions, [settings])[:8]}",
        data=describe(captions) | {"knowledge_base": kb.version},
        settings={
            "recognizer": _portable(recognizer.settings).model_dump(),
            "linker": _portable(linker.settings).model_dump(),
        },
    )
    version.write(folder)
    shutil.rmtree(checkpoints)
    return version


def _check_sources(settings: Settings) -> None:
    """A wrong file for the linker should not come to light after hours on the recognizer."""
    for part in (settings.recognizer, settings.linker):
        if part.word_vectors not in ("", FIT):
            check_width(Path(part.word_vectors), part.word_width)
        if part.context != FIT:
            open_context(part.context)


def save(pipeline: Pipeline, folder: Path, *, source: Path = Path()) -> None:
    """Write both models, and a copy of the language model they use, which is under `source`."""
    folder.mkdir(parents=True, exist_ok=True)
    recognizer, linker = pipeline.recognizer, pipeline.linker
    for path in {source / part.settings.context for part in (recognizer, linker)}:
        if path.is_file() and path.resolve() != (folder / CONTEXT_FILE).resolve():
            shutil.copyfile(path, folder / CONTEXT_FILE)
    recognizer.with_settings(_portable(recognizer.settings, source)).save(folder)
    linker.with_settings(_portable(linker.settings, source)).save(folder)


def _portable(settings: Part, source: Path = Path()) -> Part:
    """With paths that still hold when the model is moved, or used from another folder."""
    changes = {"word_vectors": Path(settings.word_vectors).name}
    if (path := source / settings.context).is_file():
        changes["context"] = CONTEXT_FILE
    elif settings.context and path.is_dir():
        changes["context"] = str(path.resolve())
    return settings.model_copy(update=changes)
