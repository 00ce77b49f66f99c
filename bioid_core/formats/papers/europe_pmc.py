"""An open-access article's or preprint's captions, and its figures, from Europe PMC."""

import io
import json
import math
import os
import re
import zipfile
from dataclasses import replace
from functools import partial
from typing import Any

from bioid_core.formats import limits
from bioid_core.formats.article_names import as_doi, as_pmcid, as_pmid, as_preprint
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.unpacking import UNPACKING_ERRORS, images_in_zip
from bioid_core.formats.papers.jats import read_jats_figures
from bioid_core.formats.reading import read_file
from bioid_core.formats.spans import Notice, ignore
from bioid_core.support.errors import BioidError, InputError
from bioid_core.text.article import Article, Figure

EUROPE_PMC = "https://www.ebi.ac.uk/europepmc/webservices/rest"
TIMEOUT = 20
PAUSE = 0.75
"""Seconds before the first of two further tries; some of the service's errors pass."""

_SLOWEST = 50_000
"""Bytes a second, at which the images may take longer than other replies."""
_INSTEAD = "Paste its captions or upload the manuscript instead."


def fetch_published(identifier: str, *, report: Notice = ignore) -> Article:
    """Fetch by PMCID, PMID, DOI or preprint id. Only that identifier leaves the machine."""
    identifier = identifier.strip()
    record = _find(identifier)
    text_id = _text_id(record)
    if not text_id:
        raise InputError(
            f"{identifier} is not open access in Europe PMC, so its captions cannot be fetched. "
            + _INSTEAD
        )
    if not (content := _full_text(text_id)):
        raise BioidError(
            f"Europe PMC lists {identifier} as open access but did not give its full text. "
            "Try again later."
        )
    article = next(read_file(Source.of_bytes(text_id, content), report=report))
    listed = Article(
        pmid=as_pmid(str(record.get("pmid")), bare=True), doi=as_doi(str(record.get("doi")))
    )
    article = replace(article.filled_from(listed), pmcid=as_pmcid(text_id), file_name="")
    return replace(article, name=article.pmcid or article.doi or text_id).holding(article.captions)


def fetch_figures(article: Article, *, report: Notice = ignore) -> tuple[Figure, ...]:
    """The images for a fetched article. This often fails, which is only reported."""
    if not (pmcid := article.pmcid):
        return ()
    figures: tuple[Figure, ...] = ()
    try:
        packed = _get(f"{pmcid}/supplementaryFiles", {"includeInlineImage": "true"}, _SLOWEST)
        # Only the text says which file is which figure.
        if packed and packed.startswith(b"PK") and (content := _full_text(pmcid)):
            with zipfile.ZipFile(io.BytesIO(packed)) as archive:
                source = Source(pmcid, pmcid, partial(io.BytesIO, content), images_in_zip(archive))
                figures = read_jats_figures(source, lambda text: report(f"{pmcid}: {text}"))
    except (BioidError, *UNPACKING_ERRORS):
        pass
    if not figures:
        report(f"{pmcid}: Europe PMC gave no images. Fetch it again later to add them.")
    return figures


def _query(identifier: str) -> str:
    if pmcid := as_pmcid(identifier):
        return f"PMCID:{pmcid}"
    if pmid := as_pmid(identifier, bare=True):
        return f"EXT_ID:{pmid} AND SRC:MED"
    if preprint := as_preprint(identifier):
        return f"EXT_ID:{preprint} AND SRC:PPR"
    if doi := as_doi(identifier):
        return 'DOI:"{}"'.format(re.sub(r'(["\\])', r"\\\1", doi))
    raise InputError(
        f'"{identifier}" is not a PMCID, PMID or DOI, nor a link that holds one. They look like '
        "PMC3446384, 22429397 and 10.1186/bcr3151."
    )


def _find(identifier: str) -> dict[str, Any]:
    content = _get("search", {"format": "json", "query": _query(identifier)})
    try:
        records = json.loads(content or b"")["resultList"]["result"]
        # A DOI can match a preprint's record as well as the article's.
        records = sorted(records, key=lambda r: (not _text_id(r), "pmcid" not in r))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BioidError("Europe PMC's search gave no usable reply. Try again later.") from None
    if not records:
        raise InputError(f"Europe PMC knows no article {identifier}. Check the identifier.")
    return dict(records[0])


def _text_id(record: dict[str, Any]) -> str:
    """The id under which its full text is given; empty if it is not open."""
    if pmcid := as_pmcid(str(record.get("pmcid"))):
        return "" if record.get("isOpenAccess") == "N" else pmcid
    listed = (record.get("fullTextIdList") or {}).get("fullTextId") or [record.get("id")]
    preprints = filter(None, map(as_preprint, map(str, listed)))
    return next(preprints, "") if record.get("isOpenAccess") == "Y" else ""


def _full_text(text_id: str) -> bytes | None:
    content = _get(f"{text_id}/fullTextXML", {})
    return content if content and re.search(rb"<article[\s>]", content) else None


def _get(path: str, parameters: dict[str, str], least_rate: float = math.inf) -> bytes | None:
    """The body, or None where the service keeps answering with an error."""
    from requests import RequestException

    from bioid_core.support import http

    base = os.environ.get("BIOID_EUROPE_PMC_URL") or EUROPE_PMC
    url = f"{base.rstrip('/')}/{path}"
    try:
        with (
            http.session(retries=2, pause=PAUSE, longest_pause=5, least_rate=least_rate) as session,
            session.get(url, params=parameters, timeout=TIMEOUT, stream=True) as reply,
        ):
            if not reply.ok:
                return None
            content = http.body(reply, limits.MAX_WHOLE_FILE_SIZE)
    except RequestException as error:
        raise BioidError(
            "Europe PMC cannot be reached, or broke off. Check the connection and try again. "
            "You can also paste the captions or upload the article."
        ) from error
    if content is None:
        raise BioidError(f"Europe PMC's reply is too large. {_INSTEAD}")
    return content
