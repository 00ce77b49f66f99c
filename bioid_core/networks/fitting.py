"""What all training loops share: the device, the optimizer, checkpoints and progress."""

import hashlib
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent

Batch = TypeVar("Batch")

_WARM_UP = 0.08
_LARGEST_GRADIENT = 2.0


@dataclass(frozen=True, kw_only=True)
class TrainingMonitor:
    """Where a training run reports and saves."""

    progress: Progress = silent
    loss: Callable[[str, float], None] = lambda part, loss: None
    checkpoints: Path | None = None
    """A run that finds its own checkpoint here goes on from it."""

    def checkpoint(self, part: str) -> Path | None:
        return self.checkpoints / f"{part}.checkpoint" if self.checkpoints else None


@dataclass(frozen=True, kw_only=True)
class Plan:
    part: str
    optimizer: str
    learning_rate: float
    epochs: int
    seed: int
    identity: str = ""
    """Settings and data; a checkpoint made with others is ignored."""
    pull_back: float = 0.0
    """The share of its distance from the starting weights that each step takes back."""


def fingerprint(*parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        for item in part:
            digest.update(repr(item).encode("utf-8", "replace"))
    return digest.hexdigest()


def half_precision(device: torch.device) -> torch.autocast:
    """For training: halves the time of large layers on processors with bfloat16 instructions."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported())
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16)


def fit(
    network: nn.Module,
    plan: Plan,
    *,
    batches: Callable[[random.Random], Sequence[Batch]],
    loss_of: Callable[[Batch, random.Random], torch.Tensor],
    monitor: TrainingMonitor,
) -> None:
    """Train on a GPU if there is one, and leave the network on the CPU, ready for use."""
    network.to("cuda" if torch.cuda.is_available() else "cpu").train()
    torch.set_flush_denormal(True)  # Tiny gradients otherwise slow a CPU down severalfold.
    weights = [each for each in network.parameters() if each.requires_grad]
    starts = [each.detach().clone() for each in weights] if plan.pull_back else []
    optimizer = _optimizer(plan, weights)
    checkpoint = monitor.checkpoint(plan.part)
    for epoch in range(_resume(checkpoint, plan, network, optimizer), plan.epochs):
        # Seeding each epoch makes a resumed run equal an unbroken one.
        chance = random.Random(f"{plan.seed} {epoch}")
        torch.manual_seed(chance.getrandbits(32))
        todo = batches(chance)
        for number, batch in enumerate(todo, 1):
            done = (epoch + number / len(todo)) / plan.epochs
            if plan.optimizer == "adamw":
                rate = max(0.01, min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
                optimizer.param_groups[0]["lr"] = plan.learning_rate * rate
            loss = loss_of(batch, chance)
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(weights, _LARGEST_GRADIENT, foreach=True)
            optimizer.step()
            if starts:
                with torch.no_grad():
                    torch._foreach_lerp_(list(weights), starts, plan.pull_back)
            monitor.loss(plan.part, loss.item())
            monitor.progress(f"Training the {plan.part}, epoch {epoch + 1} of {plan.epochs}", done)
        if checkpoint:
            _save(checkpoint, plan, epoch + 1, network, optimizer)
    torch.set_flush_denormal(False)
    network.cpu().eval()


def _optimizer(plan: Plan, weights: list[nn.Parameter]) -> torch.optim.Optimizer:
    if plan.optimizer == "rmsprop":
        return torch.optim.RMSprop(weights, plan.learning_rate, alpha=0.9, foreach=True)
    if plan.optimizer == "adagrad":
        return torch.optim.Adagrad(weights, plan.learning_rate, foreach=True)
    decay = 0.0 if plan.pull_back else 0.05
    return torch.optim.AdamW(weights, plan.learning_rate, weight_decay=decay, fused=True)


def _save(
    path: Path, plan: Plan, epochs: int, network: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items()}
    write_weights(path, tensors, {"plan": repr(plan), "epochs": epochs}, half=False)


def _resume(
    path: Path | None, plan: Plan, network: nn.Module, optimizer: torch.optim.Optimizer
) -> int:
    """Load the checkpoint of this very plan, if there is one, and say how many epochs it holds."""
    if path is None or not path.exists():
        return 0
    try:
        tensors, about = read_weights(path)
    except InputError:
        return 0  # A checkpoint only saves time, so a damaged one is no reason to stop.
    if about.get("plan") != repr(plan):
        return 0
    groups: dict[str, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    network.load_state_dict(groups.pop("network"))
    states = {int(number): state for number, state in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
    return int(about["epochs"])
