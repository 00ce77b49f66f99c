"""Trains the word vectors and the language model that settings ask for with FIT."""

from collections.abc import Sequence
from pathlib import Path

from bioid_core.networks.fitting import TrainingMonitor, fingerprint
from bioid_core.networks.part_settings import FIT
from bioid_core.text.captions import Caption, by_article
from bioid_core.zhou2020.embeddings.language_model import train_language_model
from bioid_core.zhou2020.embeddings.word_vectors import train_word_vectors
from bioid_core.zhou2020.settings import PaperSettings

CONTEXT_WIDTH = 256
EPOCHS = 5


def with_fitted(
    settings: PaperSettings,
    captions: Sequence[Caption],
    folder: Path,
    monitor: TrainingMonitor,
    *,
    context_width: int = CONTEXT_WIDTH,
    epochs: int = EPOCHS,
) -> PaperSettings:
    """The settings with a file in `folder` for each FIT. A file made earlier is used again."""
    texts = [" ".join(caption.text for caption in each) for each in by_article(captions)]
    seed = settings.recognizer.seed
    key = fingerprint(texts, [epochs, seed])[:12]
    changes = []
    for name, part in (("recognizer", settings.recognizer), ("linker", settings.linker)):
        if part.word_vectors == FIT and (width := part.word_width):
            path = folder / f"word-vectors-{width}-{key}.txt"
            if not path.exists():
                train_word_vectors(
                    texts, path, width=width, epochs=epochs, seed=seed, monitor=monitor
                )
            changes.append(f"{name}.word_vectors={path}")
        elif part.word_vectors == FIT:
            changes.append(f"{name}.word_vectors=")
        if part.context == FIT:
            path = folder / f"language-model-{context_width}-{key}.safetensors"
            if not path.exists():
                side = context_width // 2
                train_language_model(
                    texts, path, side_width=side, epochs=epochs, seed=seed, monitor=monitor
                )
            changes.append(f"{name}.context={path}")
    return settings.changed(changes)
