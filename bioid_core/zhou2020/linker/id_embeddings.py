"""The paper's ID-embedding autoencoder (eq. 12-16), for any entry of any knowledge base.

A variant is one name of one entry. The paper stores a diagonal matrix for each variant. Here they
are computed from the variant's name, source and organism, so entries never trained on have them.
"""

from dataclasses import dataclass

import torch
from torch import nn

from bioid_core.kb.entry import SOURCES
from bioid_core.kb.organisms import MODEL_ORGANISMS

ALPHA = BETA = 0.5

SHORT_SOURCES = SOURCES[:2]
HASHED_ROWS = 2048
TUNED_ROWS = 32_768

_GROUPS = {
    (tax_id, source): 2 * at + side
    for at, tax_id in enumerate((None, *MODEL_ORGANISMS))
    for side, source in enumerate(SHORT_SOURCES)
}
_TUNED_WIDTH = 8


@dataclass(frozen=True)
class Graph:
    """Some entries, their variants, and the names behind those."""

    entry_count: int
    names: list[str]
    rows: torch.Tensor
    """For each name, the two rows of word vectors whose mean stands for it."""
    name_of: torch.Tensor
    entry_of: torch.Tensor
    group_of: torch.Tensor
    """These three have a value for each variant."""
    bearers: torch.Tensor
    """Rows of name, group and count: all the knowledge base's variants of the names."""


def group(tax_id: int, source: str) -> int:
    return _GROUPS.get((tax_id, source), _GROUPS[None, source])


class IdEmbeddings(nn.Module):
    vectors: torch.Tensor

    def __init__(self, word_count: int, width: int) -> None:
        super().__init__()
        # Word vectors, and then rows that stand in for the pieces of unknown names.
        self.register_buffer("vectors", torch.randn(word_count + HASHED_ROWS, width))
        # A slope and an offset for each group, for E and for D.
        self.encoder = nn.Parameter(torch.zeros(2, len(_GROUPS), width))
        self.decoder = nn.Parameter(torch.zeros(2, len(_GROUPS), width))

    def encode(self, graph: Graph) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The names' vectors m, the variants' diagonals E, and the entries' embeddings s."""
        mentions = self.vectors[graph.rows].mean(1)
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


class Tuning(nn.Module):
    """Stands in for fine-tuning stored embeddings: a learned shift for an entry and its organism.

    The shifts are narrow and found by hashing, so that a million entries need no million rows.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(TUNED_ROWS, _TUNED_WIDTH))
        self.organisms = nn.Parameter(torch.randn(len(_GROUPS), width) / width**0.5)
        self.widen = nn.Linear(_TUNED_WIDTH, width, bias=False)

    def forward(self, rows: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
        return self.widen(self.rows[rows]) + self.organisms[groups]


def _strength(weights: torch.Tensor, groups: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
    return (weights[0, groups] * vectors + weights[1, groups]).clamp(-10, 10).exp()


def _sum_by(values: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    return values.new_zeros(count, values.shape[1]).index_add(0, groups, values)
