"""How biologists write a gene's name: in lists, genotypes and constructs."""

from typing import NamedTuple

from bioid_core.text.captions import Caption, Use


class WrittenName(NamedTuple):
    name: str
    """What to look up: `ERK2` for the `2` of `ERK1/2`."""
    variant: str = ""
    """The allele, mutation, modification or deletion, as written."""
    use: Use | None = None
    """Where the way it is written says so, as in `elav-Gal4`."""
    organism: str = ""
    """The one that a prefix or a systematic name gives."""
    is_systematic: bool = False
    """Such a name means the entry that has exactly this name, or none."""


def read_name(caption: Caption, start: int, end: int) -> WrittenName:
    return WrittenName(caption.text[start:end])
