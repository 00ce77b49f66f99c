"""Everything that an article's text says about its organisms."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.organisms.classifier import OrganismClassifier, bag_of
from bioid_core.linker.organisms.cues import Cue, CueFinder, words_of
from bioid_core.linker.organisms.prose import Prose
from bioid_core.linker.panel_texts import MentionPosition, PanelText
from bioid_core.text.article import Article

_PLAUSIBLE = 0.04
_NAMED_SHARE, _MOST_NAMED = 0.2, 3
# What may stand between an organism and its gene: `human wild-type LRRK2`, `mouse GFP-Parkin`.
_BETWEEN = re.compile(r"[ ‐-]?(?:(?:wild.type|WT|full.length|recombinant|mutant) |\w+[‐-])?")
_INITIALS = re.compile(r"(?<!\w)[a-z]{1,2}$")
_INITIAL_ORGANISMS = {"h": HUMAN, "hs": HUMAN, "hu": HUMAN, "m": MOUSE}

Array = NDArray[np.float32]


class OrganismEvidence:
    def __init__(
        self,
        panels: Sequence[PanelText],
        paper: Article,
        prose: Prose | None,
        finder: CueFinder,
        classifier: OrganismClassifier,
    ) -> None:
        self.panels, self.prose = panels, prose
        # The title and abstract are read as one more panel, the last.
        self.texts = [panel.text for panel in panels] + [f"{paper.title} {paper.abstract}"]
        self.words = [words_of(text) for text in self.texts]
        pairs = list(zip(self.texts, self.words, strict=True))
        self.cues = [list(finder.find(*pair)) for pair in pairs]
        bags = [bag_of(*pair) for pair in pairs]
        self.bag = set().union(*bags)
        self.strains, self._classifier = finder.strains, classifier
        self._guesses = classifier.probabilities([*bags[:-1], self.bag])

    @cached_property
    def vocabulary(self) -> set[str]:
        """The words of the captions and of the whole paper."""
        return self.bag | self.prose.words if self.prose else self.bag

    @cached_property
    def plausible(self) -> tuple[int, ...]:
        """The organisms in which it is worth looking beyond exact names."""
        guessed = [
            *zip(self._classifier.organisms, self._guesses[-1], strict=False),
            *(self.prose.guesses.items() if self.prose else ()),
        ]
        found = {
            *(HUMAN, MOUSE),
            *(tax_id for tax_id, chance in guessed if chance >= _PLAUSIBLE),
            *(cue.tax_id for cues in self.cues for cue in cues),
        }
        return tuple(sorted({strain for each in found for strain in self.strains(each)}))

    def named(self) -> tuple[int, ...]:
        """The organisms that the article mostly speaks of by name."""
        cues = [cue for each in self.cues for cue in each] + (self.prose.cues if self.prose else [])
        found = Counter(cue.tax_id for cue in cues if cue.is_name)
        least = _NAMED_SHARE * len(cues)
        return tuple(tax_id for tax_id, n in found.most_common(_MOST_NAMED) if n >= least)

    def own_cue(self, position: MentionPosition) -> Cue | None:
        """The organism in a mention's own words: `human LRRK2`, or the `h` of `hLRRK2`."""
        at, start, end = position
        text = self.texts[at]
        for cue in self.cues[at]:
            inside = cue.start == start and cue.end < end
            if cue.is_name and (
                inside or (cue.end <= start and _BETWEEN.fullmatch(text, cue.end, start))
            ):
                return cue
        if text[start - 1 : start].islower() and (
            glued := _INITIALS.search(text, max(0, start - 2), start)
        ):
            tax_id = _INITIAL_ORGANISMS.get(glued[0])
            return Cue(glued.start(), end, tax_id, True) if tax_id else None
        return None

    def introductions(
        self, names: Sequence[str], own: Sequence[Cue | None]
    ) -> dict[str, list[Cue]]:
        """By folded name, the organisms that stand just before it anywhere in the paper."""
        found = defaultdict(list)
        for name, cue in zip(names, own, strict=True):
            if cue:
                found[name].append(cue)
        if self.prose:
            for name in self.prose.introductions.keys() & names:
                found[name] += self.prose.introductions[name]
        return found

    def suitability(self, organisms: Sequence[int]) -> Array:
        """A rough weight for each organism, from the cues and the classifier."""
        cues = self.cue_counts(organisms).sum((0, 2))
        return cues / (cues.sum() + 0.5) + self.guessed(organisms)[-1]

    def cue_counts(self, organisms: Sequence[int]) -> Array:
        """Texts × organisms × whether a material, and whether a name, points to it."""
        counts = np.zeros((len(self.cues), len(organisms), 2), dtype=np.float32)
        columns = {tax_id: at for at, tax_id in enumerate(organisms)}
        for at, cues in enumerate(self.cues):
            for cue in cues:
                if cue.tax_id in columns:
                    counts[at, columns[cue.tax_id], int(cue.is_name)] = 1
        return counts

    def guessed(self, organisms: Sequence[int]) -> Array:
        """The classifier's word on each panel, and last on the whole article."""
        return self._guesses[:, [self._classifier.column(tax_id) for tax_id in organisms]]

    def has_guess(self, tax_id: int) -> bool:
        return self._classifier.column(tax_id) >= 0
