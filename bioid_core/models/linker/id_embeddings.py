"""The paper's ID-embedding autoencoder (eq. 12-16), for any entry of any knowledge base.

A variant is one name of one entry. The paper stores a diagonal matrix for each variant. Here they
are computed from the variant's name, source and organism, so entries never trained on have them.
"""

import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import nn

from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import SOURCES, Entry
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.models.embeddings.vocabulary import UNKNOWN, Vocabulary
from bioid_core.models.fitting import Plan, TrainingMonitor, fit
from bioid_core.models.recognizer.features import number

ALPHA = BETA = 0.5

_SHORT_SOURCES = SOURCES[:2]
_HASHED_ROWS = 2048
_GROUPS = {
    (tax_id, source): 2 * at + side
    for at, tax_id in enumerate((None, *MODEL_ORGANISMS))
    for side, source in enumerate(_SHORT_SOURCES)
}
_BATCH_NAMES = 24
_CACHED_ENTRIES = 30_000
_TUNED_ROWS, _TUNED_WIDTH = 32_768, 8


@dataclass(frozen=True)
class Graph:
    """Some entries, their variants, and the names behind those."""

    entry_count: int
    names: list[str]
    name_of: torch.Tensor
    entry_of: torch.Tensor
    group_of: torch.Tensor
    """These three have a value for each variant."""
    bearers: torch.Tensor
    """Rows of name, group and count: all the knowledge base's variants of the names."""


def _group(tax_id: int, source: str) -> int:
    return _GROUPS.get((tax_id, source), _GROUPS[None, source])


class IdEmbeddings(nn.Module):
    vectors: torch.Tensor

    def __init__(self, kb: KnowledgeBase, words: Vocabulary, width: int) -> None:
        super().__init__()
        self._words = words
        self._kb = kb
        self._bearers = lru_cache(_CACHED_ENTRIES)(self._read_bearers)
        self._known: dict[str, np.ndarray] = {}
        # Word vectors, and then rows that stand in for the pieces of unknown names.
        self.register_buffer("vectors", torch.randn(len(words) + _HASHED_ROWS, width))
        # A slope and an offset for each group, for E and for D.
        self.encoder = nn.Parameter(torch.zeros(2, len(_GROUPS), width))
        self.decoder = nn.Parameter(torch.zeros(2, len(_GROUPS), width))

    def look_up(self, entries: Sequence[Entry]) -> torch.Tensor:
        """Entries × width, once training is over."""
        known = self._known if len(self._known) < _CACHED_ENTRIES else {}
        if new := {entry.key: entry for entry in entries if entry.key not in known}:
            with torch.no_grad():
                _, _, embeddings = self.encode(self.graph(list(new.values())))
            known.update(zip(new, embeddings.cpu().numpy(), strict=True))
        self._known = known
        rows = np.array([known[entry.key] for entry in entries], dtype=np.float32)
        return torch.from_numpy(rows.reshape(-1, self.vectors.shape[1])).to(self.vectors.device)

    def graph(self, entries: Sequence[Entry]) -> Graph:
        variants = [
            (squeezed.lower(), at, _group(entry.tax_id, source))
            for at, entry in enumerate(entries)
            for squeezed, (source, _) in entry.names(_SHORT_SOURCES).items()
        ]
        names, name_of = number(name for name, _, _ in variants)
        bearers = [(at, *row) for at, name in enumerate(names) for row in self._bearers(name)]
        columns = np.array([row[1:] for row in variants], dtype=np.int64).reshape(-1, 2).T
        arrays = name_of, *columns, np.array(bearers, dtype=np.int64).reshape(-1, 3)
        return Graph(
            len(entries), names, *(torch.from_numpy(a).to(self.vectors.device) for a in arrays)
        )

    def encode(self, graph: Graph) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The names' vectors m, the variants' diagonals E, and the entries' embeddings s."""
        mentions = self._mention_vectors(graph.names)
        names, groups, counts = graph.bearers.T
        shares = counts[:, None] * _strength(self.encoder, groups, mentions[names])
        totals = _sum_by(shares, names, len(graph.names))[graph.name_of]
        own = _strength(self.encoder, graph.group_of, mentions[graph.name_of])
        diagonals = own / torch.maximum(totals, own)
        variants = diagonals * mentions[graph.name_of]
        return mentions, diagonals, _sum_by(variants, graph.entry_of, graph.entry_count)

    def decoding_diagonals(self, graph: Graph, mentions: torch.Tensor) -> torch.Tensor:
        """Each variant's D; they sum to one over an entry's variants."""
        own = _strength(self.decoder, graph.group_of, mentions[graph.name_of])
        return own / _sum_by(own, graph.entry_of, graph.entry_count)[graph.entry_of]

    def loss(self, graph: Graph, whole: torch.Tensor) -> torch.Tensor:
        """Eq. 16. `whole` marks the names of which the graph holds every variant."""
        mentions, diagonals, embeddings = self.encode(graph)
        decoded = self.decoding_diagonals(graph, mentions) * embeddings[graph.entry_of]
        rebuilt = _sum_by(decoded, graph.name_of, len(graph.names))
        variants = diagonals * mentions[graph.name_of]
        return (
            ALPHA * (rebuilt - mentions)[whole].norm(dim=1).mean()
            + BETA * (variants - decoded).norm(dim=1).mean()
        )

    def learn(
        self, names: Sequence[str], *, steps: int, seed: int, monitor: TrainingMonitor
    ) -> None:
        """Fit E and D on the entries that bear these folded names."""
        names = [name for name in names if 0 < sum(n for _, n in self._bearers(name)) < 40]

        def loss_of(batch: list[str], chance: random.Random) -> torch.Tensor:
            matches = (match for name in batch for match in self._kb.named(name))
            graph = self.graph(list({m.entry.key: m.entry for m in matches}.values()))
            return self.loss(graph, torch.tensor([name in batch for name in graph.names]))

        def batches(chance: random.Random) -> list[list[str]]:
            return [chance.sample(names, min(_BATCH_NAMES, len(names))) for _ in range(steps)]

        if names and steps:
            plan = Plan(
                part="ID embeddings", optimizer="adamw", learning_rate=0.05, epochs=1, seed=seed
            )
            quiet = TrainingMonitor(progress=monitor.progress, loss=monitor.loss)
            fit(self, plan, batches=batches, loss_of=loss_of, monitor=quiet)
        self._known = {}

    def _read_bearers(self, name: str) -> list[tuple[int, int]]:
        rows = self._kb.bearers(name)
        return [(_group(tax, source), n) for tax, source, n in rows if source in _SHORT_SOURCES]

    def _mention_vectors(self, names: Sequence[str]) -> torch.Tensor:
        """A name's word vector, or the mean of rows for the name and its start."""
        known = self._words.numbers(names)
        hashed = [[zlib.crc32(p.encode("utf-8", "replace")) for p in (n, n[:3])] for n in names]
        rows = len(self._words) + np.array(hashed, dtype=np.int64).reshape(-1, 2) % _HASHED_ROWS
        rows = np.where(known[:, None] == UNKNOWN, rows, known[:, None])
        return self.vectors[rows].mean(1)


class Tuning(nn.Module):
    """Stands in for fine-tuning stored embeddings: a learned shift for an entry and its organism.

    The shifts are narrow and found by hashing, so that a million entries need no million rows.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(_TUNED_ROWS, _TUNED_WIDTH))
        self.organisms = nn.Parameter(torch.randn(len(_GROUPS), width) / width**0.5)
        self.widen = nn.Linear(_TUNED_WIDTH, width, bias=False)

    def forward(self, entries: Sequence[Entry]) -> torch.Tensor:
        rows = [zlib.crc32(entry.key.encode()) % _TUNED_ROWS for entry in entries]
        groups = [_group(entry.tax_id, _SHORT_SOURCES[0]) for entry in entries]
        return self.widen(self.rows[rows]) + self.organisms[groups]


def _strength(weights: torch.Tensor, groups: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
    return (weights[0, groups] * vectors + weights[1, groups]).clamp(-10, 10).exp()


def _sum_by(values: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    return values.new_zeros(count, values.shape[1]).index_add(0, groups, values)
