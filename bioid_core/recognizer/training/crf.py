"""The CRF's loss, for tags that may be only partly known.

The gradient is the difference of two sets of marginals. Working those out directly takes a
tenth of the time that autograd needs for the loop over steps.
"""

from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray

from bioid_core.recognizer.decoding import IMPOSSIBLE, emissions_of, forward_backward


def crf_loss(
    scores: torch.Tensor,
    transitions: torch.Tensor,
    grid: NDArray[np.int64],
    allowed: NDArray[np.bool_],
) -> torch.Tensor:
    """Minus the log-probability of all the paths that keep to the tokens' allowed tags."""
    return cast(torch.Tensor, _Loss.apply(scores, transitions, grid, allowed))


class _Loss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        scores: torch.Tensor,
        transitions: torch.Tensor,
        grid: NDArray[np.int64],
        allowed: NDArray[np.bool_],
    ) -> torch.Tensor:
        free, moves = scores.double().cpu().numpy(), transitions.double().exp().cpu().numpy()
        # Each row is there twice: with all its paths, and with the allowed ones.
        both = [emissions_of(each, grid) for each in (free, np.where(allowed, free, IMPOSSIBLE))]
        emissions, signs = np.hstack(both), np.repeat([1.0, -1.0], len(grid))
        peaks = emissions.max(2, keepdims=True)
        weights = np.exp(emissions - peaks)
        before, after = forward_backward(weights, moves)
        reached = before[:-1] @ moves
        loss = (np.log((reached * weights[1:]).sum(2)) + peaks[1:, :, 0]).sum(0) @ signs

        onward = after[1:] * (signs / (reached * after[1:]).sum(2))[..., None]
        marginals = np.add(*np.split(reached * onward, 2, axis=1))
        by_token = np.zeros((len(free) + 1, len(moves)))
        by_token[grid.T[1:]] = marginals
        by_move = moves * np.tensordot(before[:-1], onward, ((0, 1), (0, 1)))
        ctx.save_for_backward(scores.new_tensor(by_token[:-1]), transitions.new_tensor(by_move))
        return scores.new_tensor(loss)

    @staticmethod
    def backward(ctx: Any, *outer: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        return *(outer[0] * gradient for gradient in ctx.saved_tensors), None, None
