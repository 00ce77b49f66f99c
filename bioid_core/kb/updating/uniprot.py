"""UniProt's files: the TSV export, with today's headers or older ones, and retired accessions."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bioid_core.kb.organisms import Organism
from bioid_core.kb.updating.revising.refresh import Protein
from bioid_core.kb.updating.tables import Row
from bioid_core.support.errors import InputError
from bioid_core.text.identifiers import UNIPROT

_ACCESSION = "[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}"
_LISTED = re.compile(rf"\s*({_ACCESSION})(?:\s+({_ACCESSION}))?\s*")
_LIST_HEADER = re.compile(r"sec_ac\.txt|delac_sp\.txt|Secondary AC\s+Primary AC", re.IGNORECASE)
_INACTIVE = re.compile(
    rf"(deleted|obsolete|merged|demerged)( into( ({_ACCESSION}|and),?)+)?\.?", re.IGNORECASE
)
_SECTION = re.compile(r"(?:^| )\[(?:Cleaved into|Includes): ")
_NOT_A_NAME = re.compile(r"EC [0-9][0-9n.\-]*(, EC .*)?|Fragments?")
_KIND_OF_NAME = re.compile("^(CD antigen|allergen|biotech) ")
# A name with a space, such as "S protein", falls apart in the export.
_NO_NAMES = ("protein", "gene")
_OTHER_GENE_NAMES = ("genenames", "genenamessynonym", "genenamesorderedlocus", "genenamesorf")


def is_export(columns: set[str]) -> bool:
    named = {"proteinnames", "genenames", "genenamesprimary"} & columns
    return "entry" in columns and bool(named)


def is_retired_list(head: Sequence[str]) -> bool:
    return any(_LIST_HEADER.search(line) for line in head)


def read_retired_list(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """From sec_ac.txt, each accession and a successor; from delac_sp.txt, with an empty one."""
    for line in lines:
        if listed := _LISTED.fullmatch(line):
            yield UNIPROT + listed[1], UNIPROT + listed[2] if listed[2] else ""


def read_inactive(row: Row) -> list[tuple[str, str]]:
    """Nothing for a current entry. A merged one counts as withdrawn unless it names successors."""
    if not _INACTIVE.fullmatch(row["proteinnames"]):
        return []
    successors = [UNIPROT + each for each in re.findall(_ACCESSION, row["proteinnames"])]
    return [(UNIPROT + _accession(row), successor) for successor in successors or [""]]


def read_protein(row: Row) -> Protein:
    accession = _accession(row)
    status = (row["reviewed"] or row["status"]).lower()
    if not status and row["entryname"]:
        # An unreviewed entry is named after its accession.
        status = "unreviewed" if row["entryname"].startswith(f"{accession}_") else "reviewed"
    cell = row["geneid"] or row["crossreferencegeneid"]
    gene_ids = tuple(filter(None, (each.strip() for each in cell.split(";"))))
    if not all(re.fullmatch("[1-9][0-9]{0,11}", each) for each in gene_ids):
        raise InputError(f'{row.place}: "{cell[:40]}" is not a list of GeneIDs, such as "7157;".')
    return Protein(
        accession=accession,
        entry_name=row["entryname"],
        reviewed={"reviewed": True, "unreviewed": False}.get(status),
        names=protein_names(row["proteinnames"]),
        genes=_genes(row),
        gene_ids=gene_ids,
        tax_id=int(row.number("organismid", "taxonomy id")) if row["organismid"] else None,
        organism=row["organism"],
    )


def as_organism(tax_id: int, cell: str) -> Organism:
    """From an "Organism" cell, such as `Aequorea victoria (Water jellyfish)`."""
    name, *others = _names_of(cell)
    group = "virus" if re.search("virus|phage|viroid", name) else ""
    synonyms = tuple(each for each in others if not each.startswith(("strain ", "isolate ")))
    return Organism(tax_id, name, synonyms=synonyms, group=group)


def protein_names(cell: str) -> tuple[str, ...]:
    """Every name in a "Protein names" cell, those of cleaved chains and domains too."""
    main, *sections = _SECTION.split(cell)
    items = [main, *(item for each in sections for item in each.removesuffix("]").split("; "))]
    names = (name.strip() for item in items for name in _names_of(item))
    kept = (_KIND_OF_NAME.sub("", name) for name in names if not _NOT_A_NAME.fullmatch(name))
    return tuple(dict.fromkeys(filter(None, kept)))


def _names_of(item: str) -> list[str]:
    """Peels `(…)` off the end, so that brackets inside a name, as in `Na(+)/K(+)`, stay."""
    names: list[str] = []
    end, depth = len(item), 0
    for at in range(len(item) - 1, 0, -1):
        if at >= end:
            continue
        depth += (item[at] == ")") - (item[at] == "(")
        if depth > 0:
            continue
        if depth < 0 or item[at - 1 : at + 1] != " (":
            break
        names.append(item[at + 1 : end - 1])
        end = at - 1
    return [item[:end], *reversed(names)]


def _genes(row: Row) -> tuple[tuple[str, ...], ...]:
    genes = {at: [name.strip()] for at, name in enumerate(row["genenamesprimary"].split(";"))}
    for column in _OTHER_GENE_NAMES:
        for at, names in enumerate(row[column].split(";")):
            genes.setdefault(at, []).extend(n for n in names.split() if n not in _NO_NAMES)
    distinct = (tuple(dict.fromkeys(filter(None, names))) for names in genes.values())
    return tuple(filter(None, distinct))


def _accession(row: Row) -> str:
    if not re.fullmatch(_ACCESSION, accession := row["entry"].upper()):
        raise InputError(f'{row.place}: "{row["entry"][:40]}" is not a UniProt accession.')
    return accession
