"""The trained linker: an article's spans in, ranked candidates out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from bioid_core.kb.base import KnowledgeBase
from bioid_core.models.embeddings.context import open_context
from bioid_core.models.embeddings.vocabulary import Vocabulary
from bioid_core.models.evidence import Evidence
from bioid_core.models.linker.cues import Word
from bioid_core.models.linker.curator_evidence import apply_lesson, favour_organisms
from bioid_core.models.linker.inputs import InputBuilder, LinkerInput, MentionPosition
from bioid_core.models.linker.memory import Memory
from bioid_core.models.linker.network import Network, Output
from bioid_core.models.linker.organism_classifier import OrganismClassifier
from bioid_core.models.linker.reasons import name_reasons, organism_reasons
from bioid_core.models.settings import LinkerSettings
from bioid_core.models.weights import read_weights, write_weights
from bioid_core.support.wording import count
from bioid_core.text.captions import Caption
from bioid_core.text.mentions import Attention, Candidate

FILE_NAME = "linker.safetensors"
SHOWN = 5


@dataclass(frozen=True, slots=True)
class Link:
    candidates: tuple[Candidate, ...]
    no_id_score: float


@dataclass(frozen=True)
class Linker:
    builder: InputBuilder
    network: Network

    @property
    def settings(self) -> LinkerSettings:
        return self.builder.settings

    def with_settings(self, settings: LinkerSettings) -> "Linker":
        """The same weights with other settings for training or scoring."""
        old = self.builder
        builder = InputBuilder(settings, old.kb, old.memory, old.classifier, old.words, old.context)
        return Linker(builder, self.network)

    @torch.inference_mode()
    def link(
        self, captions: Sequence[Caption], places: Sequence[MentionPosition], evidence: Evidence
    ) -> list[Link]:
        if not places:
            return []
        case = self.builder.build(captions, places, evidence)
        output = self.network(case, _pinned(case, evidence))
        scores = output.scores.double() / self.settings.temperature
        scores[:, -1] += self.settings.no_id_bias if self.settings.generic_id else -100
        chances = scores.softmax(1).numpy()
        fit = _organism_fit(case, output, chances)
        links: dict[int, Link] = {}
        for name in range(len(case.names)):
            mentions = np.flatnonzero(case.tensors["name_of"].numpy() == name)
            found = self._link_name(case, output, name, mentions, chances, fit, evidence)
            links.update(zip(mentions.tolist(), found, strict=True))
        return [links[at] for at in range(len(places))]

    def _link_name(
        self,
        case: LinkerInput,
        output: Output,
        name: int,
        mentions: NDArray[np.int64],
        chances: NDArray[np.float64],
        fit: Counter[int],
        evidence: Evidence,
    ) -> list[Link]:
        about, known = case.organism_evidence, case.evidence[name]
        hits = [known.hits[at] for at in output.listed[name].tolist() if at < len(known.hits)]
        entries = [hit.entry for hit in hits]
        chances = chances[mentions][:, [*range(len(hits)), -1]]
        named_beside = case.tensors["local"].numpy()[mentions, :, -1].max(1)
        chances = favour_organisms(chances, entries, about, named_beside)
        reasons = [name_reasons(hit, known, self.builder.kb.organisms) for hit in hits]
        if lesson := evidence.lessons.get(case.names[name]):
            suits = np.array([fit[entry.tax_id] + 1e-3 for entry in entries])
            chances = apply_lesson(chances, entries, lesson, suits)
            for entry, listed in zip(entries, reasons, strict=True):
                if votes := sum(n for e, n in lesson.entries if e.family == entry.family):
                    listed.append(f"chosen in {count(max(1, round(votes)), 'other article')}")

        @cache
        def all_reasons(at: int, caption: int) -> tuple[str, ...]:
            return (*reasons[at], *organism_reasons(entries[at].tax_id, about, caption))

        attention = output.attention.numpy()
        orders = np.argsort(-chances[:, :-1], 1, kind="stable")[:, :SHOWN].tolist()
        links = []
        for mention, row, order in zip(mentions.tolist(), chances.tolist(), orders, strict=True):
            caption, sides = case.places[mention].caption, case.sides[mention]
            candidates = [
                Candidate(
                    entries[at],
                    row[at],
                    all_reasons(at, caption),
                    partial(_attention, sides, attention, mention, at),
                )
                for at in order
            ]
            links.append(Link(tuple(candidates), row[-1]))
        return links

    def save(self, folder: Path) -> None:
        builder = self.builder
        about = {
            "settings": self.settings.model_dump(),
            "words": builder.words.article_counts,
            "memory": builder.memory.to_json(),
            "organism_words": builder.classifier.words.article_counts,
            "organisms": builder.classifier.organisms,
        }
        tensors = {**self.network.state_dict(), "organism_weights": builder.classifier.weights}
        write_weights(folder / FILE_NAME, tensors, about)

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase) -> "Linker":
        tensors, about = read_weights(folder / FILE_NAME)
        settings = LinkerSettings(**about["settings"])
        classifier = OrganismClassifier(
            Vocabulary(about["organism_words"]),
            about["organisms"],
            tensors.pop("organism_weights").float(),
        )
        builder = InputBuilder(
            settings,
            kb,
            Memory(**about["memory"]),
            classifier,
            Vocabulary(about["words"]),
            open_context(settings.context, folder),
        )
        network = Network(builder)
        network.load_state_dict(tensors)
        return cls(builder, network.eval())


def _attention(
    sides: tuple[list[Word], list[Word]], weights: NDArray[np.float32], mention: int, place: int
) -> Attention:
    return tuple(
        (word.start, word.end, weight)
        for words, row in zip(sides, weights[mention, place].tolist(), strict=True)
        for word, weight in zip(words, row[len(row) - len(words) :], strict=True)
    )


def _pinned(case: LinkerInput, evidence: Evidence) -> torch.Tensor | None:
    """The hits in the families that curators chose for their names."""
    if not evidence.lessons:
        return None
    pinned = torch.zeros_like(case.tensors["present"])
    for row, name, known in zip(pinned, case.names, case.evidence, strict=True):
        if lesson := evidence.lessons.get(name):
            families = {entry.family for entry, _ in lesson.entries}
            plausible = case.organism_evidence.plausible()
            row[: len(known.hits)] = torch.tensor(
                [h.entry.family in families and h.entry.tax_id in plausible for h in known.hits]
            )
    return pinned


def _organism_fit(case: LinkerInput, output: Output, chances: NDArray[np.float64]) -> Counter[int]:
    """How well each organism suits the article, from its words and all its likely entries."""
    organism_of = case.tensors["organism_of"].gather(1, output.listed)[case.tensors["name_of"]]
    votes = np.bincount(organism_of.flatten(), chances[:, :-1].flatten(), len(case.organisms))
    fit = votes / (votes.sum() + 1) + case.organism_evidence.suitability(case.organisms)
    return Counter(dict(zip(case.organisms, fit**2, strict=True)))
