"""Where the providers are."""

import os

ADDRESSES = {
    "UNIPROT": "https://rest.uniprot.org",
    "UNIPROT_FILES": "https://ftp.uniprot.org/pub/databases/uniprot/current_release"
    "/knowledgebase/complete/docs",
    "NCBI": "https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    "NCBI_FILES": "https://ftp.ncbi.nlm.nih.gov/gene/DATA",
}


def url(service: str, path: str) -> str:
    """`BIOID_<service>_URL` points a service at a mirror."""
    base = os.environ.get(f"BIOID_{service}_URL") or ADDRESSES[service]
    return f"{base.rstrip('/')}/{path}"
