"""The trained linker: an article's spans in, ranked candidates out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.answers import Answers, Link
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.inputs import InputBuilder, LinkerInput
from bioid_core.linker.memory import Memory
from bioid_core.linker.names.prose import ProseModel
from bioid_core.linker.organisms.classifier import OrganismClassifier
from bioid_core.linker.ranking.network import Network, Output, Tensors
from bioid_core.linker.settings import LinkerSettings
from bioid_core.linker.stretches import MentionPosition
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.text.article import Article
from bioid_core.zhou2020.embeddings.context import open_context

FILE_NAME = "linker.safetensors"

_PINNED_FOR_AN_ORGANISM = 2


class Linked(NamedTuple):
    links: list[Link]
    named_organisms: tuple[int, ...] = ()


@dataclass(frozen=True)
class Linker:
    builder: InputBuilder
    network: Network

    @classmethod
    def untrained(cls, builder: InputBuilder) -> "Linker":
        return cls(builder, Network(builder.settings, len(builder.words), builder.context))

    @property
    def settings(self) -> LinkerSettings:
        return self.builder.settings

    def with_settings(self, settings: LinkerSettings) -> "Linker":
        """The same weights with other settings for training or scoring."""
        return Linker(replace(self.builder, settings=settings), self.network)

    @torch.inference_mode()
    def link(
        self, article: Article, mentions: Sequence[MentionPosition], evidence: Evidence
    ) -> Linked:
        if not mentions:
            return Linked([])
        given = self.builder.build(article.captions, mentions, evidence)
        entries = [[hit.entry for hit in name.hits] for name in given.names]
        output = self.score(given.tensors, entries, self._pinned(given, evidence))
        scores = output.scores.double() / self.settings.temperature
        scores[:, -1] += self.settings.no_id_bias if self.settings.generic_id else -100
        answers = Answers(given, output, scores.softmax(1).numpy(), evidence, self.builder.kb)
        return Linked(answers.links(), given.about.named())

    def score(
        self,
        inputs: Tensors,
        entries: Sequence[Sequence[Entry]],
        pinned: torch.Tensor | None = None,
    ) -> Output:
        """`entries` are each name's hits, and `pinned` marks those that must be shortlisted."""
        device, reader = self.network.words.weight.device, self.builder.entries
        inputs = {name: tensor.to(device) for name, tensor in inputs.items()}
        ranking, listed = self.network.rank(inputs, pinned)
        rows = zip(entries, listed.tolist(), strict=True)
        shortlisted = [hits[at] for hits, row in rows for at in row if at < len(hits)]
        if self.settings.entry_vectors == "autoencoder":
            read = reader.embeddings(shortlisted, self.network.id_embeddings)
        else:
            read = reader.descriptions(shortlisted)
        return self.network(inputs, ranking, listed, {k: v.to(device) for k, v in read.items()})

    def _pinned(self, given: LinkerInput, evidence: Evidence) -> torch.Tensor:
        """The hits that curators' words may move probability to."""
        about = given.about
        stated = {*about.told, *(o for each in about.told_locally for o in each.organisms)}
        pinned = torch.zeros_like(given.tensors["present"])
        for at, name in enumerate(given.names):
            own = self.builder.kb.lab_entries(name.name)
            precedent = evidence.precedents.get(name.name)
            taught = [entry for entry, _ in precedent.entries] if precedent else []
            if families := {entry.family for entry in (*own, *taught)}:
                pinned[at, : len(name.hits)] = torch.tensor(
                    [
                        entry in own
                        or (entry.family in families and entry.tax_id in about.plausible)
                        for entry in (hit.entry for hit in name.hits)
                    ]
                )
            for tax_id in sorted(stated)[:3]:
                places = [n for n, hit in enumerate(name.hits) if hit.entry.tax_id == tax_id]
                pinned[at, places[:_PINNED_FOR_AN_ORGANISM]] = True
        return pinned

    def save(self, folder: Path) -> None:
        builder, tensors = self.builder, dict(self.network.state_dict())
        about: dict[str, Any] = {
            "settings": self.settings.model_dump(),
            "words": builder.words.article_counts,
            "memory": builder.memory.to_json(),
        }
        classifiers = {"organism": builder.classifier}
        if builder.prose_model:
            classifiers["prose_organism"], tensors["clue_weights"] = builder.prose_model
        for name, classifier in classifiers.items():
            weights, words = classifier.to_stored(name)
            tensors |= weights
            about |= words
        write_weights(folder / FILE_NAME, tensors, about)

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase) -> "Linker":
        tensors, about = read_weights(folder / FILE_NAME)
        settings, memory = LinkerSettings.stored(about["settings"]), Memory(**about["memory"])
        prose_model = None
        if "clue_weights" in tensors:
            classifier = OrganismClassifier.stored("prose_organism", tensors, about)
            prose_model = ProseModel(classifier, tensors.pop("clue_weights").float())
        builder = InputBuilder(
            settings,
            memory.extend(kb),
            memory,
            OrganismClassifier.stored("organism", tensors, about),
            Vocabulary(about["words"]),
            open_context(settings.context, folder),
            prose_model,
        )
        linker = cls.untrained(builder)
        linker.network.load_state_dict(tensors)
        linker.network.eval()
        return linker
