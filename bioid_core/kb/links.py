"""Identifiers and locus codes of the organisms' own databases, as their owners write them."""

import re
from typing import NamedTuple

from bioid_core.kb.entry import Entry


class _Database(NamedTuple):
    prefix: str
    pattern: str
    """A prefix is optional only where the identifier alone names its database."""
    url: str


_DATABASES = (
    _Database(
        "HGNC",
        r"(?:HGNC: ?)+([0-9]{1,9})",
        "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:",
    ),
    _Database("MGI", r"(?:MGI: ?)+([0-9]{1,9})", "https://www.informatics.jax.org/marker/MGI:"),
    _Database(
        "RGD", r"(?:RGD: ?)+([0-9]{1,12})", "https://rgd.mcw.edu/rgdweb/report/gene/main.html?id="
    ),
    _Database("FlyBase", r"(?:(?:FlyBase|FB): ?)?(FBgn[0-9]{7})", "https://flybase.org/reports/"),
    _Database(
        "WormBase",
        r"(?:(?:WormBase|WB): ?)?(WBGene[0-9]{8})",
        "https://wormbase.org/species/c_elegans/gene/",
    ),
    _Database("ZFIN", r"(?:ZFIN: ?)?(ZDB-[A-Z_]{1,20}-[0-9]{6}-[0-9]{1,9})", "https://zfin.org/"),
    _Database("Xenbase", r"(?:Xenbase: ?)?(XB-GENE-[0-9]{1,12})", "https://www.xenbase.org/entry/"),
    _Database("SGD", r"(?:SGD: ?)?(S[0-9]{9})", "https://www.yeastgenome.org/locus/"),
)
WITH_OWN_DATABASE = (9606, 10090, 10116, 7227, 6239, 7955, 8355, 8364, 559292)
"""The organisms of those databases."""

_CURIE_PREFIXES = {"FlyBase": "FB", "WormBase": "WB"}
_PATTERN = re.compile("|".join(each.pattern for each in _DATABASES), re.IGNORECASE | re.ASCII)
_LOCUS_PREFIX = r"(?:(?:TAIR|Araport|PomBase|dictyBase|WormBase|WB|SGD|FlyBase): ?|CELE_|Dmel_)?"
# By organism, a gene's code and what may follow it in a transcript's. The last is NCBI's locus tag.
_LOCUS_CODES = {
    3702: r"(AT[1-5CM]G[0-9]{5})(\.[0-9]{1,2})?",
    559292: r"(Y[A-P][LR][0-9]{3}[WC](?:-[A-Z])?)(_mRNA)?",
    7227: r"(C[GR][0-9]{4,5})(-[RP][A-Z])?",
    4896: r"(SP[A-Z][A-Z0-9]{1,9}\.[0-9]{2,4}C?)(\.[0-9])?",
    6239: r"([A-Z][A-Z0-9_]{1,11}\.[0-9]{1,4})([A-Z]?(?:\.[0-9])?)",
    0: r"([A-Z][A-Z0-9]{1,11}_[A-Z]{0,2}[0-9]{3,11})(\.[0-9])?",
}


class Locus(NamedTuple):
    code: str
    tax_id: int
    """0 where the code's form does not tell."""


def parse_cross_reference(text: str) -> str | None:
    """`HGNC:11280` or `FlyBase:FBgn0040373`, however it was typed; None for anything else."""
    found = _find(text)
    return f"{found[0].prefix}:{found[1]}" if found else None


def parse_locus(text: str) -> Locus | None:
    """The gene's code, if the text has the form of one. Some names, such as Nkx2.5, have it too."""
    for tax_id, pattern in _LOCUS_CODES.items():
        if written := re.fullmatch(_LOCUS_PREFIX + pattern, text.strip(), re.IGNORECASE | re.ASCII):
            return Locus(written[1], tax_id)
    return None


def cross_reference_url(reference: str) -> str | None:
    """The gene's page at its organism's database; None for any other identifier."""
    found = _find(reference)
    return found[0].url + found[1] if found else None


def curie(reference: str) -> str:
    """As the Alliance of Genome Resources writes it: `FB:FBgn0040373` for FlyBase's."""
    database, _, value = reference.partition(":")
    return f"{_CURIE_PREFIXES.get(database, database)}:{value}"


def model_organism_id(entry: Entry) -> str:
    """The CURIE of the gene in its organism's own database; empty if it is not known."""
    return next(map(curie, entry.cross_references), "")


def _find(text: str) -> tuple[_Database, str] | None:
    match = _PATTERN.fullmatch(text.strip())
    if not match or not match.lastindex:
        return None
    value = match[match.lastindex].upper().replace("FBGN", "FBgn").replace("WBGENE", "WBGene")
    return _DATABASES[match.lastindex - 1], value
