"""What the network makes a shortlisted entry's vector of: its organism, and its full name."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import MODEL_ORGANISMS, Organisms
from bioid_core.linker.ranking.features.organisms import GROUPS
from bioid_core.networks.vocabulary import PADDING, UNKNOWN, Vocabulary

ORGANISM_CLASSES = (*MODEL_ORGANISMS, *GROUPS, "other")

_CACHED_ENTRIES = 15_000
_DESCRIBING_WORDS = 6
_WORD = re.compile("[a-z]{3,}")


class Descriptions:
    def __init__(self, organisms: Organisms, words: Vocabulary) -> None:
        self._organisms, self._words = organisms, words
        self._description = lru_cache(_CACHED_ENTRIES)(self._describe)

    def of(self, entries: Sequence[Entry]) -> dict[str, torch.Tensor]:
        rows = [self._description(entry.tax_id, entry.name) for entry in entries]
        table = torch.from_numpy(np.array(rows, np.int64).reshape(-1, 1 + _DESCRIBING_WORDS))
        return {"organisms": table[:, 0], "words": table[:, 1:]}

    def _describe(self, tax_id: int, name: str) -> list[int]:
        organism = self._organisms.get(tax_id)
        kinds = tax_id, organism and organism.group, "other"
        kind = next(ORGANISM_CLASSES.index(each) for each in kinds if each in ORGANISM_CLASSES)
        words = [n for n in self._words.numbers(_WORD.findall(name.lower())) if n != UNKNOWN]
        return [kind, *(words + [PADDING] * _DESCRIBING_WORDS)[:_DESCRIBING_WORDS]]
