"""Everything that an article's text says about its organisms."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.organisms import HUMAN, MODEL_ORGANISMS, MOUSE
from bioid_core.models.evidence import Evidence
from bioid_core.models.linker.cues import CueFinder, Word, words_of
from bioid_core.models.linker.organism_classifier import OrganismClassifier
from bioid_core.text.captions import Caption

ARTICLE_FEATURES = 14 + len(MODEL_ORGANISMS)
MENTION_FEATURES = 8

_PLAUSIBLE = 0.04
_NEAR, _ADJACENT = 40, 8
_NOTATION = re.compile(r"Δ|∆|[−–+-]/[−–+-]|::|>")

Array = NDArray[np.float32]


def bag_of(text: str, words: Sequence[Word]) -> set[str]:
    """The words, with capitalised ones also as written: `Atg5` is not `ATG5`."""
    bag = {word.text for word in words} | set(_NOTATION.findall(text))
    return bag | {text[w.start : w.end] for w in words if text[w.start].isupper()}


class OrganismEvidence:
    def __init__(
        self,
        captions: Sequence[Caption],
        evidence: Evidence,
        finder: CueFinder,
        classifier: OrganismClassifier,
    ) -> None:
        self.told = evidence.organisms
        self.chosen = Counter(entry.tax_id for _, entry in evidence.choices)
        # The title and abstract are read as one more caption, the last.
        self.texts = [c.text for c in captions] + [f"{captions[0].title} {captions[0].abstract}"]
        self.words = [words_of(text) for text in self.texts]
        pairs = list(zip(self.texts, self.words, strict=True))
        self.cues = [list(finder.find(*pair)) for pair in pairs]
        bags = [bag_of(*pair) for pair in pairs]
        self.bag = set().union(*bags)
        self._guesses = classifier.probabilities([*bags[:-1], self.bag])
        self._columns = {tax_id: at for at, tax_id in enumerate(classifier.organisms)}

    def plausible(self) -> tuple[int, ...]:
        """The organisms in which it is worth looking beyond exact names."""
        guessed = (o for o, at in self._columns.items() if self._guesses[-1, at] >= _PLAUSIBLE)
        cued = (cue.tax_id for cues in self.cues for cue in cues)
        return tuple(sorted({HUMAN, MOUSE, *self.told, *self.chosen, *guessed, *cued}))

    def suitability(self, organisms: Sequence[int]) -> Array:
        """A rough weight for each organism, from statements, cues and the classifier."""
        cues = self._cue_counts(organisms).sum((0, 2))
        told = np.array([3 * (tax_id in self.told) for tax_id in organisms], dtype=np.float32)
        return told + cues / (cues.sum() + 0.5) + self._guessed(organisms)[-1]

    def main_cue(self, tax_id: int, caption: int) -> str:
        """The word that points to the organism, in this caption or else the commonest."""
        for cue in self.cues[caption]:
            if cue.tax_id == tax_id:
                return self.texts[caption][cue.start : cue.end]
        return self._commonest_cues.get(tax_id, "")

    @cached_property
    def _commonest_cues(self) -> dict[int, str]:
        pairs = zip(self.texts, self.cues, strict=True)
        found = Counter((c.tax_id, text[c.start : c.end]) for text, cues in pairs for c in cues)
        return dict(key for key, _ in reversed(found.most_common()))

    def for_article(self, organisms: Sequence[int]) -> Array:
        """Organisms × ARTICLE_FEATURES."""
        counts = self._cue_counts(organisms).sum(0)
        guesses = self._guessed(organisms)[-1]
        told = np.array([tax_id in self.told for tax_id in organisms])
        chosen = np.array([self.chosen[tax_id] for tax_id in organisms])
        everywhere = np.ones(len(organisms))
        columns = [
            *np.log1p(counts.T) / 2,
            *(counts / (counts.sum(0) + 0.5)).T,
            counts.sum(1) / (counts.sum() + 0.5),
            guesses,
            np.log(guesses + 1e-3) / 4,
            told,
            everywhere * bool(self.told),
            np.log1p(chosen),
            np.log1p(self.chosen.total() - chosen),
            chosen / (self.chosen.total() + 0.5),
            everywhere * math.log1p(counts.sum()) / 2,
            everywhere * math.log(len(self.texts) - 1) / 3,
            *(np.equal(organisms, tax_id) for tax_id in MODEL_ORGANISMS),
        ]
        return np.stack(columns, 1, dtype=np.float32)

    def for_mentions(
        self, places: Sequence[tuple[int, int, int]], organisms: Sequence[int]
    ) -> Array:
        """Mentions × organisms × MENTION_FEATURES, from each one's caption, start and end."""
        counts = self._cue_counts(organisms)[:-1]
        either = counts.sum(2)
        padded = np.pad(either, ((2, 2), (0, 0)))
        around = padded[1:-3] + padded[3:-1] + (padded[:-4] + padded[4:]) / 2
        guesses = self._guessed(organisms)[:-1]
        by_caption = np.stack(
            [
                *counts.transpose(2, 0, 1),
                either.sum(1, keepdims=True) - either,
                around / (around.sum(1, keepdims=True) + 0.5),
                guesses,
                np.log(guesses + 1e-3) / 4,
                *np.zeros((2, *either.shape)),
            ],
            2,
            dtype=np.float32,
        )
        features = by_caption[[caption for caption, _, _ in places]]
        columns = {tax_id: at for at, tax_id in enumerate(organisms)}
        for row, (caption, start, end) in zip(features, places, strict=True):
            for cue in self.cues[caption]:
                if cue.tax_id in columns and cue.start - end < _NEAR > start - cue.end:
                    row[columns[cue.tax_id], -2] = 1
                    if cue.is_name and 0 <= start - cue.end <= _ADJACENT:
                        row[columns[cue.tax_id], -1] = 1
        return features

    def _cue_counts(self, organisms: Sequence[int]) -> Array:
        """Texts × organisms × whether a material, and whether a name, points to it."""
        counts = np.zeros((len(self.cues), len(organisms), 2), dtype=np.float32)
        for at, cues in enumerate(self.cues):
            for cue in cues:
                if cue.tax_id in organisms:
                    counts[at, organisms.index(cue.tax_id), int(cue.is_name)] = 1
        return counts

    def _guessed(self, organisms: Sequence[int]) -> Array:
        return self._guesses[:, [self._columns.get(tax_id, -1) for tax_id in organisms]]
