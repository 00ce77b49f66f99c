"""The projected network's sums in a cheaper order, for processors without bfloat16.

A linear layer over joined inputs is the sum of one over each. So what depends only on a token's
word is worked out once for the word, flags are looked up, and nothing wide is copied together.
"""

from typing import TYPE_CHECKING, cast

import numpy as np
import torch
from torch import nn

from bioid_core.recognizer.encoders import Encoder, Flags, Inputs, Speller

if TYPE_CHECKING:
    from bioid_core.recognizer.network import Network

_OF_THE_WORD = ("words", "whole_words", "character_cnn", "character_bilstm")


def read_quickly(network: "Network", inputs: Inputs) -> torch.Tensor:
    """What `Network._read` gives, but for rounding."""
    grid = inputs["grid"].T  # The LSTM's kernel takes steps × rows.
    cells = grid.flatten()
    rows, blanks = cells.clamp(min=0), (cells < 0).nonzero()[:, 0]
    places = torch.empty(len(inputs["pool_of"]) + 1, dtype=torch.long)
    places[cells] = torch.arange(len(cells))
    states = None
    for layer, lstm in enumerate(network.lstms):
        linear, norm = cast(nn.Sequential, network.projections[layer])
        if states is None:
            sums = _embedded(network, cast(nn.Linear, linear), inputs)
        elif network.settings.article_pooling and layer == len(network.lstms) - 1:
            sums = _pooled(network, cast(nn.Linear, linear), states, inputs["pool_of"])
        else:
            sums = linear(states)
        given = norm(sums)
        laid_out = given.index_select(0, rows).index_fill_(0, blanks, 0)
        read = lstm(laid_out.view(*grid.shape, -1).transpose(0, 1))[0].transpose(0, 1)
        states = read.flatten(0, 1).index_select(0, places[:-1])
    assert states is not None
    of_states, of_given = network.dense.weight.T.split([states.shape[1], given.shape[1]])
    return torch.addmm(network.dense.bias, states, of_states).addmm_(given, of_given).relu_()


def _embedded(network: "Network", linear: nn.Linear, inputs: Inputs) -> torch.Tensor:
    twin_of = inputs["twin_of"]
    examples = torch.empty(int(twin_of.max()) + 1, dtype=torch.long)
    examples[twin_of] = torch.arange(len(twin_of))
    of_examples = {"spelling_of": inputs["spelling_of"][examples]}
    by_word = linear.bias.repeat(len(examples), 1)
    flags, flag_weights, others, start = [], [], [], 0
    for name, encoder in network.encoders.items():
        weights = linear.weight.T[start : start + cast(Encoder, encoder).width]
        start += len(weights)
        if isinstance(encoder, Flags):
            flags.append(inputs[name].numpy().view(np.bool_))
            flag_weights.append(weights)
        elif name in _OF_THE_WORD:
            values = inputs[name] if isinstance(encoder, Speller) else inputs[name][examples]
            by_word.addmm_(encoder(values, of_examples), weights)
        else:
            others.append((encoder(inputs[name], inputs).float(), weights))
        if name == "touches":
            by_word += linear.weight[:, start : start + network.filling].sum(1)
            start += network.filling
    table = torch.cat(flag_weights)
    tokens, raised = np.divmod(np.flatnonzero(np.hstack(flags)), len(table))
    firsts = torch.from_numpy(tokens.searchsorted(np.arange(len(twin_of))))
    sums = nn.functional.embedding_bag(torch.from_numpy(raised), table, firsts, mode="sum")
    for vectors, weights in others:
        sums.addmm_(vectors, weights)
    return sums.add_(by_word.index_select(0, twin_of))


def _pooled(
    network: "Network", linear: nn.Linear, states: torch.Tensor, groups: torch.Tensor
) -> torch.Tensor:
    to_pool, width = network.to_pool, states.shape[1]
    of_states, of_pools = linear.weight.split([width, linear.in_features - width], 1)
    own, shared = nn.functional.linear(
        states, torch.cat([of_states, to_pool.weight]), torch.cat([linear.bias, to_pool.bias])
    ).split([linear.out_features, to_pool.out_features], 1)
    counts = torch.bincount(groups)[:, None].float()
    sums = shared.new_zeros(len(counts), shared.shape[1]).index_add_(0, groups, shared.sigmoid())
    pools = torch.cat([2 * sums / counts - 1, 1 - 1 / counts], 1)
    return (pools @ of_pools.T).index_select(0, groups).add_(own)
