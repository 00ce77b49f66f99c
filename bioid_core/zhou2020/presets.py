"""The published system as settings, and the training of models that use any of its parts."""

from collections.abc import Sequence
from pathlib import Path

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.models.settings import Settings
from bioid_core.models.training import Trainer, train_models
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.networks.part_settings import FIT
from bioid_core.pipeline import Pipeline
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption
from bioid_core.zhou2020.embeddings.context import open_context
from bioid_core.zhou2020.embeddings.fitted import with_fitted
from bioid_core.zhou2020.embeddings.word_vectors import check_width
from bioid_core.zhou2020.linker.settings import PAPER_LINKER
from bioid_core.zhou2020.linker.training import train_paper_linker
from bioid_core.zhou2020.settings import PaperSettings
from bioid_core.zhou2020.tagger.settings import PAPER_RECOGNIZER
from bioid_core.zhou2020.tagger.tagger import train_tagger

PRESETS = {
    "default": PaperSettings(),
    "paper": PaperSettings(recognizer=PAPER_RECOGNIZER, linker=PAPER_LINKER),
}


def choose(preset: str, changes: Sequence[str]) -> tuple[Settings, Trainer]:
    """The settings and their trainer, which are the shipped ones unless a paper's part is used."""
    if preset not in PRESETS:
        raise InputError(f'There is no preset "{preset}". The presets are: {", ".join(PRESETS)}.')
    chosen = PRESETS[preset].changed(changes)
    shared = chosen.model_dump(include={part: set(vars(each)) for part, each in Settings()})
    if chosen.model_dump() == PaperSettings.model_validate(shared).model_dump():
        return Settings.model_validate(shared), train_models
    return chosen, _train_paper_models


def _train_paper_models(
    captions: Sequence[Caption], kb: KnowledgeBase, settings: Settings, monitor: TrainingMonitor
) -> Pipeline:
    assert isinstance(settings, PaperSettings)
    assert monitor.checkpoints
    _check_sources(settings)
    ready = with_fitted(settings, captions, monitor.checkpoints, monitor)
    tagger = train_tagger(captions, kb, ready.recognizer, monitor)
    return Pipeline(tagger, train_paper_linker(captions, kb, ready.linker, monitor), kb)


def _check_sources(settings: PaperSettings) -> None:
    """A wrong file for the linker should not come to light after hours on the recognizer."""
    parts = settings.recognizer, settings.linker
    if sum(each == FIT or Path(each).is_file() for each in {part.context for part in parts}) > 1:
        raise InputError("Give the recognizer and the linker the same language model.")
    for part in parts:
        if part.word_vectors not in ("", FIT):
            check_width(Path(part.word_vectors), part.word_width)
        if part.context != FIT:
            open_context(part.context)
