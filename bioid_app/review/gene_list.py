"""The open article's genes, by the same rows as the exported gene table."""

import io
from dataclasses import replace
from typing import TYPE_CHECKING

from bioid_app.exporting.captions import decision_annotation, suggestion_annotation
from bioid_app.review.view import Json, place_key
from bioid_app.suggesting.answers import stored_answer
from bioid_core.formats.writers.genes import gene_rows, write_genes
from bioid_core.formats.writers.options import Options
from bioid_core.text.captions import Annotation, Caption
from db.records import GENES, Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk


def gene_table(desk: "Desk") -> str:
    """As CSV."""
    file = io.BytesIO()
    write_genes(
        "csv", annotated_captions(desk), file, Options(kb=desk.pipeline.kb, suggestions=True)
    )
    return file.getvalue().decode("utf-8")


def grid_rows(desk: "Desk") -> list[Json]:
    """Names without an ID come last."""
    kb, ids = desk.pipeline.kb, list(desk.article.captions)
    return [
        {
            "symbol": row.symbol,
            "organism": kb.organisms.label(row.entry.tax_id) if row.entry else row.key or "no ID",
            "places": [
                place_key(Place(ids[each.caption], each.annotation.start, each.annotation.end))
                for each in row.mentions
            ],
        }
        for row in sorted(gene_rows(annotated_captions(desk), kb), key=lambda row: not row.key)
    ]


def annotated_captions(desk: "Desk") -> list[Caption]:
    """With what is on the screen: the curator's decisions, and the rest marked as suggestions."""
    desk.rank()
    found: dict[int, list[Annotation]] = {at: [] for at in desk.article.captions}
    for place in desk.shown():
        mention, held = desk.mentions[place], desk.states.get(place)
        if held is None or held.outcome == "open":
            proposed = stored_answer(desk.pipeline.kb, mention, desk.given.get(place, ()))
            annotation = suggestion_annotation(place, mention.kind, proposed, held=held)
            found[place.caption_id].append(annotation)
        elif held.outcome in GENES:
            found[place.caption_id].append(decision_annotation(held, role=mention.role or ""))
    return [replace(c, annotations=tuple(found[at])) for at, c in desk.article.captions.items()]
