"""NCBI Gene's bulk files: gene_info, gene_history and gene_summary."""

import re
from collections.abc import Iterable

from bioid_core.kb.entry import Entry
from bioid_core.kb.links import parse_cross_reference, parse_locus
from bioid_core.kb.updating.tables import Row
from bioid_core.support.errors import InputError
from bioid_core.text.identifiers import GENE

_OF_LOCI = ("TAIR:", "Araport:", "PomBase:", "dictyBase:")


def is_gene_info(columns: set[str]) -> bool:
    return {"taxid", "geneid", "symbol"} <= columns


def is_gene_history(columns: set[str]) -> bool:
    return {"taxid", "geneid", "discontinuedgeneid"} <= columns


def is_gene_summary(columns: set[str]) -> bool:
    named = ({"taxid", "taxonid"}, {"geneid"}, {"summary", "genesummary"})
    return all(columns & names for names in named)


def read_summary(row: Row) -> tuple[str, str] | None:
    summary = row["summary"] or row["genesummary"]
    return None if summary in ("", "-") else (row.number("geneid", "GeneID"), summary)


def read_gene(row: Row, tax_id: int) -> Entry | None:
    """None for NCBI's placeholder rows."""

    def values(*columns: str) -> list[str]:
        parts = (part.strip() for column in columns for part in row[column].split("|"))
        return [part for part in parts if part not in ("", "-")]

    gene_id, symbol = row.number("geneid", "GeneID"), row["symbol"]
    if symbol == "NEWENTRY":
        return None
    if not symbol:
        raise InputError(f"{row.place}: gene {gene_id} has no symbol.")
    name, *other_names = values("description", "fullnamefromnomenclatureauthority") or [""]
    # NCBI writes the worm's and the fly's codes with a prefix, and others as cross-references.
    loci = values("locustag") + [each for each in values("dbxrefs") if each.startswith(_OF_LOCI)]
    codes = (locus.code for each in loci if (locus := parse_locus(each)))
    synonyms = [*values("symbolfromnomenclatureauthority", "locustag", "synonyms"), *codes]
    return Entry(
        tax_id=tax_id,
        gene_id=gene_id,
        symbol=symbol,
        name=name,
        synonyms=_distinct(synonyms, symbol),
        designations=_distinct([*other_names, *values("otherdesignations")], name),
        gene_type="".join(values("typeofgene")),
        cross_references=_distinct(map(parse_cross_reference, values("dbxrefs")), None),
    )


def modified(row: Row) -> str:
    """The day the row last changed, as 2021-07-06; empty if it does not say."""
    day = re.fullmatch(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})", row["modificationdate"])
    return "-".join(day.groups()) if day else ""


def read_retirement(row: Row) -> tuple[str, str]:
    """A discontinued GeneID and its successor, which is empty if it has none."""
    successor = "" if row["geneid"] in ("", "-") else GENE + row.number("geneid", "GeneID")
    return GENE + row.number("discontinuedgeneid", "GeneID"), successor


def _distinct(values: Iterable[str | None], other_than: str | None) -> tuple[str, ...]:
    return tuple(value for value in dict.fromkeys(values) if value and value != other_than)
