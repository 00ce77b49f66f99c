"""NCBI Gene's E-utilities."""

import os
import re
from typing import Any

from bioid_core.kb.entry import Entry
from bioid_core.kb.live.client import Client, UnansweredError
from bioid_core.text.identifiers import GENE

INTERVAL = 0.37
"""NCBI allows three requests a second."""

_HITS = 20
_LONGEST_CHAIN = 3


def find(client: Client, name: str, identifier: str | None) -> list[Entry]:
    if identifier and identifier.startswith(GENE):
        return _summaries(client, [identifier.removeprefix(GENE)])
    # E-utilities have no escape for these characters.
    phrase = " ".join(re.sub(r'["\[\]*]', " ", name).split())
    term = f'"{phrase}"[Gene Name] AND alive[prop]'
    found = _get(client, "esearch", term=term, retmax=str(_HITS), sort="relevance")["esearchresult"]
    if "ERROR" in found:
        raise UnansweredError
    # NCBI drops a phrase that it does not know, and then lists every live gene.
    if any(found.get("errorlist", {}).values()):
        return []
    return _summaries(client, found["idlist"][:_HITS])


def _summaries(client: Client, gene_ids: list[str]) -> list[Entry]:
    entries, seen = [], set[str]()
    for _ in range(_LONGEST_CHAIN):
        gene_ids = [each for each in dict.fromkeys(gene_ids) if each not in seen]
        if not gene_ids:
            break
        seen.update(gene_ids)
        result = _get(client, "esummary", id=",".join(gene_ids))["result"]
        gene_ids = []
        for record in (result[str(uid)] for uid in result["uids"]):
            status = str(record.get("status") or 0)
            if status == "1" and record.get("currentid"):
                gene_ids.append(str(int(record["currentid"])))
            elif status == "0" and "error" not in record and record["name"] != "NEWENTRY":
                entries.append(_entry(record))
    return entries


def _entry(record: dict[str, Any]) -> Entry:
    return Entry(
        tax_id=int(record["organism"]["taxid"]),
        gene_id=str(int(record["uid"])),
        symbol=record["name"].strip(),
        name=record.get("description", "").strip(),
        synonyms=tuple(filter(None, record.get("otheraliases", "").split(", "))),
        designations=tuple(filter(None, record.get("otherdesignations", "").split("|"))),
    )


def _get(client: Client, tool: str, **params: str) -> dict[str, Any]:
    params |= {"db": "gene", "retmode": "json", "tool": "bioid-curator"}
    for param, variable in (("email", "BIOID_NCBI_EMAIL"), ("api_key", "BIOID_NCBI_API_KEY")):
        if value := os.environ.get(variable, "").strip():
            params[param] = value
    return client.get(f"{tool}.fcgi", params)
