"""The CRF's loss, from pytorch-crf."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch.func import functional_call
from torch.nn.functional import pad
from torchcrf import CRF

from bioid_core.recognizer.decoding import BLANK, IMPOSSIBLE, OUTSIDE, TAG_COUNT


class Chain(NamedTuple):
    """One of the network's taggings, with a row for each token."""

    scores: torch.Tensor
    transitions: torch.Tensor
    tags: torch.Tensor
    """The right ones. A caption whose tags are negative is left out."""


def crf_losses(chains: Sequence[Chain], grid: torch.Tensor) -> torch.Tensor:
    """For each chain, minus the log-probability of its tags.

    The library's time is that of its loop over steps. So all chains go through it at once, each
    in rows of its own and with tags of its own.
    """
    emissions, wanted, tag_count = [], [], TAG_COUNT * len(chains)
    for first, (scores, _, tags) in zip(range(0, tag_count, TAG_COUNT), chains, strict=True):
        steps = torch.where(tags[grid] < 0, -1, grid).T
        own = torch.vstack([scores, scores.new_tensor(BLANK)])[steps]
        emissions.append(pad(own, (first, tag_count - TAG_COUNT - first), value=IMPOSSIBLE))
        wanted.append(first + torch.where(steps < 0, OUTSIDE, tags[steps]))
    with torch.device("meta"):  # It only lends its arithmetic; the weights are the network's.
        crf = CRF(tag_count)
    # Rows begin and end with a blank, so the first and last tags need no weights.
    weights = dict.fromkeys(("start_transitions", "end_transitions"), scores.new_zeros(tag_count))
    weights["transitions"] = torch.block_diag(*(chain.transitions for chain in chains))
    rows = torch.hstack(wanted)
    given = torch.hstack(emissions), rows, torch.ones_like(rows, dtype=torch.bool), "none"
    likelihoods: torch.Tensor = functional_call(crf, weights, given)
    return -likelihoods.view(len(chains), -1).sum(1)
