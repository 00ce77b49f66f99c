"""The trained recognizer: an article's captions in; spans, roles and entities out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np
import torch

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.recognizer.decoding import Array, best_runs, decode
from bioid_core.recognizer.entities import FOUND_TYPES, EntityNames, entity_label
from bioid_core.recognizer.features import Features, Featurizer
from bioid_core.recognizer.found import Found, RoleScores
from bioid_core.recognizer.network import ENTITY_TYPES, Network, Scores, pool
from bioid_core.recognizer.settings import RecognizerSettings
from bioid_core.recognizer.spans import FoundSpan, repair_brackets, stop_at_citations
from bioid_core.recognizer.stored import RecognizerFile
from bioid_core.recognizer.tokenizing import Numbers
from bioid_core.text.captions import Caption, Entity

__all__ = ["Found", "Recognizer"]

# The network can overlook these in an article that otherwise speaks of the protein.
_NUCLEIC = re.compile(r" ?(?:mRNA|transcript|gene|promoter|locus)s?\b")
_FOUND_COLUMNS = [ENTITY_TYPES.index(kind) for kind in FOUND_TYPES]


@dataclass(frozen=True)
class Recognizer:
    featurizer: Featurizer
    network: Network
    entity_names: EntityNames
    plain_words: frozenset[str] = frozenset()
    """It passes over long runs of these, though it reads everything in training."""

    @property
    def settings(self) -> RecognizerSettings:
        return self.featurizer.settings

    def with_settings(self, settings: RecognizerSettings) -> "Recognizer":
        """The same weights with other settings for training or decoding."""
        return replace(self, featurizer=replace(self.featurizer, settings=settings))

    def find(self, captions: Sequence[Caption]) -> list[Found]:
        """Captions of one article help each other, so hand them in together."""
        return self.find_in([captions])

    @torch.inference_mode()
    def find_in(self, articles: Sequence[Sequence[Caption]]) -> list[Found]:
        """As `find` for each in turn, in a quarter less time."""
        if not any(caption.text.strip() for captions in articles for caption in captions):
            return [Found([], []) for captions in articles for _ in captions]
        features = self.featurizer(articles, plain=self.plain_words, apart=True)
        scores = self.network(features.tensors)
        best, doubtful = self._genes(features, scores)
        left = iter(best)
        repaired = (self._repaired(each, list(islice(left, len(each)))) for each in articles)
        found = []
        for spans, others, entities, role_scores in zip(
            chain.from_iterable(repaired),
            doubtful,
            self._entities(features, scores),
            self._roles(features, scores),
            strict=True,
        ):
            each = Found([], [], tuple(entities), role_scores)
            each.doubtful.extend(each.with_roles(sorted(others, key=lambda s: -s.confidence)))
            found.append(each.with_spans(spans))
        return found

    def _chain(self, features: Features, scores: Scores, name: str) -> tuple[Array, Numbers, Array]:
        """What decoding needs: the tokens' scores, their grid and the transitions."""
        means, _ = pool(scores[name], features.tensors["twin_of"])
        tags = torch.lerp(scores[name], means, self.settings.consistency).double().numpy()
        transitions = self.network.transitions[name].detach().double().numpy()
        return tags, features.tensors["grid"].numpy(), transitions

    def _genes(
        self, features: Features, scores: Scores
    ) -> tuple[list[list[FoundSpan]], list[list[FoundSpan]]]:
        tokens = features.tokens
        best: list[list[FoundSpan]] = [[] for _ in tokens.captions]
        doubtful: list[list[FoundSpan]] = [[] for _ in tokens.captions]
        gene = np.r_[0, scores["kind"].numpy().cumsum()]
        for run in decode(*self._chain(features, scores, "genes")):
            at, start, end = tokens.place(run.first, run.last)
            text = tokens.captions[at].text
            is_gene = gene[run.last + 1] > gene[run.first] or _NUCLEIC.match(text, end)
            span = FoundSpan(start, end, "gene" if is_gene else "protein", run.probability)
            (best if run.best else doubtful)[at].append(span)
        return best, doubtful

    def _repaired(
        self, captions: Sequence[Caption], spans: list[list[FoundSpan]]
    ) -> list[list[FoundSpan]]:
        return [
            stop_at_citations(caption, repair_brackets(caption.text, own))
            for caption, own in zip(captions, spans, strict=True)
        ]

    def _entities(self, features: Features, scores: Scores) -> list[list[Entity]]:
        tokens = features.tokens
        entities: list[list[Entity]] = [[] for _ in tokens.captions]
        if "entities" not in scores:
            return entities
        types = pool(scores["types"][:, _FOUND_COLUMNS], features.tensors["twin_of"])[0].numpy()
        for first, last in best_runs(*self._chain(features, scores, "entities")):
            at, start, end = tokens.place(first, last)
            kind = FOUND_TYPES[types[first : last + 1].sum(0).argmax()]
            name = tokens.captions[at].text[start:end]
            label = entity_label(kind, name, self.entity_names, self.featurizer.kb)
            entities[at].append(Entity(start, end, label))
        return entities

    def _roles(self, features: Features, scores: Scores) -> Sequence[RoleScores | None]:
        tokens = features.tokens
        if "roles" not in scores:
            return [None] * len(tokens.captions)
        roles = scores["roles"].numpy()
        return [
            RoleScores(tokens.starts[first:after], tokens.ends[first:after], roles[first:after])
            for first, after in pairwise(tokens.firsts)
        ]

    def save(self, folder: Path) -> None:
        file = RecognizerFile.of(folder, self.featurizer, self.network, self.entity_names)
        file.about["plain_words"] = sorted(self.plain_words)
        file.write()


def load_recognizer(file: RecognizerFile, kb: KnowledgeBase) -> Recognizer:
    featurizer = file.featurizer(file.settings(RecognizerSettings), kb)
    network, plain = file.filled(Network(featurizer)), file.about.get("plain_words", ())
    return Recognizer(featurizer, network, file.about["entity_names"], frozenset(plain))
