"""Narrows a trained network by least squares, which leaves training little to repair.

Layer by layer, it keeps the main directions or the most telling units, and fits their weights so
that on sample captions they give what they gave in the wide network.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from bioid_core.recognizer.encoders import Inputs
from bioid_core.recognizer.network import Network

_RIDGE = 1e-4


class Seen(NamedTuple):
    """A row for each place of the samples."""

    given: Tensor
    made: Tensor


@torch.no_grad()
def narrow(wide: Network, thin: Network, samples: Sequence[Inputs]) -> None:
    """Fill `thin`, which differs from `wide` only in its rank and hidden width."""
    thin.eval().encoders.load_state_dict(wide.encoders.state_dict())
    thin.transitions.load_state_dict(wide.transitions.state_dict())
    names = [
        n for n, m in wide.named_modules() if isinstance(m, nn.Linear | nn.LayerNorm | nn.LSTM)
    ]
    old = _watch(wide, names, samples)

    def given(name: str) -> Tensor:
        return _watch(thin, [name], samples)[name].given

    def refit(name: str, wanted: Tensor) -> None:
        weight, bias = _regress(given(name), wanted)
        thin.get_submodule(name).load_state_dict({"weight": weight, "bias": bias})

    for layer in range(len(wide.lstms)):
        if layer == len(wide.lstms) - 1:
            refit("to_pool", old["to_pool"].made)
        refit(
            name := f"projections.{layer}.0", _main_directions(old[name].made, thin.settings.rank)
        )
        name = f"lstms.{layer}"
        _narrow_lstm(wide.get_submodule(name), thin.get_submodule(name), old[name], given(name))
    units = _telling(old["output"].given, wide.output.weight, thin.settings.hidden_width)
    refit("dense", old["dense"].made[:, units])
    refit("output", old["output"].made)


def _narrow_lstm(wide: nn.Module, thin: nn.Module, old: Seen, given: Tensor) -> None:
    weights, narrowed, hidden = wide.state_dict(), {}, cast(int, wide.hidden_size)
    for side, states in zip(("l0", "l0_reverse"), old.made.chunk(2, 1), strict=True):
        of_input, of_state = weights[f"weight_ih_{side}"], weights[f"weight_hh_{side}"]
        units = _telling(states, torch.eye(hidden), cast(int, thin.hidden_size))
        gates = torch.cat([units + gate * hidden for gate in range(4)])
        for part, kept, whole, old_weights in (
            ("ih", given, old.given, of_input),
            ("hh", states[:, units], states, of_state),
        ):
            wanted = whole @ old_weights[gates].T + weights[f"bias_{part}_{side}"][gates]
            fitted = _regress(kept, wanted)
            narrowed[f"weight_{part}_{side}"], narrowed[f"bias_{part}_{side}"] = fitted
    thin.load_state_dict(narrowed)


def _watch(network: Network, names: Sequence[str], samples: Sequence[Inputs]) -> dict[str, Seen]:
    rows: dict[nn.Module, list[Seen]] = {network.get_submodule(name): [] for name in names}

    def note(module: nn.Module, given: tuple[Tensor], made: Tensor | tuple[Tensor, ...]) -> None:
        made = made[0] if isinstance(made, tuple) else made
        is_token = given[0].any(-1)  # An LSTM's rows have blanks.
        rows[module].append(Seen(given[0][is_token].float(), made[is_token].float()))

    with ExitStack() as hooks:
        for module in rows:
            hooks.enter_context(module.register_forward_hook(note))
        for each in samples:
            network(each)
    joined = (Seen(*map(torch.cat, zip(*seen, strict=True))) for seen in rows.values())
    return dict(zip(names, joined, strict=True))


def _regress(given: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """The weights and biases of the nearest linear layer."""
    centred = given - given.mean(0)
    spread = (centred.T @ centred).double() + _RIDGE * len(given) * torch.eye(given.shape[1])
    weights = torch.linalg.solve(spread, (centred.T @ wanted).double()).float()
    return weights.T, wanted.mean(0) - given.mean(0) @ weights


def _main_directions(values: Tensor, count: int) -> Tensor:
    """Laid out with a mean of zero in each row, so that a layer norm loses nothing of them."""
    normed = nn.functional.layer_norm(values, values.shape[1:])
    main = torch.linalg.eigh(normed.T @ normed).eigenvectors[:, 1 - count :]
    mixing = torch.linalg.qr(torch.hstack([torch.ones(count, 1), torch.randn(count, count - 1)])).Q
    return cast(Tensor, (values - values.mean(1, keepdim=True)) @ main @ mixing[:, 1:].T)


def _telling(states: Tensor, readers: Tensor, count: int) -> Tensor:
    """The units that in turn explain most of what `readers` take from all of them."""
    left = states.T.double().cov()
    chosen: list[int] = []
    for _ in range(count):
        gains = (readers.double() @ left).square().sum(0) / left.diag().clamp(min=1e-9)
        gains[chosen] = -1
        chosen.append(unit := int(gains.argmax()))
        left = left - left[unit].outer(left[unit]) / left[unit, unit].clamp(min=1e-9)
    return torch.tensor(chosen)
