"""An open-access article's captions from Europe PMC."""

import json
import os
import re
import time
from dataclasses import replace
from typing import Any

from bioid_core.formats import limits
from bioid_core.formats.names import as_doi, as_pmcid
from bioid_core.formats.readers.reading import read_source
from bioid_core.formats.readers.sources import Source
from bioid_core.support.errors import BioidError, InputError
from bioid_core.text.captions import Caption

EUROPE_PMC = "https://www.ebi.ac.uk/europepmc/webservices/rest"
TIMEOUT = 20
RETRY_WAITS = (0.5, 2.0)
"""Seconds before each further try; some of the service's errors pass."""

_PMID = re.compile(
    r"(?:PMID:?\s*|(?:https?://)?pubmed\.ncbi\.nlm\.nih\.gov/)?([1-9][0-9]{0,8})/?", re.IGNORECASE
)
_INSTEAD = "Paste its captions or upload the manuscript instead."


def fetch_article(identifier: str, *, base_url: str | None = None) -> list[Caption]:
    """Fetch by PMCID, PMID or DOI. Only that identifier leaves the machine."""
    base = (base_url or os.environ.get("BIOID_EUROPE_PMC_URL") or EUROPE_PMC).rstrip("/")
    identifier = identifier.strip()
    record = _find(base, identifier)
    pmcid = as_pmcid(str(record.get("pmcid", "")))
    if not pmcid or record.get("isOpenAccess") == "N":
        raise InputError(
            f"{identifier} is not open access in Europe PMC, so its captions cannot be fetched. "
            + _INSTEAD
        )
    content = _get(f"{base}/{pmcid}/fullTextXML", {})
    if content is None or not re.search(rb"<article[\s>]", content):
        raise BioidError(
            f"Europe PMC lists {identifier} as open access but did not give its full text. "
            "Try again later."
        )
    captions = read_source(Source.of_bytes(pmcid, content))
    return [replace(caption, article=pmcid) for caption in captions]


def _query(identifier: str) -> str:
    if pmcid := as_pmcid(identifier):
        return f"PMCID:{pmcid}"
    if match := _PMID.fullmatch(identifier):
        return f"EXT_ID:{match[1]} AND SRC:MED"
    if doi := as_doi(identifier):
        return 'DOI:"{}"'.format(re.sub(r'(["\\])', r"\\\1", doi))
    raise InputError(
        f'"{identifier}" is not a PMCID, PMID or DOI. They look like PMC3446384, 22429397 and '
        "10.1186/bcr3151."
    )


def _find(base: str, identifier: str) -> dict[str, Any]:
    content = _get(f"{base}/search", {"format": "json", "query": _query(identifier)})
    try:
        records = json.loads(content or b"")["resultList"]["result"]
        # A DOI can match a preprint's record as well as the article's.
        records = sorted(records, key=lambda r: (r.get("isOpenAccess") != "Y", "pmcid" not in r))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BioidError("Europe PMC's search gave no usable reply. Try again later.") from None
    if not records:
        raise InputError(f"Europe PMC knows no article {identifier}. Check the identifier.")
    return dict(records[0])


def _get(url: str, parameters: dict[str, str]) -> bytes | None:
    """The body, or None where the service keeps answering with an error."""
    import requests

    for wait in (*RETRY_WAITS, None):
        try:
            with requests.get(url, params=parameters, timeout=TIMEOUT, stream=True) as reply:
                if reply.ok:
                    content = bytearray()
                    for chunk in reply.iter_content(limits.MIB):
                        content += chunk
                        if len(content) > limits.MAX_WHOLE_FILE_SIZE:
                            raise BioidError(f"Europe PMC's reply is too large. {_INSTEAD}")
                    return bytes(content)
        except requests.RequestException as error:
            raise BioidError(
                "Europe PMC cannot be reached, or broke off. Check the connection and try again. "
                "You can also paste the captions or upload the article."
            ) from error
        if wait is None or (reply.status_code < 500 and reply.status_code != 429):
            break
        time.sleep(wait)
    return None
