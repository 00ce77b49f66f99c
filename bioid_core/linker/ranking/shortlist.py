"""Ranks each name's candidates on evidence, jointly over the article.

In each round every name votes for the organisms and families of its likely entries, and the next
round sees the other names' votes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import nn

WIDTH = 64
IMPOSSIBLE = -1e4

_ROUNDS = 3
_VOTE_COLUMNS = 8


class Ranking(NamedTuple):
    rounds: list[torch.Tensor]
    """Names × candidates and then "no ID": the scores after each round."""
    states: torch.Tensor
    """Names × candidates × WIDTH."""


def sum_votes(chances: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    """Rows × groups, from rows × candidates."""
    return chances.new_zeros(len(chances), count).scatter_add(1, groups, chances)


class Shortlist(nn.Module):
    def __init__(self, candidate_width: int, name_width: int, dropout: float) -> None:
        super().__init__()
        self.candidate = nn.Linear(candidate_width, 2 * WIDTH)
        self.name = nn.Linear(name_width, 2 * WIDTH)
        self.votes = nn.Linear(_VOTE_COLUMNS, 2 * WIDTH)
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH), nn.ReLU())
        self.score = nn.Linear(WIDTH, 1)
        self.direct = nn.Linear(candidate_width, 1)
        self.no_id = nn.Sequential(nn.Linear(name_width, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.dropout = nn.Dropout(dropout)

    def forward(self, inputs: Mapping[str, torch.Tensor]) -> Ranking:
        present = inputs["present"]
        owner = present.nonzero()[:, 0]
        base = self.candidate(inputs["candidates"]) + self.name(inputs["names"])[owner]
        kept = self.dropout(torch.ones_like(base)) if self.training else None
        direct, no_id = self.direct(inputs["candidates"]), self.no_id(inputs["names"])
        votes = base.new_zeros(len(base), self.votes.in_features)
        together = _together(inputs)
        rounds: list[torch.Tensor] = []
        for _ in range(_ROUNDS):
            if rounds:
                votes = _votes(rounds[-1].detach().softmax(1)[:, :-1], inputs, together)[present]
            summed = base + self.votes(votes)
            states = self.hidden(summed if kept is None else summed * kept)
            scores = base.new_full(present.shape, IMPOSSIBLE)
            scores = scores.masked_scatter(present, self.score(states) + direct)
            rounds.append(torch.cat([scores, no_id], 1))
        grid = base.new_zeros(*present.shape, WIDTH).masked_scatter(present[..., None], states)
        return Ranking(rounds, grid)


def _together(inputs: Mapping[str, torch.Tensor]) -> torch.Tensor:
    """Names × other names: the share of a name's panels that the other is in."""
    name_of, panel_of = inputs["name_of"], inputs["panel_of"]
    occurs = inputs["names"].new_zeros(len(inputs["names"]), int(panel_of.max()) + 1)
    occurs[name_of, panel_of] = 1
    return (occurs @ occurs.T / occurs.sum(1, keepdim=True)).fill_diagonal_(0)


def _votes(
    chances: torch.Tensor, inputs: Mapping[str, torch.Tensor], together: torch.Tensor
) -> torch.Tensor:
    organism_of, family_of = inputs["organism_of"], inputs["family_of"]
    organisms = sum_votes(chances, organism_of, inputs["local"].shape[1])
    families = sum_votes(chances, family_of, int(family_of.max()) + 1)
    others = (organisms.sum(0) - organisms).clamp(min=0)
    total = others.sum(1, keepdim=True)
    share = others.gather(1, organism_of) / (total + 0.5)
    columns = [
        share,
        (share + 0.01).log() / 3,
        total.log1p().expand_as(share) / 2,
        (families.sum(0) - families).gather(1, family_of).clamp(0, 2),
        families.gather(1, family_of),
    ]
    # The votes of the names in the same panels, and those of the sure names.
    sure = organisms**4
    for votes in (together @ organisms, (sure.sum(0) - sure).clamp(min=0)):
        columns.append(votes.gather(1, organism_of) / (votes.sum(1, keepdim=True) + 0.3))
    columns.append(organisms.gather(1, organism_of))
    return torch.stack(columns, 2)
