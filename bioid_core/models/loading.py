"""From a model's folder to a pipeline, with the classes that its files ask for."""

from pathlib import Path

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.linker import Linker
from bioid_core.linker.settings import OtherLinker
from bioid_core.models.versions import read_version
from bioid_core.networks.weights import AFTER_DAMAGE
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.recognizer import Recognizer, load_recognizer
from bioid_core.recognizer.stored import RecognizerFile
from bioid_core.support.errors import InputError
from bioid_core.support.files import damaged
from bioid_core.zhou2020.linker.linker import PaperLinker
from bioid_core.zhou2020.tagger.tagger import load_tagger


def load_pipeline(folder: Path, kb: KnowledgeBase) -> Pipeline:
    name = read_version(folder).name
    try:
        linker = _read_linker(folder, kb)
        # The linker's knowledge base also has the entries that it remembers from training.
        return Pipeline(read_recognizer(folder, kb), linker, linker.kb, name)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(f"The model in {folder}", error, AFTER_DAMAGE) from error


def read_recognizer(folder: Path, kb: KnowledgeBase) -> Recognizer:
    file = RecognizerFile.read(folder)
    return load_recognizer(file, kb) if file.is_shipped_kind else load_tagger(file, kb)


def _read_linker(folder: Path, kb: KnowledgeBase) -> Linker:
    try:
        return Linker.load(folder, kb)
    except OtherLinker:
        return PaperLinker.load(folder, kb)
