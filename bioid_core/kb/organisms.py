"""The organisms of a knowledge base, and the ways users name them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Protocol

from bioid_core.support.errors import InputError
from bioid_core.text.folding import fold

HUMAN = 9606
MOUSE = 10090
RAT = 10116
MODEL_ORGANISMS = (HUMAN, MOUSE, RAT, 559292, 4896, 7227, 6239, 7955, 3702)
"""Trained linkers have a feature for each, in this order."""
UNIDENTIFIED = 32644
"""NCBI's taxon for what is not identified: here, proteins whose species the sources lack."""

_TAXONOMY_ID = re.compile(r"(?:(?:ncbi)?(?:taxon(?:omy)?(?:id)?|ta?xid))?([1-9][0-9]{0,8})")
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
    synonyms: tuple[str, ...] = ()
    """Usual short forms and further common names."""
    group: str = ""
    """virus, phage, bacterium, archaeon, fungus, plant, protist, invertebrate, vertebrate or
    mammal; empty if that is not known."""
    species: int = 0
    """The taxonomy id of its species, which strains share; 0 if that is not known."""
    main: bool = True
    """Whether look-ups reach it without being asked to. Most organisms are rare instead."""
    full: bool = False
    """Whether nearly all its genes are here, with their proteins and identifiers."""

    @property
    def label(self) -> str:
        return self.common_name or self.scientific_name

    def names(self) -> set[str]:
        """Full, short (`M. musculus`) and common names, the genus and every taxonomy id."""
        genus, *rest = self.scientific_name.split()
        names = {self.scientific_name, self.common_name, *self.synonyms}
        # "Severe acute respiratory syndrome coronavirus 2" has no genus called "Severe".
        if self.group not in ("virus", "phage") and genus[0].isupper():
            names.add(genus)
            if rest and not rest[0].endswith("."):
                names |= {f"{genus} {rest[0]}", f"{genus[0]}. {rest[0]}"}
        return {*names, *map(str, (self.tax_id, *self.same_as))} - {""}


ORGANISM_COLUMNS = tuple(field.name for field in fields(Organism))


def unnamed(tax_id: int) -> Organism:
    """One of which nothing is known but its taxonomy id."""
    return Organism(tax_id, f"taxon {tax_id}", main=False)


def as_organism(cells: Mapping[str, Any]) -> Organism:
    """From a table's row. A column that it lacks has its default."""
    return Organism(
        int(cells["tax_id"]),
        cells["scientific_name"],
        cells["common_name"],
        tuple(map(int, filter(None, cells.get("same_as", "").split("|")))),
        tuple(filter(None, cells.get("synonyms", "").split("|"))),
        cells.get("group", ""),
        int(cells.get("species", 0)),
        bool(int(cells.get("main", 1))),
        bool(int(cells.get("full", 0))),
    )


class Taxonomy(Protocol):
    def taxon(self, name: str) -> int | None: ...

    def lineage(self, tax_id: int) -> list[Organism]: ...


class Organisms:
    """Iterating gives the main organisms. Where two share a name or a species, the first has it."""

    def __init__(self, organisms: Iterable[Organism], taxonomy: Taxonomy) -> None:
        self._all = sorted(organisms, key=lambda each: not each.main)
        self._main = [each for each in self._all if each.main]
        self._taxonomy = taxonomy
        self._by_id = {i: each for each in self._all[::-1] for i in (each.tax_id, *each.same_as)}
        self._by_species = {each.species: each for each in self._all[::-1] if each.species}
        self._main_names = _by_name(self._main)
        self._main_names |= {n: self._by_id[i] for n, i in _NICKNAMES.items() if i in self._by_id}

    def __iter__(self) -> Iterator[Organism]:
        return iter(self._main)

    def all(self) -> list[Organism]:
        """The main ones, then the rare ones from the largest to the smallest."""
        return list(self._all)

    def amended(self, organisms: Iterable[Organism]) -> "Organisms":
        """With these too, each in the place of the one that has its taxonomy id."""
        merged = {each.tax_id: each for each in (*self._all, *organisms)}
        return Organisms(merged.values(), self._taxonomy)

    def exactly(self, tax_id: int) -> Organism | None:
        """The organism that this very id is in use for."""
        return self._by_id.get(tax_id)

    def get(self, tax_id: int) -> Organism | None:
        """The organism with this id; failing that, the nearest one of the same species."""
        if found := self._by_id.get(tax_id):
            return found
        lineage = self._taxonomy.lineage(tax_id)
        nearest = (self._by_id.get(each.tax_id) for each in lineage if each.species)
        species = self._by_species.get(lineage[0].species) if lineage else None
        return next(filter(None, nearest), species)

    def described(self, tax_id: int) -> Organism | None:
        """As `exactly`, or else what the taxonomy says of an organism that has no entries."""
        return self._by_id.get(tax_id) or next(iter(self._taxonomy.lineage(tax_id)), None)

    def named(self, name: str) -> Organism | None:
        folded = fold(name)
        if found := self._main_names.get(folded):
            return found
        tax_id = _written_id(name) or self._taxonomy.taxon(name)
        if tax_id and (found := self.get(tax_id)):
            return found
        return self._rare_names.get(folded)

    def meant(self, name: str | int) -> Organism | None:
        """As `named`, but it need have no entries. Any taxonomy id is taken at its word."""
        if found := self.named(str(name)):
            return found
        tax_id = _written_id(str(name)) or self._taxonomy.taxon(str(name))
        return self.described(tax_id) or unnamed(tax_id) if tax_id else None

    def stated(self, name: str | int) -> Organism | None:
        """As `meant`, but the name of a group, such as "Viruses", states no organism."""
        found = self.meant(name)
        if found and (found.species or _written_id(str(name))):
            return found
        return self.named(str(name))

    def matching(self, text: str, *, limit: int = 20) -> list[Organism]:
        """For a search box: the organism of that name, then those whose names hold the text."""
        folded = fold(text)
        names = (*self._main_names.items(), *(self._rare_names.items() if folded else ()))
        found = [(not o.main, not n.startswith(folded), o) for n, o in names if folded in n]
        ranked = (organism for *_, organism in sorted(found, key=lambda each: each[:2]))
        return list(dict.fromkeys(filter(None, (self.meant(text), *ranked))))[:limit]

    def label(self, tax_id: int) -> str:
        return (self.described(tax_id) or unnamed(tax_id)).label

    def tax_id(self, name: str | int) -> int:
        """As `find`, but it may also be an organism or a strain that has no entries yet."""
        if tax_id := _written_id(str(name)):
            return (self.exactly(tax_id) or unnamed(tax_id)).tax_id
        return self.required(name).tax_id

    def required(self, name: str | int) -> Organism:
        """As `stated`, with an error that names some choices where there is none."""
        return self.stated(name) or self.find(name)

    def find(self, name: str | int) -> Organism:
        """The organism with this common name, short form, scientific name or taxonomy id."""
        if organism := self.named(str(name)):
            return organism
        if absent := self.stated(name):
            raise InputError(
                f'The knowledge base has no organism "{name}" yet. '
                f"Fetch its genes with `bioid kb update {absent.tax_id}`."
            )
        alike = self.matching(str(name), limit=5) if len(fold(str(name))) > 2 else []
        choices = ", ".join(each.label for each in alike or self._main[: len(MODEL_ORGANISMS)])
        raise InputError(
            f'The knowledge base has no organism "{name}". '
            f"Give a taxonomy id, a scientific name or a usual name, such as: {choices}."
        )

    @cached_property
    def _rare_names(self) -> dict[str, Organism]:
        return _by_name(self._all[len(self._main) :])


def _written_id(text: str) -> int | None:
    """From `5499`, `taxon 5499`, `NCBITaxon:5499` or `txid5499`."""
    written = _TAXONOMY_ID.fullmatch(re.sub("[ _:]", "", text.strip().lower()))
    return int(written[1]) if written else None


def _by_name(organisms: list[Organism]) -> dict[str, Organism]:
    named: dict[str, Organism] = {}
    for organism in organisms:
        for name in sorted(organism.names()):
            named.setdefault(fold(name), organism)
    return named
