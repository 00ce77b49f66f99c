"""The organisms of a knowledge base, and the ways users name them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bioid_core.support.errors import InputError
from bioid_core.text.folding import fold

HUMAN = 9606
MOUSE = 10090
MODEL_ORGANISMS = (HUMAN, MOUSE, 10116, 559292, 4896, 7227, 6239, 7955, 3702)
"""Trained linkers have a feature for each, in this order."""

_NICKNAMES = {
    "man": HUMAN,
    "mice": MOUSE,
    "murine": MOUSE,
    "yeast": 559292,
    "bakersyeast": 559292,
    "fly": 7227,
    "nematode": 6239,
    "frog": 8355,
    "xenopus": 8355,
    "bovine": 9913,
    "hiv": 11706,
}


@dataclass(frozen=True, slots=True)
class Organism:
    tax_id: int
    scientific_name: str
    common_name: str = ""
    same_as: tuple[int, ...] = ()
    """Other taxonomy ids in use for it, such as the species' where this is a strain."""

    @property
    def label(self) -> str:
        return self.common_name or self.scientific_name

    def names(self) -> set[str]:
        """Full, short (`M. musculus`) and common names, the genus and every taxonomy id."""
        genus, *rest = self.scientific_name.split()
        names = {self.scientific_name, self.common_name, genus}
        if rest:
            names |= {f"{genus} {rest[0]}", f"{genus[0]}. {rest[0]}"}
        return {*names, *map(str, (self.tax_id, *self.same_as))} - {""}


class Organisms:
    def __init__(self, organisms: Iterable[Organism]) -> None:
        self._all = list(organisms)
        self._by_name: dict[str, Organism] = {}
        for organism in self._all:
            for name in organism.names():
                self._by_name.setdefault(fold(name), organism)
        for nickname, tax_id in _NICKNAMES.items():
            if known := self.get(tax_id):
                self._by_name[nickname] = known

    def __iter__(self) -> Iterator[Organism]:
        return iter(self._all)

    def get(self, tax_id: int) -> Organism | None:
        return self._by_name.get(str(tax_id))

    def named(self, name: str) -> Organism | None:
        return self._by_name.get(fold(name))

    def label(self, tax_id: int) -> str:
        organism = self.get(tax_id)
        return organism.label if organism else f"taxon {tax_id}"

    def tax_id(self, name: str | int) -> int:
        """As `find`, but a taxonomy id may also be that of an organism that is not here yet."""
        text = str(name).strip()
        if re.fullmatch("[1-9][0-9]{0,8}", text) and not self.get(int(text)):
            return int(text)
        return self.find(text).tax_id

    def find(self, name: str | int) -> Organism:
        """The organism with this common name, scientific name or taxonomy id."""
        if organism := self.named(str(name)):
            return organism
        choices = ", ".join(organism.label for organism in self._all)
        raise InputError(
            f'The knowledge base has no organism "{name}". '
            f"Give a taxonomy id, a scientific name or one of: {choices}."
        )
