"""Reads from the knowledge base what the network makes a shortlisted entry's vector of."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.linker.ranking import id_embeddings
from bioid_core.linker.ranking.features.organisms import GROUPS
from bioid_core.linker.ranking.id_embeddings import SHORT_SOURCES, Graph, IdEmbeddings, group
from bioid_core.networks.vocabulary import PADDING, UNKNOWN, Vocabulary
from bioid_core.support.numbering import number

ORGANISM_CLASSES = (*MODEL_ORGANISMS, *GROUPS, "other")

_CACHED_ENTRIES = 15_000
_DESCRIBING_WORDS = 6
_WORD = re.compile("[a-z]{3,}")


class EntryReader:
    def __init__(self, kb: KnowledgeBase, words: Vocabulary) -> None:
        self._kb, self._words = kb, words
        self._bearers = lru_cache(_CACHED_ENTRIES)(self._read_bearers)
        self._description = lru_cache(_CACHED_ENTRIES)(self._describe)
        self._embedded: tuple[IdEmbeddings | None, dict[str, np.ndarray]] = None, {}

    def descriptions(self, entries: Sequence[Entry]) -> dict[str, torch.Tensor]:
        """Each entry's class of organism, and the words of its full name."""
        rows = [self._description(entry.tax_id, entry.name) for entry in entries]
        table = torch.from_numpy(np.array(rows, np.int64).reshape(-1, 1 + _DESCRIBING_WORDS))
        return {"organisms": table[:, 0], "words": table[:, 1:]}

    def embeddings(
        self, entries: Sequence[Entry], trained: IdEmbeddings
    ) -> dict[str, torch.Tensor]:
        """The paper's ID embeddings, and the rows of their learned shifts."""
        owner, known = self._embedded
        if owner is not trained or len(known) > _CACHED_ENTRIES:
            self._embedded = _, known = trained, {}
        if new := {entry.key: entry for entry in entries if entry.key not in known}:
            with torch.no_grad():
                graph = self.graph(list(new.values()), trained.vectors.device)
                known.update(zip(new, trained.encode(graph)[2].cpu().numpy(), strict=True))
        vectors = np.array([known[entry.key] for entry in entries], dtype=np.float32)
        shifts = [_hash(entry.key) % id_embeddings.TUNED_ROWS for entry in entries]
        groups = [group(entry.tax_id, SHORT_SOURCES[0]) for entry in entries]
        return {
            "vectors": torch.from_numpy(vectors.reshape(-1, trained.vectors.shape[1])),
            "shifts": torch.tensor(shifts, dtype=torch.long),
            "groups": torch.tensor(groups, dtype=torch.long),
        }

    def graph(self, entries: Sequence[Entry], device: torch.device | str = "cpu") -> Graph:
        variants = [
            (squeezed.lower(), at, group(entry.tax_id, source))
            for at, entry in enumerate(entries)
            for squeezed, (source, _) in entry.names(SHORT_SOURCES).items()
        ]
        names, name_of = number(name for name, _, _ in variants)
        bearers = [(at, *row) for at, name in enumerate(names) for row in self._bearers(name)]
        columns = np.array([row[1:] for row in variants], dtype=np.int64).reshape(-1, 2).T
        arrays = self._rows(names), name_of, *columns, np.array(bearers, np.int64).reshape(-1, 3)
        return Graph(len(entries), names, *(torch.from_numpy(a).to(device) for a in arrays))

    def bearer_count(self, name: str) -> int:
        return sum(count for _, count in self._bearers(name))

    def _read_bearers(self, name: str) -> list[tuple[int, int]]:
        rows = self._kb.bearers(name)
        return [(group(tax, source), n) for tax, source, n in rows if source in SHORT_SOURCES]

    def _rows(self, names: Sequence[str]) -> np.ndarray:
        """A name's word, or else rows for the name and for its start."""
        known = self._words.numbers(names)[:, None]
        hashed = np.array([(_hash(name), _hash(name[:3])) for name in names], np.int64)
        rows = len(self._words) + hashed.reshape(-1, 2) % id_embeddings.HASHED_ROWS
        return np.where(known == UNKNOWN, rows, known)

    def _describe(self, tax_id: int, name: str) -> list[int]:
        organism = self._kb.organisms.get(tax_id)
        kinds = tax_id, organism and organism.group, "other"
        kind = next(ORGANISM_CLASSES.index(each) for each in kinds if each in ORGANISM_CLASSES)
        words = [n for n in self._words.numbers(_WORD.findall(name.lower())) if n != UNKNOWN]
        return [kind, *(words + [PADDING] * _DESCRIBING_WORDS)[:_DESCRIBING_WORDS]]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))
