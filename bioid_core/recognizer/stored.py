"""A recognizer's file: its blueprint, settings, vocabularies and weights."""

from collections.abc import Container, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.lexicon import Lexicon
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.recognizer.decoding import OUTSIDE
from bioid_core.recognizer.entities import EntityNames
from bioid_core.recognizer.features import FEATURES, Featurizer
from bioid_core.recognizer.network import OUTPUTS, Network
from bioid_core.recognizer.settings import Blueprint, RecognizerSettings
from bioid_core.recognizer.tokenizing import TOKENIZERS
from bioid_core.support.errors import InputError

FILE_NAME = "recognizer.safetensors"
HASHES, CLASSES = "remembered.hashes", "remembered.classes"

# Files may list these settings. With any other value, a file is a variant of the paper's tagger.
_FIXED = {
    "architecture": "projected",
    "tokenizer": "marked",
    "word_vectors": "",
    "context": "",
    "characters": "cnn",
    "linguistic": False,
    "knowledge": "all",
    "markup": True,
    "entity_names": True,
    "remembered_names": True,
    "repeat_names": False,
    "abbreviations": False,
    "brackets": True,
}
_RETIRED = ("recall_bias", "incomplete_captions")

Chosen = TypeVar("Chosen", bound=RecognizerSettings)


class RecognizerFile(NamedTuple):
    path: Path
    tensors: dict[str, torch.Tensor]
    about: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "RecognizerFile":
        return cls(folder / FILE_NAME, *read_weights(folder / FILE_NAME))

    @classmethod
    def of(
        cls, folder: Path, featurizer: Featurizer, network: Network, names: EntityNames
    ) -> "RecognizerFile":
        about = {
            "blueprint": asdict(featurizer.blueprint),
            "settings": featurizer.settings.model_dump(),
            "words": featurizer.words.article_counts,
            "whole_words": featurizer.whole_words.article_counts,
            "entity_names": names,
        }
        tensors = {
            **network.state_dict(),
            HASHES: torch.tensor(featurizer.remembered.hashes.view(np.int64)),
            CLASSES: torch.tensor(featurizer.remembered.classes),
        }
        return cls(folder / FILE_NAME, tensors, about)

    def write(self) -> None:
        write_weights(*self)

    @property
    def is_shipped_kind(self) -> bool:
        listed = self.about["settings"]
        return "blueprint" in self.about and all(listed.get(n, v) == v for n, v in _FIXED.items())

    def settings(self, kind: type[Chosen]) -> Chosen:
        listed = self.about["settings"]
        self._check_known("setting", listed, {*kind.model_fields, *_FIXED, *_RETIRED})
        return kind(**{name: listed[name] for name in listed.keys() & kind.model_fields})

    def featurizer(
        self,
        settings: RecognizerSettings,
        kb: KnowledgeBase,
        architectures: Container[str] = ("projected",),
        features: Container[str] = FEATURES,
    ) -> Featurizer:
        listed = self.about["blueprint"]
        architecture, tokenizer = listed["architecture"], listed["tokenizer"]
        self._check_known("architecture", [architecture], architectures)
        self._check_known("tokenizer", [tokenizer], TOKENIZERS)
        self._check_known("feature", listed["features"], features)
        self._check_known("output", listed["outputs"], OUTPUTS)
        hashes, classes = self.tensors[HASHES].numpy(), self.tensors[CLASSES].numpy()
        return Featurizer(
            settings=settings,
            blueprint=Blueprint(
                architecture, tokenizer, tuple(listed["features"]), tuple(listed["outputs"])
            ),
            words=Vocabulary(self.about["words"]),
            whole_words=Vocabulary(self.about["whole_words"]),
            remembered=Lexicon(hashes.view(np.uint64), classes),
            kb=kb,
        )

    def filled(self, network: Network) -> Network:
        network.load_state_dict(
            {name: each for name, each in self.tensors.items() if name not in (HASHES, CLASSES)}
        )
        # Earlier releases took this setting from each token's score, which is the same.
        network.output.bias.data[OUTSIDE] -= self.about["settings"].get("recall_bias", 0)
        return network.eval()

    def _check_known(self, what: str, names: Iterable[str], known: Container[str]) -> None:
        for name in names:
            if name not in known:
                raise InputError(
                    f'{self.path} needs the {what} "{name}", which this release does not have. '
                    "Upgrade BioID Curator."
                )
