"""Where the providers are, and the manners that downloads and live search share."""

import os
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import requests

HEADERS = {"User-Agent": "bioid-curator"}

_BASES = {
    "UNIPROT": "https://rest.uniprot.org",
    "UNIPROT_FILES": "https://ftp.uniprot.org/pub/databases/uniprot/current_release"
    "/knowledgebase/complete/docs",
    "NCBI": "https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    "NCBI_FILES": "https://ftp.ncbi.nlm.nih.gov/gene/DATA",
}


def url(service: str, path: str) -> str:
    """`BIOID_<service>_URL` points a service at a mirror."""
    base = os.environ.get(f"BIOID_{service}_URL") or _BASES[service]
    return f"{base.rstrip('/')}/{path}"


def retry_after(response: requests.Response) -> float:
    """The seconds that the server asks us to wait; 0 if it does not say."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return 0.0
