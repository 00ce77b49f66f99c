"""A lab's own synonyms and entries. They are kept apart from the index, so updates keep them."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from filelock import FileLock

from bioid_core.kb.entry import Entry
from bioid_core.kb.index import files
from bioid_core.kb.links import parse_cross_reference
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError
from bioid_core.support.files import writing
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import GENE, UNIPROT, parse_identifier, without_isoform

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Synonym:
    name: str
    identifier: str

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_identifiers([self.identifier])


@dataclass(frozen=True, kw_only=True)
class LabEntry:
    symbol: str
    identifiers: list[str]
    tax_id: int
    name: str = ""
    organism_name: str = ""
    """For an organism that the knowledge base lacks."""

    def __post_init__(self) -> None:
        for name in (self.symbol, *filter(None, (self.name, self.organism_name))):
            _check_name(name)
        _check_identifiers(self.identifiers)
        if not isinstance(self.tax_id, int) or not 0 < self.tax_id < 10**9:
            raise InputError(f"{self.tax_id!r} is not a taxonomy id.")

    def as_entry(self) -> Entry:
        def values(prefix: str) -> tuple[str, ...]:
            return tuple(i.removeprefix(prefix) for i in self.identifiers if i.startswith(prefix))

        return Entry(
            tax_id=self.tax_id,
            gene_id=next(iter(values(GENE)), None),
            symbol=self.symbol,
            name=self.name,
            swissprot=values(UNIPROT),  # The lab vouches for them, so they rank as reviewed.
        )


@dataclass(frozen=True)
class Lab:
    synonyms: list[Synonym] = field(default_factory=list)
    entries: list[LabEntry] = field(default_factory=list)

    @property
    def checksum(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:8]


def read_lab() -> Lab:
    with files.reading(files.LAB) as fields:
        return Lab(
            [Synonym(**each) for each in fields.get("synonyms", ())],
            [LabEntry(**each) for each in fields.get("entries", ())],
        )


def add_synonym(kb: KnowledgeBase, name: str, identifier: str) -> list[Entry]:
    """Give the entry with this identifier one more name. Adding it twice changes nothing."""
    identifier = _identifier(identifier)
    entries = kb.identified(identifier)
    if not entries:
        raise InputError(
            f"The knowledge base has no entry with {identifier}. Check the identifier, or add an "
            "entry for it first."
        )
    # A cross-reference may have come with an update; a GeneID also survives a rollback.
    lasting = entries[0].key if parse_cross_reference(identifier) else identifier
    synonym = Synonym(" ".join(name.split()), lasting)
    with _editing() as lab:
        if synonym not in lab.synonyms:
            lab.synonyms.append(synonym)
    return entries


def remove_synonym(name: str, identifier: str | None = None) -> list[Synonym]:
    """Remove the lab's synonym from one entry, or from every entry that has it."""
    wanted = _identifier(identifier) if identifier else None
    with _editing() as lab:
        found = [
            each
            for each in lab.synonyms
            if fold(each.name) == fold(name) and wanted in (None, each.identifier)
        ]
        if not found:
            where = f" for {wanted}" if wanted else ""
            raise InputError(f'The lab has no synonym "{name}"{where}.')
        lab.synonyms[:] = [each for each in lab.synonyms if each not in found]
    return found


def add_entry(
    kb: KnowledgeBase,
    symbol: str,
    identifiers: Sequence[str],
    *,
    organism: str | int,
    name: str = "",
    organism_name: str = "",
) -> Entry:
    """Add a gene or protein that the knowledge base lacks. A new organism is a taxonomy id."""
    added = LabEntry(
        symbol=" ".join(symbol.split()),
        identifiers=list(dict.fromkeys(map(_identifier, identifiers))),
        tax_id=kb.organisms.tax_id(organism),
        name=" ".join(name.split()),
        organism_name=" ".join(organism_name.split()),
    )
    main = {each.tax_id for each in kb.organisms}
    with _editing() as lab:
        for identifier in added.identifiers:
            own = [each for each in lab.entries if identifier in each.identifiers]
            # An entry of a rare organism, such as GFP, becomes one of the lab's in this way.
            held = [e for e in kb.identified(identifier) if e.tax_id in main]
            if symbols := [e.symbol for e in own] or [e.symbol for e in held]:
                raise InputError(
                    f'{identifier} belongs to {symbols[0]} already. Add "{added.symbol}" as its '
                    "synonym instead."
                )
        lab.entries.append(added)
    return added.as_entry()


def remove_entry(identifier: str) -> LabEntry:
    """The lab's synonyms for it stay, and count again if an update brings the identifier."""
    identifier = _identifier(identifier)
    with _editing() as lab:
        found = next((each for each in lab.entries if identifier in each.identifiers), None)
        if found is None:
            raise InputError(f"The lab has no entry of its own with {identifier}.")
        lab.entries.remove(found)
    return found


@contextmanager
def _editing() -> Iterator[Lab]:
    with writing(files.folder()), FileLock(files.made_folder() / "lab.lock"):
        lab = read_lab()
        yield lab
        files.write(files.LAB, asdict(lab))


def _identifier(text: str) -> str:
    if identifier := parse_cross_reference(text) or parse_identifier(text):
        return without_isoform(identifier)
    raise InputError(
        f'"{text}" is not an identifier. Give a GeneID, such as 8878, or a UniProt accession, '
        "such as Q13501."
    )


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not fold(name):
        raise InputError(f"The name {name!r} needs a letter or a digit.")
    if len(name) > _LONGEST_NAME:
        raise InputError(f"A name has at most {_LONGEST_NAME} characters, not {len(name)}.")
    if not name.isprintable():
        raise InputError(f"The name {name!r} holds an invisible character. Type it again.")


def _check_identifiers(identifiers: list[str]) -> None:
    for each in identifiers:
        if not isinstance(each, str) or parse_identifier(each) != each:
            raise InputError(f'{each!r} is not of the form "{GENE}8878" or "{UNIPROT}Q13501".')
    if not identifiers:
        raise InputError("An entry needs a GeneID or a UniProt accession.")
    if sum(each.startswith(GENE) for each in identifiers) > 1:
        raise InputError("An entry is one gene, so it takes one GeneID at most.")
