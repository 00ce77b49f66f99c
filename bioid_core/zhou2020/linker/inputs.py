"""The inputs that only Zhou et al.'s linker has: ID embeddings, and a language model's states."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.inputs import InputBuilder, LinkerInput, Reading
from bioid_core.networks.vocabulary import UNKNOWN, Vocabulary
from bioid_core.support.numbering import number
from bioid_core.text.tokens import tokenize
from bioid_core.zhou2020.embeddings.context import Context
from bioid_core.zhou2020.linker import id_embeddings
from bioid_core.zhou2020.linker.id_embeddings import SHORT_SOURCES, Graph, IdEmbeddings, group
from bioid_core.zhou2020.linker.settings import PaperLinkerSettings

_CACHED_ENTRIES = 15_000


@dataclass(eq=False)
class PaperInputBuilder(InputBuilder):
    settings: PaperLinkerSettings
    context: Context | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variants = VariantReader(self.kb, self.words)

    def build(self, reading: Reading, told: Collection[int] = ()) -> LinkerInput:
        given = super().build(reading, told)
        if self.context:
            given.tensors["context"] = _layers(self.context, given)
        return given


def _layers(context: Context, given: LinkerInput) -> torch.Tensor:
    """Mentions × sides × words × layers × width; a word has its first token's states."""
    shape = *given.tensors["words"].shape, context.encoder.layer_count, context.encoder.width
    layers, texts = torch.zeros(shape, dtype=torch.half), given.about.texts
    read = {
        at: (context.layers(texts[at]), {t.start: n for n, t in enumerate(tokenize(texts[at]))})
        for at in {position.text for position in given.positions}
    }
    for row, position, pair in zip(layers, given.positions, given.sides, strict=True):
        states, tokens = read[position.text]
        for side, words in zip(row, pair, strict=True):
            side[len(side) - len(words) :] = states[[tokens[word.start] for word in words]]
    return layers


class VariantReader:
    """Reads entries' names from the knowledge base, as the autoencoder takes them."""

    def __init__(self, kb: KnowledgeBase, words: Vocabulary) -> None:
        self._kb, self._words = kb, words
        self._bearers = lru_cache(_CACHED_ENTRIES)(self._read_bearers)
        self._embedded: tuple[IdEmbeddings | None, dict[str, np.ndarray]] = None, {}

    def embeddings(
        self, entries: Sequence[Entry], trained: IdEmbeddings
    ) -> dict[str, torch.Tensor]:
        """The paper's ID embeddings, and the rows of their learned shifts."""
        owner, known = self._embedded
        if owner is not trained or len(known) > _CACHED_ENTRIES:
            self._embedded = _, known = trained, {}
        if new := {entry.key: entry for entry in entries if entry.key not in known}:
            with torch.no_grad():
                graph = self.graph(list(new.values()), trained.vectors.device)
                known.update(zip(new, trained.encode(graph)[2].cpu().numpy(), strict=True))
        vectors = np.array([known[entry.key] for entry in entries], dtype=np.float32)
        shifts = [_hash(entry.key) % id_embeddings.TUNED_ROWS for entry in entries]
        groups = [group(entry.tax_id, SHORT_SOURCES[0]) for entry in entries]
        return {
            "vectors": torch.from_numpy(vectors.reshape(-1, trained.vectors.shape[1])),
            "shifts": torch.tensor(shifts, dtype=torch.long),
            "groups": torch.tensor(groups, dtype=torch.long),
        }

    def graph(self, entries: Sequence[Entry], device: torch.device | str = "cpu") -> Graph:
        variants = [
            (squeezed.lower(), at, group(entry.tax_id, source))
            for at, entry in enumerate(entries)
            for squeezed, (source, _) in entry.names(SHORT_SOURCES).items()
        ]
        names, name_of = number(name for name, _, _ in variants)
        bearers = [(at, *row) for at, name in enumerate(names) for row in self._bearers(name)]
        columns = np.array([row[1:] for row in variants], dtype=np.int64).reshape(-1, 2).T
        arrays = self._rows(names), name_of, *columns, np.array(bearers, np.int64).reshape(-1, 3)
        return Graph(len(entries), names, *(torch.from_numpy(a).to(device) for a in arrays))

    def bearer_count(self, name: str) -> int:
        return sum(count for _, count in self._bearers(name))

    def _read_bearers(self, name: str) -> list[tuple[int, int]]:
        rows = self._kb.bearers(name)
        return [(group(tax, source), n) for tax, source, n in rows if source in SHORT_SOURCES]

    def _rows(self, names: Sequence[str]) -> np.ndarray:
        """A name's word, or else rows for the name and for its start."""
        known = self._words.numbers(names)[:, None]
        hashed = np.array([(_hash(name), _hash(name[:3])) for name in names], np.int64)
        rows = len(self._words) + hashed.reshape(-1, 2) % id_embeddings.HASHED_ROWS
        return np.where(known == UNKNOWN, rows, known)


def _hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))
