"""The network's word on an article. No decision changes it, so it is kept between rankings."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioid_core.linker.inputs import LinkerInput
from bioid_core.linker.organisms.cues import Cue
from bioid_core.linker.organisms.evidence import OrganismEvidence
from bioid_core.linker.organisms.origins import Origin, origin_of
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.ranking.options import Array, JudgedName


@dataclass(frozen=True)
class JudgedArticle:
    about: OrganismEvidence
    positions: tuple[MentionPosition, ...]
    """Within the panels."""
    names: list[JudgedName]

    @classmethod
    def of(cls, given: LinkerInput, listed: list[list[int]], chances: Array) -> "JudgedArticle":
        """`listed` has the places of each name's shortlist among what was retrieved for it."""
        name_of, names = given.tensors["name_of"].numpy(), []
        for at, (name, places) in enumerate(zip(given.names, listed, strict=True)):
            mentions = np.flatnonzero(name_of == at).tolist()
            shortlist = [name.retrieved[place] for place in places if place < len(name.retrieved)]
            own = chances[mentions][:, [*range(len(shortlist)), -1]]
            names.append(JudgedName(name, mentions, shortlist, own))
        return cls(given.about, given.positions, names)

    @cached_property
    def origins(self) -> list[Origin]:
        return [origin_of(self.about.texts[at], start, end) for at, start, end in self.positions]

    @cached_property
    def own_cues(self) -> list[Cue | None]:
        return list(map(self.about.own_cue, self.positions))

    @cached_property
    def nearest_cues(self) -> list[Cue | None]:
        """In each mention's own panel."""
        return [
            min(self.about.cues[at], key=lambda cue: abs(cue.start - start), default=None)
            for at, start, _ in self.positions
        ]

    @cached_property
    def organism_shares(self) -> dict[int, float]:
        """A rough weight for each organism, from the article's words and its likely entries."""
        votes: Counter[int] = Counter()
        for name in self.names:
            for found, chance in zip(name.shortlist, name.chances.sum(0).tolist(), strict=False):
                votes[found.entry.tax_id] += chance
        organisms, total = sorted({*votes, *self.about.plausible}), votes.total() + 1
        by_words = zip(organisms, self.about.suitability(organisms).tolist(), strict=True)
        return {tax_id: (votes[tax_id] / total + share) / 3 for tax_id, share in by_words}
