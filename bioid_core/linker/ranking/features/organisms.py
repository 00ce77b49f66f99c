"""What the text says for each organism: in the article, and at each mention."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bioid_core.kb.organisms import MODEL_ORGANISMS, Organism, Organisms
from bioid_core.linker.organisms.cues import Cue
from bioid_core.linker.organisms.evidence import OrganismEvidence
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.ranking.features.part import Part
from bioid_core.text.folding import fold

GROUPS = (
    "virus",
    "phage",
    "bacterium",
    "fungus",
    "plant",
    "protist",
    "invertebrate",
    "vertebrate",
    "mammal",
)

_NEAR, _ADJACENT = 40, 8
_REACH = 80.0

Array = NDArray[np.float32]


@dataclass(frozen=True)
class Rivals:
    """The organisms of an article's candidates."""

    tax_ids: list[int]
    about: OrganismEvidence
    positions: Sequence[MentionPosition]
    known: Organisms

    @cached_property
    def counts(self) -> Array:
        return self.about.cue_counts(self.tax_ids)

    @cached_property
    def guesses(self) -> Array:
        return self.about.guessed(self.tax_ids)

    @cached_property
    def species(self) -> list[int]:
        return [self.species_of(tax_id) for tax_id in self.tax_ids]

    def organism(self, tax_id: int) -> Organism:
        return self.known.get(tax_id) or Organism(tax_id, str(tax_id))

    def species_of(self, tax_id: int) -> int:
        return self.organism(tax_id).species or tax_id

    def tally(self, cues: Iterable[Cue]) -> Array:
        """For each organism, how many of the cues point to its species."""
        found = Counter(self.species_of(cue.tax_id) for cue in cues)
        return np.array([found.get(each, 0) for each in self.species], dtype=np.float32)


def _article_cues(rivals: Rivals) -> ArrayLike:
    about, organisms = rivals.about, rivals.tax_ids
    counts, guesses = rivals.counts.sum(0), rivals.guesses[-1]
    everywhere = np.ones(len(organisms))
    columns = [
        *np.log1p(counts.T) / 2,
        *(counts / (counts.sum(0) + 0.5)).T,
        counts.sum(1) / (counts.sum() + 0.5),
        guesses,
        np.log(guesses + 1e-3) / 4,
        *np.zeros((5, len(organisms))),  # Stored networks have room for what curators stated.
        everywhere * math.log1p(counts.sum()) / 2,
        everywhere * math.log(len(about.panels)) / 3,
        *np.equal.outer(MODEL_ORGANISMS, organisms),
    ]
    return np.stack(columns, 1)


def _kin(rivals: Rivals) -> ArrayLike:
    """The organism's group, and the cues for its species, its genus and its group."""

    def ranks(tax_id: int) -> tuple[Hashable, ...]:
        organism = rivals.organism(tax_id)
        return rivals.species_of(tax_id), organism.scientific_name.split()[0], (organism.group,)

    cued = Counter(cue.tax_id for cues in rivals.about.cues for cue in cues)
    tallies: Counter[Hashable] = Counter()
    for tax_id, number in cued.items():
        tallies.update(dict.fromkeys(ranks(tax_id), number))
    counts = np.array([[tallies[rank] for rank in ranks(each)] for each in rivals.tax_ids])
    groups = [rivals.organism(tax_id).group for tax_id in rivals.tax_ids]
    unnamed = [not rivals.about.has_guess(tax_id) for tax_id in rivals.tax_ids]
    return np.column_stack(
        [
            np.log1p(counts) / 3,
            counts / (cued.total() + 0.5),
            np.equal.outer(groups, GROUPS),
            unnamed,
        ]
    )


def _prose(rivals: Rivals) -> ArrayLike:
    """The same from the title, the abstract and the body; all zero without them."""
    prose = rivals.about.prose
    if prose is None:
        return 0.0
    guesses = np.zeros(len(rivals.tax_ids))
    for tax_id, guess in prose.guesses.items():
        guesses[np.equal(rivals.species, rivals.species_of(tax_id))] += guess
    front = rivals.tally(rivals.about.cues[-1])
    names = rivals.tally(cue for cue in prose.cues if cue.is_name)
    materials = rivals.tally(cue for cue in prose.cues if not cue.is_name)
    everywhere = np.ones(len(guesses))
    columns = [
        everywhere,
        everywhere * prose.has_body,
        guesses,
        np.log(guesses + 1e-3) / 4,
        front / (len(rivals.about.cues[-1]) + 0.5),
        names / (sum(cue.is_name for cue in prose.cues) + 2),
        materials / (sum(not cue.is_name for cue in prose.cues) + 2),
        np.log1p(names + materials) / 4,
        guesses - max(prose.guesses.values(), default=0.0),
    ]
    return np.stack(columns, 1)


def _caption_cues(rivals: Rivals) -> ArrayLike:
    counts, guesses = rivals.counts[:-1], rivals.guesses[:-1]
    either = counts.sum(2)
    padded = np.pad(either, ((2, 2), (0, 0)))
    around = padded[1:-3] + padded[3:-1] + (padded[:-4] + padded[4:]) / 2
    by_panel = np.stack(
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
    features = by_panel[[at for at, _, _ in rivals.positions]]
    columns = {tax_id: at for at, tax_id in enumerate(rivals.tax_ids)}
    for row, (at, start, end) in zip(features, rivals.positions, strict=True):
        for cue in rivals.about.cues[at]:
            if cue.tax_id in columns and cue.start - end < _NEAR > start - cue.end:
                row[columns[cue.tax_id], -2] = 1
                if cue.is_name and 0 <= start - cue.end <= _ADJACENT:
                    row[columns[cue.tax_id], -1] = 1
    return features


def _nearest_cues(rivals: Rivals) -> ArrayLike:
    """The cues nearest to a mention, those of its figure, and its own words."""
    about, species = rivals.about, np.array(rivals.species)
    panel_of, starts, ends = np.array(rivals.positions).T
    figure_of = np.array([panel.figure for panel in about.panels])
    features = np.zeros((len(panel_of), len(species), 9), dtype=np.float32)
    figures = np.equal.outer(np.arange(figure_of.max() + 1), figure_of)
    features[..., 0] = (figures @ rivals.guesses[:-1] / figures.sum(1)[:, None])[
        figure_of[panel_of]
    ]

    rows = [
        (at, c.start, c.end, rivals.species_of(c.tax_id))
        for at, cues in enumerate(about.cues[:-1])
        for c in cues
    ]
    if rows:
        cue_panel, cue_starts, cue_ends, cued = np.array(rows).T
        points = np.equal.outer(cued, species).astype(np.float32)
        in_figure = np.equal.outer(np.arange(len(figures)), figure_of[cue_panel])
        features[..., 1] = (in_figure @ points / (in_figure.sum(1)[:, None] + 0.5))[
            figure_of[panel_of]
        ]
        # The cues before and after each mention, in reading order through the whole article.
        step = max(len(panel.text) for panel in about.panels) + 1
        following = np.searchsorted(cue_panel * step + cue_starts, panel_of * step + starts)
        for column, nearest in ((2, following - 1), (4, following)):
            exists = (nearest >= 0) & (nearest < len(rows))
            nearest = nearest.clip(0, len(rows) - 1)
            gap = np.maximum(cue_starts[nearest] - ends, starts - cue_ends[nearest]).clip(0)
            close = np.exp(-gap / _REACH) * (cue_panel[nearest] == panel_of)
            features[..., column] = points[nearest] * exists[:, None]
            features[..., column + 1] = features[..., column] * close[:, None]

    names = [fold(about.panels[at].text[start:end]) for at, start, end in rivals.positions]
    own_cues = list(map(about.own_cue, rivals.positions))
    introduced = about.introductions(names, own_cues)
    for row, name, own in zip(features, names, own_cues, strict=True):
        if own:
            row[:, 6] = np.where(species == rivals.species_of(own.tax_id), 1, -1)
        if cues := introduced.get(name):
            row[:, 7], row[:, 8] = rivals.tally(cues) / (len(cues) + 0.5), 1
    return features


ARTICLE_PARTS = {
    "article cues": Part(14 + len(MODEL_ORGANISMS), _article_cues),
    "kin": Part(7 + len(GROUPS), _kin),
    "prose": Part(9, _prose),
}
"""Organisms × columns."""
LOCAL_PARTS = {"caption cues": Part(8, _caption_cues), "nearest cues": Part(9, _nearest_cues)}
"""Mentions × organisms × columns."""
