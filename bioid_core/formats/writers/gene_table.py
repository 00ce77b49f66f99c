"""The gene table as a file: a row for each article and gene."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.writers.table import write_table
from bioid_core.genes import gene_rows
from bioid_core.genes.evidence import evidence
from bioid_core.genes.rows import distinct
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.names.glossary import glossary_of
from bioid_core.text.article import Article

HEADERS = (
    "article pmid doi gene_id uniprot model_organism_id symbol organism tax_id spellings figures "
    "roles mentions status confirmed_roles family name pmcid "
    "use variants panels evidence confidence curators no_id_reason note"
).split()

_OF_THE_ENTRY = "gene_id uniprot model_organism_id name family organism tax_id confidence".split()


def write_gene_table(
    articles: Iterable[Article], format: str, stream: BinaryIO, kb: KnowledgeBase
) -> None:
    rows = (cells for article in articles for cells in gene_table(article, kb))
    write_table(HEADERS, ([cells[name] for name in HEADERS] for cells in rows), format, stream)


def gene_table(article: Article, kb: KnowledgeBase) -> Iterator[dict[str, object]]:
    """Each row's cells, by their headers."""
    # An identifier may be no more than the article's name.
    paper, glossary = article.filled_from(named_paper(article.name)), glossary_of(article, kb)
    for row in gene_rows(article, kb):
        if row.is_unlikely_gene:
            continue
        mentions = row.mentions
        cells: dict[str, object] = {
            "article": article.name,
            "pmid": paper.pmid,
            "doi": paper.doi,
            "pmcid": paper.pmcid,
            "gene_id": _joined(row.gene_ids),
            "uniprot": _joined(row.accessions),
            "model_organism_id": _joined(row.model_organism_ids),
            "symbol": row.symbol,
            "name": row.entries[0].name if row.entries and not row.family else "",
            "family": row.family,
            "organism": kb.organisms.label(row.tax_id) if row.tax_id else "",
            "tax_id": row.tax_id or "",
            "spellings": _joined(row.spellings),
            "figures": _joined(each.figure for each in mentions),
            "panels": _joined(row.panels),
            "mentions": len(mentions),
            "roles": _joined(each.role for each in mentions),
            "confirmed_roles": _joined(each.role for each in mentions if each.role_confirmed),
            "use": row.use,
            "variants": _joined(row.variants),
            "evidence": evidence(row, glossary),
            "status": _joined(sorted(each.status for each in mentions)),
            "confidence": "" if row.confidence is None else round(row.confidence, 2),
            "curators": _joined(each.detail("curator") for each in mentions),
            "no_id_reason": row.no_id_reason,
            "note": _joined(each.detail("note") for each in mentions),
        }
        if row.is_doubtful:
            guess = f"{row.no_id_reason}; perhaps {row.symbol} ({cells['organism']})"
            cells |= dict.fromkeys(_OF_THE_ENTRY, "")
            cells |= {"symbol": row.spellings[0], "no_id_reason": guess}
        yield cells


def _joined(values: Iterable[str]) -> str:
    return "|".join(distinct(values))
