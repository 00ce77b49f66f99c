"""A row for each mention, with its caption."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, BinaryIO

from bioid_core.formats.caption_fields import written_fields
from bioid_core.formats.writers.options import Options
from bioid_core.formats.writers.table import write_table
from bioid_core.text.captions import Annotation, Caption

if TYPE_CHECKING:
    from bioid_core.text.mentions import Mention

LONGEST_REPEATED = 2000
"""A longer caption stands in its first row only, or the table would grow with its square."""

_NAMES = ("id", "article", "figure")
_SPAN = ("start", "end", "mention", "kind", "identifiers")
_DECIDED = ("symbol", "tax_id", "status", "curator", "time", "model", "no_id_reason", "note")
_SUGGESTED = ("symbol", "tax_id", "status", "score", "no_id_score", "confidence")
_CANDIDATES = tuple(f"candidate_{rank}" for rank in range(1, 6))
_CAPTION = ("organism", "doi", "caption")
# Columns that came later stand last, for programs that read the others by position.
_LATER = ("role", "family", "complete", "pmcid", "pmid", "markup")

_Cells = dict[str, object]


def write_annotation_table(
    format: str, captions: Iterable[Caption], stream: BinaryIO, options: Options
) -> None:
    headers = [*_NAMES, *_SPAN, *_DECIDED, *_CAPTION, "how", "role_confirmed", *_LATER, "entities"]
    headers += ["variant", "use", "gene"]
    cells = (
        row
        for caption in captions
        for row in _rows(caption, [_cells(caption, each) for each in caption.annotations] or [{}])
    )
    write_table(headers, ([row.get(name) for name in headers] for row in cells), format, stream)


def write_suggestion_table(
    format: str, annotated: Iterable[tuple[Caption, Iterable["Mention"]]], stream: BinaryIO
) -> None:
    """Each caption has its mentions as annotations too."""
    headers = [*_NAMES, *_SPAN, *_SUGGESTED, *_CANDIDATES, *_CAPTION, "no_id_reason", *_LATER]
    headers += ["variant"]

    def cells() -> Iterator[_Cells]:
        for caption, mentions in annotated:
            pairs = zip(caption.annotations, mentions, strict=True)
            yield from _rows(caption, [_cells(caption, a) | _scores(m) for a, m in pairs])

    write_table(headers, ([row.get(name) for name in headers] for row in cells()), format, stream)


def _rows(caption: Caption, mentions: list[_Cells]) -> Iterator[_Cells]:
    entities = [[each.start, each.end, each.label] for each in caption.other_entities]
    fields = written_fields(caption) | {
        "caption": caption.text,
        "entities": json.dumps(entities, ensure_ascii=False) if entities else "",
    }
    is_long = (
        max(len(fields[name]) for name in ("caption", "markup", "entities")) > LONGEST_REPEATED
    )
    repeated = {name: fields[name] for name in (*_NAMES, "complete")} if is_long else fields
    for at, cells in enumerate(mentions):
        yield {**(repeated if at else fields), **cells}


def _cells(caption: Caption, annotation: Annotation) -> _Cells:
    return {
        **annotation.details,
        "start": annotation.start,
        "end": annotation.end,
        "mention": caption.text[annotation.start : annotation.end],
        "kind": annotation.kind,
        "identifiers": "|".join(annotation.identifiers),
    }


def _scores(mention: "Mention") -> _Cells:
    candidates = (
        f"{c.entry.symbol} ({c.entry.identifier(mention.kind)}, taxon {c.entry.tax_id}) "
        f"{c.score:.4f}"
        for c in mention.candidates
    )
    return {
        "score": round(mention.score, 4),
        "no_id_score": round(mention.no_id_score, 4),
        "confidence": round(mention.confidence, 4),
        **dict(zip(_CANDIDATES, candidates, strict=False)),
    }
