"""From a model's folder to a pipeline."""

from pathlib import Path

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.linker import Linker
from bioid_core.models.versions import read_version
from bioid_core.networks.weights import AFTER_DAMAGE
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.recognizer import Recognizer
from bioid_core.support.errors import InputError
from bioid_core.support.files import damaged


def load_pipeline(folder: Path, kb: KnowledgeBase) -> Pipeline:
    name = read_version(folder).name
    try:
        linker = Linker.load(folder, kb)
        # The linker's knowledge base also has the entries that it remembers from training.
        return Pipeline(Recognizer.load(folder, kb), linker, linker.builder.kb, name)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(f"The model in {folder}", error, AFTER_DAMAGE) from error
