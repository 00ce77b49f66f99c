"""What annotated captions ask of each of the recognizer's outputs."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from bioid_core.recognizer.decoding import BEGIN, END, INSIDE, OUTSIDE, SINGLE
from bioid_core.recognizer.entities import FOUND_TYPES
from bioid_core.recognizer.features import Features
from bioid_core.recognizer.network import ENTITY_TYPES, Scores
from bioid_core.recognizer.recognizer import Recognizer
from bioid_core.recognizer.tokenizing import Numbers, Tokens
from bioid_core.recognizer.training.crf import Chain, crf_losses
from bioid_core.text.captions import ROLES

_KIND_WEIGHT = 0.3
_UNKNOWN = -1
_ROLE_NUMBERS: dict[str | None, int] = {role: at for at, role in enumerate(ROLES)}


class Labels(NamedTuple):
    """A row for each token; _UNKNOWN where the captions do not say."""

    genes: Numbers
    kind: Numbers
    roles: Numbers
    entities: Numbers
    types: Numbers


def loss_of(
    recognizer: Recognizer, features: Features, scores: Scores, has_entities: NDArray[np.bool_]
) -> torch.Tensor:
    """`has_entities` says of each article whether its other entities were labelled at all."""
    settings, network = recognizer.settings, recognizer.network
    device = network.dense.weight.device
    labels = labels_of(features.tokens, has_entities)

    def choice(logits: torch.Tensor, wanted: Numbers) -> torch.Tensor:
        target = torch.from_numpy(wanted).to(device)
        return functional.cross_entropy(logits, target, ignore_index=_UNKNOWN, reduction="sum")

    chains = [
        Chain(scores[name], transitions, torch.from_numpy(getattr(labels, name)).to(device))
        for name, transitions in network.transitions.items()
    ]
    of_chains = crf_losses(chains, features.tensors["grid"].to(device))
    weights = [1.0 if name == "genes" else settings.other_entities for name in network.transitions]
    loss = of_chains @ of_chains.new_tensor(weights)
    loss = loss + _KIND_WEIGHT * choice(functional.pad(scores["kind"], (1, 0)), labels.kind)
    if settings.other_entities:
        loss = loss + settings.other_entities * choice(scores["types"], labels.types)
    if "roles" in scores:
        loss = loss + settings.roles * choice(scores["roles"], labels.roles)
    return loss


def labels_of(tokens: Tokens, has_entities: NDArray[np.bool_]) -> Labels:
    """Of spans that overlap, the first counts."""
    labels = Labels(*np.full((len(Labels._fields), len(tokens)), _UNKNOWN))
    genes = [(at, a) for at, c in enumerate(tokens.captions) for a in c.annotations]
    places = tokens.covering([(at, each.start, each.end) for at, each in genes])
    for (_, gene), first, after in zip(genes, *places, strict=True):
        if _tag(labels.genes[first:after]):
            labels.kind[first:after] = gene.kind == "gene"
            labels.roles[first:after] = _ROLE_NUMBERS.get(gene.details.get("role"), _UNKNOWN)
    others = [(at, e) for at, c in enumerate(tokens.captions) for e in c.other_entities]
    places = tokens.covering([(at, each.start, each.end) for at, each in others])
    for (_, entity), first, after in zip(others, *places, strict=True):
        kind = entity.type
        labels.types[first:after] = ENTITY_TYPES.index(kind)
        if kind in FOUND_TYPES:
            _tag(labels.entities[first:after])

    labels.genes[labels.genes == _UNKNOWN] = OUTSIDE
    decided = has_entities[tokens.article_of]
    labels.entities[decided & (labels.entities == _UNKNOWN)] = OUTSIDE
    labels.types[decided & (labels.types == _UNKNOWN)] = ENTITY_TYPES.index("none")
    return labels


def _tag(tags: Numbers) -> bool:
    """Make these tokens one span, if they are free."""
    if not len(tags) or tags.max() != _UNKNOWN:
        return False
    tags[:] = [SINGLE] if len(tags) == 1 else [BEGIN, *[INSIDE] * (len(tags) - 2), END]
    return True
