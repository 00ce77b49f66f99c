"""Names that give their organism: systematic ones, and those with a species' prefix."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bioid_core.linker.names.nomenclature.words import (
    PREFIXES,
    SYSTEMATIC,
    SYSTEMATIC_IF_FOUND,
    WORM_NAME,
    Place,
)

_ANY = SYSTEMATIC_IF_FOUND.items(), SYSTEMATIC.items()
# Behind it may stand the mark of a transcript, an isoform or a protein.
_WHOLE = [
    (tax_id, re.compile(rf"({pattern})(?:\.\d{{1,2}}|[a-p])?"))
    for forms in _ANY
    for tax_id, pattern in forms
]
_IN_A_WORD = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\bs[ih])|(?<=\b[pP])|(?<=\bds)|(?<=\bpro))"
    rf"(?:(?P<sure>{'|'.join(SYSTEMATIC.values())})|{'|'.join(SYSTEMATIC_IF_FOUND.values())})(?!\d)"
)
_JOINED = "|".join(re.escape(each) for each in PREFIXES if not each.isalpha())
_INITIALS = "|".join(filter(str.isalpha, PREFIXES))
SPECIES_PREFIX = re.compile(rf"(?:{_JOINED})(?:(?<=\\)|(?=(?i:{WORM_NAME})))")
"""Those that are no part of any gene's own name."""
_PREFIX = re.compile(rf"{SPECIES_PREFIX.pattern}|(?:{_INITIALS})(?=[A-Z][A-Za-z0-9-]{{2}})")
_PREFIX_BEFORE = re.compile(rf"\b(?:{_JOINED}|{_INITIALS})$")


@lru_cache(maxsize=5_000)
def systematic(name: str) -> tuple[str, str] | None:
    """The gene's own part of a systematic name, and its taxonomy id if the form gives one."""
    for tax_id, pattern in _WHOLE if len(name) > 4 and not name.isalpha() else ():
        if match := pattern.fullmatch(name):
            return match[1], tax_id.strip("0") and tax_id
    return None


def systematic_names(word: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each in a word, and whether it can be nothing else."""
    return ((*match.span(), bool(match["sure"])) for match in _IN_A_WORD.finditer(word))


def prefixed_organism(place: Place) -> str:
    """The taxonomy id for `AtSOG1` or `Cbr-tra-2`, whether or not the span has the prefix."""
    outside = _PREFIX_BEFORE.search(place.before[-6:])
    match = _PREFIX.match((outside[0] if outside else "") + place.name)
    return str(PREFIXES[match[0]]) if match else ""
