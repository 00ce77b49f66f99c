"""What the linker's network is shown. A new feature is one more named part in a table here."""

from collections.abc import Sequence

from bioid_core.linker.ranking.features import candidates, matches, mentions, name_shapes, organisms
from bioid_core.linker.ranking.features.part import Level
from bioid_core.support.errors import InputError

_KNOWN = [
    *matches.PARTS,
    *name_shapes.PARTS,
    *organisms.ARTICLE_PARTS,
    *organisms.LOCAL_PARTS,
    *mentions.PARTS,
    *candidates.PARTS,
]


class Features:
    def __init__(self, parts: Sequence[str]) -> None:
        if unknown := [part for part in parts if part not in _KNOWN]:
            raise InputError(
                f'The linker has no feature "{unknown[0]}". The features are: {", ".join(_KNOWN)}. '
                "For a model from a newer release, upgrade BioID Curator."
            )
        self.match = Level(matches.PARTS, parts)
        self.name = Level(name_shapes.PARTS, parts)
        self.organism = Level(organisms.ARTICLE_PARTS, parts)
        self.local = Level(organisms.LOCAL_PARTS, parts)
        self.mention = Level(mentions.PARTS, parts)
        self.candidate = Level(candidates.PARTS, parts)
        levels = self.match, self.organism, self.local, self.candidate
        self.candidate_width = sum(level.width for level in levels)
        """A candidate also has its organism's columns, and the mean of its mentions' local ones."""
        self.name_width = self.name.width + self.mention.width + 1
        """A name also has the mean of its mentions' columns, and their number."""
