"""A quicker stand-in for a trained LSTM, which sees only the main directions of its input.

Multiplying the input by its weights is most of an LSTM's work. On real text those products lie
close to a small subspace, so two thin matrices can take the place of the one wide matrix.
This serves stored models of the plain architecture; the projected one learns its thin matrices.
"""

from typing import NamedTuple

import torch
from torch import nn


class LowRankLstm(NamedTuple):
    projection: torch.Tensor
    """Input width × rank."""
    lstm: nn.LSTM


def narrowed(lstm: nn.LSTM, spread: torch.Tensor, rank: int) -> LowRankLstm:
    """The closest one of this rank, by the squared error of its gates.

    `spread` is a square root of the second moments of its inputs in training.
    """
    weights = lstm.state_dict()
    wide = torch.cat([weights["weight_ih_l0"], weights["weight_ih_l0_reverse"]])
    reached = (wide @ spread).double()
    main = torch.linalg.eigh(reached.T @ reached).eigenvectors[:, -rank:]
    basis = torch.linalg.qr((reached @ main).float()).Q.contiguous()
    weights["weight_ih_l0"], weights["weight_ih_l0_reverse"] = basis.chunk(2)
    thin = nn.LSTM(rank, lstm.hidden_size, batch_first=True, bidirectional=True)
    thin.load_state_dict(weights)
    return LowRankLstm(wide.T @ basis, thin.eval())
