"""What a span means, by the way that it and its surroundings are written."""

import re
from functools import lru_cache
from typing import NamedTuple

from bioid_core.linker.names.nomenclature.lists import members
from bioid_core.linker.names.nomenclature.organisms import (
    SPECIES_PREFIX,
    prefixed_organism,
    systematic,
)
from bioid_core.linker.names.nomenclature.uses import use_of
from bioid_core.linker.names.nomenclature.variants import variant_of, without_variant
from bioid_core.linker.names.nomenclature.words import WORM_NAME, Place, plain
from bioid_core.text.captions import Caption, Use

_WORM_PROMOTER = re.compile(rf"[Pp]({WORM_NAME})(?=:)|({WORM_NAME})p(?![a-z])")
_BROKEN_HYPHEN = re.compile(r" ?- ?")


class WrittenName(NamedTuple):
    name: str
    """What to look up: `ERK2` for the `2` of `ERK1/2`."""
    variant: str = ""
    """The allele, mutation, modification or deletion, as written. Several are joined by `|`."""
    use: Use | None = None
    """Where the way it is written says so, as in `elav-Gal4`."""
    organism: str = ""
    """The taxonomy id that a prefix or a systematic name gives."""
    is_systematic: bool = False
    """Such a name means the entry that has exactly this name, or none."""
    is_member: bool = False
    """Whether it is a later member of a list, whose text is only the end of its name."""
    further_members: tuple[str, ...] = ()
    """The dash of `Mcm2–5` is Mcm3, and stands for Mcm4 too."""


def read_name(caption: Caption, start: int, end: int) -> WrittenName:
    written = _read(Place.of(caption, start, end))
    if not written.variant:
        return written
    variants = (_as_typed(caption.text, start, end, each) for each in written.variant.split("|"))
    return written._replace(variant="|".join(variants))


def _as_typed(text: str, start: int, end: int, variant: str) -> str:
    """With the author's own dashes and deltas."""
    near = text[start : end + 80] + text[max(0, start - 30) : start]
    at = plain(near).find(variant)
    return near[at : at + len(variant)] if at >= 0 else variant


# The linker, the pipeline and the gene table each ask.
@lru_cache(maxsize=4_000)
def _read(place: Place) -> WrittenName:
    if not place.name.strip():
        return WrittenName(place.name)
    listed, organism = members(place), prefixed_organism(place)
    if not listed:
        place = without_variant(_without_affixes(place))
    name = listed[0] if listed else _BROKEN_HYPHEN.sub("-", place.name)
    if locus := systematic(name):
        name, organism = locus
    variant = variant_of(place)
    use = use_of(place, variant)
    return WrittenName(name, variant, use, organism, bool(locus), bool(listed), listed[1:])


def _without_affixes(place: Place) -> Place:
    if prefix := SPECIES_PREFIX.match(place.name):
        return place.cut(prefix.end(), len(place.name))
    promoter = _WORM_PROMOTER.match(place.name + place.after[:1])
    if promoter and promoter.end() == len(place.name):
        return place.cut(*promoter.span(promoter.lastindex or 0))
    return place
