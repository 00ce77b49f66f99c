"""What a paper's title, abstract and body say: organisms and abbreviations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.organisms.classifier import Bag, OrganismClassifier, bag_of
from bioid_core.linker.organisms.cues import Cue, CueFinder, words_of
from bioid_core.text.abbreviations import Definition, definitions
from bioid_core.text.article import Article
from bioid_core.text.folding import fold

LONGEST_BODY = 300_000
"""Characters. The rest of a longer one is not read."""

_OFTEN = (3, 8, 20)
# These name any yeast, plant or fish, though the cue finder gives them to the commonest.
_VAGUE = ("yeast", "plants", "seedlings", "fish")
# Most papers name these in their methods, whatever they study.
_WORKHORSES = (HUMAN, MOUSE, 511145)
_NEXT_WORD = re.compile(r" ([\w‐-]{2,20})")


class ProseModel(NamedTuple):
    classifier: OrganismClassifier
    weights: torch.Tensor
    """One for each clue. All organisms share them, so one that training lacks is found too."""


def body_of(paper: Article) -> str:
    """Tables are left out: their antibodies' hosts would outnumber the organisms studied."""
    paragraphs = (passage.text for passage in paper.passages if passage.kind == "paragraph")
    return "\n".join(paragraphs)[:LONGEST_BODY]


def prose_bag(front: str, body_words: Iterable[str]) -> Bag:
    """Nearly every paper says "mouse" somewhere, so the body's words go by their frequency."""
    common = (pair for pair in Counter(body_words).items() if pair[1] >= _OFTEN[0])
    often = (f"{word}×{least}" for word, count in common for least in _OFTEN if count >= least)
    return {*bag_of(front, words_of(front)), *often}


class Prose:
    def __init__(self, paper: Article, finder: CueFinder, model: ProseModel | None) -> None:
        front, body = f"{paper.title} {paper.abstract}", body_of(paper)
        words = words_of(body)
        self.text = body
        self.has_body = bool(words)
        self.words = bag_of(body, words)
        self.cues = list(finder.find(body, words))
        """In the body."""
        self.definitions: list[tuple[str, Definition]] = [(body, d) for d in definitions(body)]
        self.introductions: dict[str, list[Cue]] = defaultdict(list)
        """By folded word, the organisms' names that stand just before it."""
        self._tallies: list[Counter[int]] = [Counter() for _ in range(5)]
        title, names_in_front, materials_in_front, names, materials = self._tallies
        for text, cues, by_name, by_material in (
            (front, finder.find(front, words_of(front)), names_in_front, materials_in_front),
            (body, self.cues, names, materials),
        ):
            for cue in cues:
                is_name = cue.is_name and text[cue.start : cue.end].lower() not in _VAGUE
                (by_name if is_name else by_material)[cue.tax_id] += 1
                title[cue.tax_id] += text is front and cue.start < len(paper.title)
                if cue.is_name and (after := _NEXT_WORD.match(text, cue.end)):
                    self.introductions[fold(after[1])].append(cue)
        self.bag = prose_bag(front, (word.text for word in words))
        self.guesses: dict[int, float] = {}
        """The probability that each organism is one that the paper studies."""
        if model:
            organisms, clues = self.clues(model.classifier)
            chances = (torch.from_numpy(clues) @ model.weights).softmax(0)
            self.guesses = dict(zip(organisms, chances.tolist(), strict=True))

    def clues(self, classifier: OrganismClassifier) -> tuple[list[int], NDArray[np.float32]]:
        """The organisms that come into question, and a row of clues for each."""
        cued = (tax_id for tally in self._tallies for tax_id in tally)
        organisms = sorted({*_WORKHORSES, *classifier.organisms, *cued})
        counts = np.array([[tally[each] for tally in self._tallies] for each in organisms])
        columns = np.array([classifier.column(each) for each in organisms])
        guesses = np.log(classifier.probabilities([self.bag])[0][columns] + 1e-3)
        rows = [
            np.log1p(counts),
            counts / (counts.sum(0) + 1),
            guesses,
            columns < 0,
            np.equal.outer(organisms, _WORKHORSES),
        ]
        return organisms, np.column_stack(rows).astype(np.float32)
