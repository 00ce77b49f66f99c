"""Topic and entity tags for the Alliance of Genome Resources: a line is one request's body."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from bioid_core.formats.writers.genes import GeneRow, gene_rows, joined, with_identifier
from bioid_core.formats.writers.jsonl import write_lines
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

_GENE, _EXISTING_DATA = "ATP:0000005", "ATP:0000334"
# Later versions of the service call the key `tag_source_id`.
_SOURCE_KEY = "topic_entity_tag_source_id"
_SOURCE = re.compile(r"(?:([a-z_]*source_id)\s*=\s*)?([0-9]{1,9})")


def write_alliance(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    if not (source := _SOURCE.fullmatch(options.provider.strip() or "0")):
        raise InputError(
            f'"{options.provider}" is no source of the Alliance\'s. Give its number as the '
            "provider, such as 12, or with its key, such as tag_source_id=12."
        )
    left_out = LeftOut()

    def tags() -> Iterator[dict[str, Any]]:
        for row in with_identifier(gene_rows(captions, options.knowledge_base()), left_out):
            if not row.paper.pmid:
                left_out.add("gene", "of articles without a PMID", row.article)
            elif not row.model_organism_id:
                left_out.add("gene", "without a model-organism ID", row.symbol)
            else:
                yield _tag(row) | {source[1] or _SOURCE_KEY: int(source[2])}

    write_lines(tags(), stream)
    left_out.tell(options)
    if not options.provider.strip():
        options.report(
            "The source is written as 0. To submit, give your source's number as the provider."
        )


def _tag(row: GeneRow) -> dict[str, Any]:
    decided = [each for each in row.mentions if each.status == "decision"]
    accepted = [each for each in row.mentions if each.status == "accepted in bulk"]
    mentions = decided or accepted or row.mentions
    tag: dict[str, Any] = {
        "reference_curie": f"PMID:{row.paper.pmid}",
        "topic": _GENE,
        "entity_type": _GENE,
        "entity": row.model_organism_id,
        "entity_id_validation": "alliance",
        **({"species": f"NCBITaxon:{row.entry.tax_id}"} if row.entry else {}),
        "negated": False,
        "data_novelty": _EXISTING_DATA,
    }
    note = (
        f"Named {joined((each.text for each in mentions), ', ')} "
        f"in {joined((each.figure for each in mentions), ', ')}."
    )
    if all(families := [each.annotation.details.get("family", "") for each in mentions]):
        note += f" Only as a member of {joined(families, ', ')}."
    if not decided:
        how = "suggestion, accepted in bulk" if accepted else "suggestion"
        note = f"A model's {how}: no curator has looked at it. {note}"
        if scores := [s for each in mentions if (s := each.annotation.details.get("score"))]:
            tag["confidence_score"] = round(max(map(float, scores)), 2)
    return tag | {"note": note}
