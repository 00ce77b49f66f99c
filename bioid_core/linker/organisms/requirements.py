"""The organisms that a mention must be in, where its gene is theirs too."""

from collections.abc import Sequence
from typing import NamedTuple

from bioid_core.linker.evidence import Evidence
from bioid_core.linker.names.glossary import Gloss
from bioid_core.linker.organisms.origins import Origin
from bioid_core.linker.panel_texts import MentionPosition


class Requirement(NamedTuple):
    organisms: tuple[int, ...]
    reason: str
    cue: tuple[int, int] | None = None
    """What the reason quotes, where that stands in the mention's caption."""
    is_strict: bool = False
    """Where they lack the gene, it has no ID."""


def stated_for(
    position: MentionPosition, origin: Origin, glosses: Sequence[Gloss], evidence: Evidence
) -> Requirement | None:
    """The closest statement holds: the panel's or figure's, the name's, and then the article's."""
    at, start, _ = position
    for local in reversed(evidence.local_organisms):
        if local.organisms and local.caption == at and local.start <= start < local.end:
            return Requirement(local.organisms, "the organism stated here")
    # An antibody or an siRNA means the host's gene, whatever the paper's construct is.
    if origin != "host" and (identified := _identified(glosses)):
        return identified
    if origin == "construct" and (sources := [each for each in glosses if each.tax_id]):
        organisms = tuple(sorted({each.tax_id for each in sources}))
        several = "the paper names its organism as a source"
        return Requirement(organisms, sources[0].reason if len(organisms) == 1 else several)
    if evidence.organisms:
        return Requirement(evidence.organisms, "the article's stated organism")
    return None


def _identified(glosses: Sequence[Gloss]) -> Requirement | None:
    """The claim on the gene gives the reason."""
    entries = (entry for each in glosses if each.kind == "identifier" for entry in each.entries)
    organisms = tuple(sorted({entry.tax_id for entry in entries}))
    return Requirement(organisms, "") if organisms else None
