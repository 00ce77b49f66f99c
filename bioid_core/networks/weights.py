"""A trained part as one safetensors file: tensors, and JSON for everything else."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from bioid_core.support.errors import InputError
from bioid_core.support.files import check_format, damaged, write_file

FORMAT_VERSION = 3
"""From 2 on, a model names the parts that it is built of. From 3 on, it has fewer settings."""
CONTEXT_FILE = "language_model.safetensors"
"""Beside the two models, where they read with a language model."""
AFTER_DAMAGE = "Put back a copy, or go back with `bioid models rollback`."


def write_weights(
    path: Path, tensors: Mapping[str, torch.Tensor], about: Mapping[str, Any], *, half: bool = True
) -> None:
    """Replace `path` in one step. Half precision halves the file and changes no score."""
    stored = {
        name: (tensor.half() if half and tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in tensors.items()
    }
    text = json.dumps({"format": FORMAT_VERSION, **about}, separators=(",", ":"))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, save(stored, metadata={"about": text}))


def read_weights(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["about"])
            check_format(path, about["format"], FORMAT_VERSION)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except FileNotFoundError as error:
        raise InputError(f"{path.parent} holds no model: {path.name} is missing.") from error
    except (OSError, SafetensorError, json.JSONDecodeError, KeyError, TypeError) as error:
        raise damaged(path, error, AFTER_DAMAGE) from error
    # A sum is far quicker than a look at each number, and one bad number spoils it.
    if not all(tensor.sum(dtype=torch.float32).isfinite() for tensor in tensors.values()):
        raise damaged(path, "some of its weights are not finite numbers", AFTER_DAMAGE)
    return tensors, about
