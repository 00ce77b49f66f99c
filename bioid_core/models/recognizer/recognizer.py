"""The trained recognizer: an article's captions in, spans out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from bioid_core.kb.base import KnowledgeBase
from bioid_core.models.embeddings.context import open_context
from bioid_core.models.embeddings.vocabulary import Vocabulary
from bioid_core.models.recognizer import spans as rules
from bioid_core.models.recognizer.decoding import OUTSIDE, decode
from bioid_core.models.recognizer.features import Featurizer
from bioid_core.models.recognizer.network import Network, pool
from bioid_core.models.recognizer.settings import RecognizerSettings
from bioid_core.models.recognizer.spans import FoundSpan
from bioid_core.models.weights import read_weights, write_weights

FILE_NAME = "recognizer.safetensors"

_SPREAD = "spread."
# The network can overlook these in an article that otherwise speaks of the protein.
_NUCLEIC = re.compile(r" ?(?:mRNA|transcript|gene|promoter|locus)s?\b")


@dataclass(frozen=True)
class Found:
    """In one caption."""

    spans: list[FoundSpan]
    doubtful: list[FoundSpan]
    """Spans that lost to another reading, the most probable first."""


@dataclass(frozen=True)
class Recognizer:
    featurizer: Featurizer
    network: Network

    @property
    def settings(self) -> RecognizerSettings:
        return self.featurizer.settings

    def with_settings(self, settings: RecognizerSettings) -> "Recognizer":
        """The same weights with other settings for training or decoding."""
        return Recognizer(replace(self.featurizer, settings=settings), self.network)

    def find(self, texts: Sequence[str]) -> list[Found]:
        """Captions of one article help each other, so hand them in together."""
        best, doubtful = self._read(texts)
        if self.settings.brackets:
            best = list(map(rules.repair_brackets, texts, best))
        if self.settings.abbreviations:
            best = list(map(rules.follow_abbreviations, texts, best))
        if self.settings.repeat_names:
            best = rules.repeat_names(texts, best)
        return [
            Found(spans, sorted(others, key=lambda span: -span.confidence))
            for spans, others in zip(best, doubtful, strict=True)
        ]

    @torch.inference_mode()
    def _read(self, texts: Sequence[str]) -> tuple[list[list[FoundSpan]], list[list[FoundSpan]]]:
        best: list[list[FoundSpan]] = [[] for _ in texts]
        doubtful: list[list[FoundSpan]] = [[] for _ in texts]
        if not any(text.strip() for text in texts):
            return best, doubtful
        features = self.featurizer([texts])
        scores = self.network(features.tensors)
        means, _ = pool(scores.tags, features.tensors["twin_of"])
        tags = torch.lerp(scores.tags, means, self.settings.consistency).double().numpy()
        tags[:, OUTSIDE] -= self.settings.recall_bias
        transitions = self.network.crf.transitions.detach().double().numpy()
        gene = np.r_[0, scores.gene.numpy().cumsum()]
        tokens = [(at, token) for at, caption in enumerate(features.tokens) for token in caption]
        for run in decode(tags, features.tensors["grid"].numpy(), transitions):
            at, first = tokens[run.first]
            end = tokens[run.last][1].end
            is_gene = gene[run.last + 1] > gene[run.first] or _NUCLEIC.match(texts[at], end)
            span = FoundSpan(first.start, end, "gene" if is_gene else "protein", run.probability)
            (best if run.best else doubtful)[at].append(span)
        return best, doubtful

    def save(self, folder: Path) -> None:
        about = {
            "settings": self.settings.model_dump(),
            "words": self.featurizer.words.article_counts,
            "whole_words": self.featurizer.whole_words.article_counts,
        }
        spreads = {f"{_SPREAD}{at}": each for at, each in enumerate(self.network.spreads)}
        write_weights(folder / FILE_NAME, {**self.network.state_dict(), **spreads}, about)

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase) -> "Recognizer":
        tensors, about = read_weights(folder / FILE_NAME)
        settings = RecognizerSettings(**about["settings"])
        vocabularies = Vocabulary(about["words"]), Vocabulary(about["whole_words"])
        featurizer = Featurizer(settings, *vocabularies, kb, open_context(settings.context, folder))
        network = Network(featurizer)
        spreads = sorted(name for name in tensors if name.startswith(_SPREAD))
        network.spreads = [tensors.pop(name).float() for name in spreads]
        network.load_state_dict(tensors)
        return cls(featurizer, network.eval())
