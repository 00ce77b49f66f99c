"""UniProt's REST service."""

from collections.abc import Iterable
from typing import Any

from bioid_core.kb.entry import Entry
from bioid_core.kb.live.client import Client
from bioid_core.text.identifiers import GENE, UNIPROT, without_isoform

INTERVAL = 0.1
"""UniProt publishes no limit."""

_FORM = {"format": "json", "fields": "accession,id,protein_name,gene_names,organism_id,xref_geneid"}
_HITS = 25
_MOST_LOOK_UPS = 8


def find(client: Client, name: str, identifier: str | None) -> list[Entry]:
    if identifier and identifier.startswith(GENE):
        return _search(client, f"xref:geneid-{identifier.removeprefix(GENE)}")
    # Some symbols, such as P2RY12, only look like accessions.
    if identifier and (found := _look_up(client, without_isoform(identifier))):
        return found
    quoted = '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return _search(client, f"gene_exact:{quoted} OR protein_name:{quoted}")


def _search(client: Client, clause: str) -> list[Entry]:
    """Unreviewed entries are so many that they would crowd the reviewed ones out."""
    for only in ("reviewed:true", "active:true"):
        params = _FORM | {"query": f"({clause}) AND {only}", "size": str(_HITS)}
        if results := client.get("uniprotkb/search", params)["results"]:
            return [_entry(each) for each in results if each.get("entryType") != "Inactive"]
    return []


def _look_up(client: Client, identifier: str) -> list[Entry]:
    """The entry, or those that it was merged or split into."""
    entries, accessions = [], [identifier.removeprefix(UNIPROT)]
    for accession in accessions:
        record = client.get(f"uniprotkb/{accession}", _FORM)
        if record.get("entryType") == "Inactive":
            for successor in record.get("inactiveReason", {}).get("mergeDemergeTo", ()):
                is_new = successor.isalnum() and successor not in accessions
                if is_new and len(accessions) < _MOST_LOOK_UPS:
                    accessions.append(successor)
        elif record:
            entries.append(_entry(record))
    return entries


def _entry(record: dict[str, Any]) -> Entry:
    accession = record["primaryAccession"].strip()
    reviewed = "Swiss-Prot" in record.get("entryType", "")
    about = record.get("proteinDescription", {})
    described = [
        about.get("recommendedName", {}),
        *about.get("submissionNames", ()),
        *about.get("alternativeNames", ()),
    ]
    name, *designations = _values(each.get("fullName", {}) for each in described) or [""]
    symbols = _values(
        each
        for gene in record.get("genes", ())
        for key in ("geneName", "synonyms", "orderedLocusNames", "orfNames")
        for each in ([gene.get(key, {})] if key == "geneName" else gene.get(key, ()))
    )
    short = _values(short for each in described for short in each.get("shortNames", ()))
    references = record.get("uniProtKBCrossReferences", ())
    gene_ids = [str(int(each["id"])) for each in references if each["database"] == "GeneID"]
    mnemonic = record.get("uniProtkbId", "").strip()
    return Entry(
        tax_id=int(record["organism"]["taxonId"]),
        # With several genes, nothing tells which of them the symbol belongs to.
        gene_id=gene_ids[0] if len(gene_ids) == 1 else None,
        symbol=symbols[0] if symbols else mnemonic.partition("_")[0] or accession,
        name=name,
        synonyms=tuple(dict.fromkeys(symbols[1:] + short)),
        designations=tuple(designations),
        swissprot=(accession,) if reviewed else (),
        trembl=() if reviewed else (accession,),
        entry_names=(mnemonic,) if reviewed and mnemonic else (),
    )


def _values(items: Iterable[dict[str, str]]) -> list[str]:
    return [item["value"].strip() for item in items if item.get("value")]
