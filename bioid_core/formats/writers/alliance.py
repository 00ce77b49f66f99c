"""Topic and entity tags for the Alliance of Genome Resources: a line is one request's body."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from bioid_core.formats.writers.jsonl import write_lines
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.formats.writers.submitting import NAME_THE_ARTICLE, submitted
from bioid_core.genes import GeneRow, gene_rows
from bioid_core.genes.rows import distinct
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article

_GENE, _EXISTING_DATA = "ATP:0000005", "ATP:0000334"
_SOURCE = re.compile(r"(?:tag_source_id\s*=\s*)?([0-9]{1,9})")
_MEMBERS = ("HGNC:", "MGI:", "RGD:", "FB:", "WB:", "ZFIN:", "SGD:", "Xenbase:")


def write_alliance(articles: Iterable[Article], stream: BinaryIO, options: Options) -> None:
    if not (source := _SOURCE.fullmatch(options.provider.strip() or "0")):
        raise InputError(
            f'"{options.provider}" is no source of the Alliance\'s. Give its number as the '
            "provider, such as 12."
        )
    left_out = LeftOut()
    tags = (
        tag | {"tag_source_id": int(source[1])}
        for article in submitted(articles, options, left_out)
        for tag in _tags(article, options, left_out)
    )
    write_lines(tags, stream)
    left_out.tell(options)
    if not options.provider.strip():
        options.report(
            "The source is written as 0. To submit, give your source's number as the provider."
        )


def _tags(article: Article, options: Options, left_out: LeftOut) -> Iterator[dict[str, Any]]:
    references = {"PMID": article.pmid, "PMCID": article.pmcid, "DOI": article.doi}
    reference = next((f"{kind}:{value}" for kind, value in references.items() if value), "")
    for row in gene_rows(article, options.knowledge_base()):
        entity = next((each for each in row.model_organism_ids if each.startswith(_MEMBERS)), "")
        if not reference:
            cause = "of articles without a PMID, PMCID or DOI"
            left_out.add("gene", cause, article.name, NAME_THE_ARTICLE)
        elif row.family:  # A tag for each member would say that the paper is about every one.
            remedy = "Choose the members that the paper means, and those are sent."
            left_out.add("name", "of whole families", row.symbol, remedy)
        elif not row.identifiers:
            left_out.add("gene", "without an ID", row.symbol)
        elif not entity:
            remedy = "For the Alliance's organisms, an update of the knowledge base may bring one."
            left_out.add("gene", "without a model-organism ID", row.symbol, remedy)
        else:
            yield {"reference_curie": reference, "entity": entity, **_about(row)}


def _about(row: GeneRow) -> dict[str, Any]:
    mentions = [each for each in row.mentions if each.status == "decision"] or row.mentions
    tag: dict[str, Any] = {
        "topic": _GENE,
        "entity_type": _GENE,
        "entity_id_validation": "alliance",
        **({"species": f"NCBITaxon:{row.tax_id}"} if row.tax_id else {}),
        "negated": False,
        "data_novelty": _EXISTING_DATA,
    }
    note = (
        f"Named {', '.join(distinct(each.spelling for each in mentions))} "
        f"in {', '.join(distinct(each.figure for each in mentions))}."
    )
    if not row.is_decided:
        is_accepted = any(each.status == "accepted in bulk" for each in mentions)
        how = "suggestion, accepted in bulk" if is_accepted else "suggestion"
        note = f"A model's {how}: no curator has looked at it. {note}"
        if row.confidence is not None and any(each.detail("score") for each in mentions):
            tag["confidence_score"] = round(row.confidence, 2)
    return tag | {"note": note}
