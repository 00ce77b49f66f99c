"""A recognizer's file: its blueprint, settings, vocabularies and weights."""

from collections.abc import Container, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.lexicon import Lexicon
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.recognizer.blueprint import Blueprint
from bioid_core.recognizer.entities import EntityNames
from bioid_core.recognizer.features import FEATURES, Featurizer
from bioid_core.recognizer.network import ARCHITECTURES, OUTPUTS, Network
from bioid_core.recognizer.settings import FIRST_RELEASE, RecognizerSettings
from bioid_core.recognizer.tokenizing import TOKENIZERS
from bioid_core.support.errors import InputError
from bioid_core.zhou2020.embeddings.context import open_context

FILE_NAME = "recognizer.safetensors"

_SPREAD = "spread."
_HASHES, _CLASSES = "remembered.hashes", "remembered.classes"


def write(folder: Path, featurizer: Featurizer, network: Network, names: EntityNames) -> None:
    about = {
        "blueprint": asdict(featurizer.blueprint),
        "settings": featurizer.settings.model_dump(),
        "words": featurizer.words.article_counts,
        "whole_words": featurizer.whole_words.article_counts,
        "entity_names": names,
    }
    tensors = {
        **network.state_dict(),
        **{f"{_SPREAD}{at}": each for at, each in enumerate(network.spreads)},
        _HASHES: torch.tensor(featurizer.remembered.hashes.view(np.int64)),
        _CLASSES: torch.tensor(featurizer.remembered.classes),
    }
    write_weights(folder / FILE_NAME, tensors, about)


def read(folder: Path, kb: KnowledgeBase) -> tuple[Featurizer, Network, EntityNames]:
    path = folder / FILE_NAME
    tensors, about = read_weights(path)
    if "blueprint" not in about:
        tensors, about = _from_first_release(tensors, about)
    blueprint = _blueprint(path, about["blueprint"])
    _check_known(path, "setting", about["settings"], RecognizerSettings.model_fields)
    settings = RecognizerSettings(**about["settings"])
    featurizer = Featurizer(
        settings=settings,
        blueprint=blueprint,
        words=Vocabulary(about["words"]),
        whole_words=Vocabulary(about["whole_words"]),
        remembered=Lexicon(
            tensors.pop(_HASHES).numpy().view(np.uint64), tensors.pop(_CLASSES).numpy()
        ),
        kb=kb,
        context=open_context(settings.context, folder),
    )
    network = Network(featurizer)
    spreads = sorted(name for name in tensors if name.startswith(_SPREAD))
    network.spreads = [tensors.pop(name).float() for name in spreads]
    network.load_state_dict(tensors)
    return featurizer, network.eval(), about["entity_names"]


def _blueprint(path: Path, listed: dict[str, Any]) -> Blueprint:
    architecture, tokenizer = listed["architecture"], listed["tokenizer"]
    _check_known(path, "architecture", [architecture], ARCHITECTURES)
    _check_known(path, "tokenizer", [tokenizer], TOKENIZERS)
    _check_known(path, "feature", listed["features"], FEATURES)
    _check_known(path, "output", listed["outputs"], OUTPUTS)
    return Blueprint(architecture, tokenizer, tuple(listed["features"]), tuple(listed["outputs"]))


def _check_known(path: Path, what: str, names: Iterable[str], known: Container[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(
                f'{path} needs the {what} "{name}", which this release does not have. '
                "Upgrade BioID Curator."
            )


def _from_first_release(
    tensors: dict[str, torch.Tensor], about: dict[str, Any]
) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    """A file without a blueprint, as it would be written today."""
    settings = RecognizerSettings(**FIRST_RELEASE | about["settings"])
    prefixes = {
        "tables.words.": "encoders.words.table.",
        "tables.whole_words.": "encoders.whole_words.table.",
        "tables.pos.": "encoders.parts_of_speech.table.",
        "tables.chunks.": "encoders.chunks.table.",
        "tables.knowledge.": "encoders.longest_names.table.",
        "speller.": f"encoders.character_{settings.characters}.",
        "mix.": "encoders.context.mix.",
        "crf.transitions": "transitions.genes",
    }
    renamed = {
        _HASHES: torch.zeros(0, dtype=torch.int64),
        _CLASSES: torch.zeros(0, dtype=torch.uint8),
    }
    for name, tensor in tensors.items():
        old = next(filter(name.startswith, prefixes), "")
        renamed[prefixes.get(old, "") + name.removeprefix(old)] = tensor
    # Rows begin and end with a blank, so these never counted.
    del renamed["crf.start_transitions"], renamed["crf.end_transitions"]
    return renamed, about | {
        "blueprint": asdict(Blueprint.of(settings)),
        "settings": settings.model_dump(),
        "entity_names": {},
    }
