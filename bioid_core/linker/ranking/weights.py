"""The few weights that turn the network's scores into a gene, an organism and "no ID".

`tools/fit_linker_weights.py` fits them. They hold for every trained network of the shipped kind.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

FILE = Path(__file__).with_name("weights.json")


class Weights(NamedTuple):
    """Each by the name of its column; a column without one does not count."""

    gene: Mapping[str, float]
    organism: Mapping[str, float]
    no_id: Mapping[str, float]


NETWORK_ALONE = Weights({"network": 1}, {"network": 1}, {"network": 1, "known, network": 1})


@cache
def shipped_weights() -> Weights:
    return Weights(**json.loads(FILE.read_text("utf-8")))


def weighted(columns: Mapping[str, Any], weights: Mapping[str, float]) -> Any:
    return sum(weights[name] * column for name, column in columns.items() if name in weights)
