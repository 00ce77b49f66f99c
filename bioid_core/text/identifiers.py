"""GeneIDs and UniProt accessions, written the way Bio-ID writes them."""

import re
from urllib.parse import quote

from bioid_core.support.errors import InputError

GENE = "NCBI gene:"
UNIPROT = "Uniprot:"

_GENE_ID = re.compile(r"[1-9][0-9]{0,11}")
_ACCESSION = re.compile(
    r"([OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9]([A-Z][A-Z0-9]{2}[0-9]){1,2})(-[1-9][0-9]{0,2})?"
)
_GENE_PREFIX = re.compile(
    r"(?:(?:ncbi|entrez)[ _-]?(?:gene)?|gene)(?:[ _-]?id)?\s*:\s*(?P<id>.*)"
    r"|(?:https?://)?(?:www\.)?ncbi\.nlm\.nih\.gov/(?:datasets/)?gene/(?:\?term=)?"
    r"(?P<link>[^/?#&]*).*",
    re.IGNORECASE,
)
_UNIPROT_PREFIX = re.compile(
    r"(?:uniprot(?:kb)?|swiss-?prot)\s*:\s*(?P<id>.*)"
    r"|(?:https?://)?(?:\w+\.)?uniprot\.org/uniprot(?:kb)?/(?P<link>[^/?#.]*).*",
    re.IGNORECASE,
)


def parse_identifier(text: str) -> str | None:
    """Read a bare or prefixed GeneID or accession, or a link to one.

    Gives None for text that does not claim to be an identifier, and raises InputError for text
    that claims to be one and is malformed. Some symbols (P2RY12) have an accession's form.
    """
    text = text.strip()
    if match := _GENE_PREFIX.fullmatch(text):
        return _gene(match["id"] or match["link"] or "")
    if match := _UNIPROT_PREFIX.fullmatch(text):
        return _protein(match["id"] or match["link"] or "")
    if text.isascii() and text.isdigit():
        return _gene(text)
    return UNIPROT + text.upper() if _ACCESSION.fullmatch(text.upper()) else None


def _gene(value: str) -> str:
    if not _GENE_ID.fullmatch(value):
        raise InputError(
            f'"{value}" is not a GeneID. A GeneID is a whole number of up to 12 digits with no '
            "leading zero, such as 8878."
        )
    return GENE + value


def _protein(value: str) -> str:
    if not _ACCESSION.fullmatch(value.upper()):
        raise InputError(
            f'"{value}" is not a UniProt accession. An accession has 6 or 10 letters and digits, '
            "such as Q13501, and may end in an isoform number, such as P04637-2."
        )
    return UNIPROT + value.upper()


def without_isoform(identifier: str) -> str:
    return identifier.partition("-")[0] if identifier.startswith(UNIPROT) else identifier


def identifier_url(identifier: str) -> str | None:
    """The provider's page for an identifier; None for any other provider's."""
    value = quote(without_isoform(identifier).partition(":")[2], safe="")
    if identifier.startswith(GENE):
        return f"https://www.ncbi.nlm.nih.gov/gene/{value}"
    if identifier.startswith(UNIPROT):
        return f"https://www.uniprot.org/uniprotkb/{value}/entry"
    return None
