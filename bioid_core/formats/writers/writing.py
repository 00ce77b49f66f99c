"""The output formats, and what each is given to write."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO

from bioid_core.formats.labels import DETAILS, written_details
from bioid_core.formats.writers.bioc import write_bioc_json, write_bioc_xml
from bioid_core.formats.writers.conll import write_conll
from bioid_core.formats.writers.pubtator import write_pubtator
from bioid_core.formats.writers.table import TABLE_FORMATS, write_table
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation, Caption

if TYPE_CHECKING:
    from bioid_core.text.mentions import AnnotatedCaption, Mention

_MENTION_HEADERS = ("id", "article", "figure", "start", "end", "mention", "kind", "identifiers")
_CAPTION_HEADERS = ("organism", "doi", "caption")
_SCORE_HEADERS = ("symbol", "tax_id", "status", "score", "no_id_score", "confidence")
_CANDIDATE_HEADERS = tuple(f"candidate_{rank}" for rank in range(1, 6))


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    suffix: str
    media_type: str
    write: Callable[[Iterable[Caption], BinaryIO], None]


def write_captions(captions: Iterable[Caption], format: str, stream: BinaryIO) -> None:
    """Write captions with their annotations: decisions, gold, or marked suggestions."""
    if format not in FORMATS:
        raise InputError(f'"{format}" is not an output format. Choose from {", ".join(FORMATS)}.')
    FORMATS[format].write(captions, stream)


def write_suggestions(
    annotated: Iterable["AnnotatedCaption"], format: str, stream: BinaryIO
) -> None:
    """Write what the models propose, with scores and candidates where there is room."""
    if format == "jsonl":
        _write_lines((item.to_dict() for item in annotated), stream)
    elif format in TABLE_FORMATS:
        headers = _MENTION_HEADERS + _SCORE_HEADERS + _CANDIDATE_HEADERS + _CAPTION_HEADERS
        rows = (_suggestion_row(a.caption, mention) for a in annotated for mention in a.mentions)
        write_table(headers, rows, format, stream)
    else:
        captions = (
            replace(a.caption, annotations=tuple(map(_predicted, a.mentions)), other_entities=())
            for a in annotated
        )
        write_captions(captions, format, stream)


def _predicted(mention: "Mention") -> Annotation:
    details = {"status": "suggestion"}
    if mention.identifiers:
        best = mention.candidates[0]
        details["symbol"] = best.entry.symbol
        details["tax_id"] = str(best.entry.tax_id)
        details["score"] = f"{best.score:.4f}"
    return Annotation(mention.start, mention.end, mention.kind, mention.identifiers, details)


def _write_lines(records: Iterable[Mapping[str, Any]], stream: BinaryIO) -> None:
    for record in records:
        line = json.dumps(record, ensure_ascii=False)
        # JSON allows these bare, but many line readers break at them.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        stream.write(f"{line}\n".encode())


def _write_jsonl(captions: Iterable[Caption], stream: BinaryIO) -> None:
    _write_lines(map(_record, captions), stream)


def _record(caption: Caption) -> dict[str, Any]:
    optional = {
        "figure": caption.figure,
        "organism": caption.organism,
        "doi": caption.doi,
        "title": caption.title,
        "abstract": caption.abstract,
        "other_entities": [asdict(entity) for entity in caption.other_entities],
    }
    mentions = [
        {
            "start": annotation.start,
            "end": annotation.end,
            "text": caption.text[annotation.start : annotation.end],
            "kind": annotation.kind,
            "identifiers": list(annotation.identifiers),
            **written_details(annotation),
        }
        for annotation in caption.annotations
    ]
    record = {"id": caption.id, "article": caption.article, "text": caption.text}
    return record | {"mentions": mentions} | {k: v for k, v in optional.items() if v}


def _row(caption: Caption, annotation: Annotation | None, middle: list[object]) -> list[object]:
    span: list[object] = [None] * 5
    if annotation:
        start, end, identifiers = annotation.start, annotation.end, annotation.identifiers
        span = [start, end, caption.text[start:end], annotation.kind, "|".join(identifiers)]
    names = [caption.id, caption.article, caption.figure]
    return [*names, *span, *middle, caption.organism, caption.doi, caption.text]


def _annotation_rows(captions: Iterable[Caption]) -> Iterator[list[object]]:
    for caption in captions:
        for annotation in caption.annotations:
            yield _row(caption, annotation, [annotation.details.get(key) for key in DETAILS])
        if not caption.annotations:
            yield _row(caption, None, [None] * len(DETAILS))


def _suggestion_row(caption: Caption, mention: "Mention") -> list[object]:
    annotation = _predicted(mention)
    score = mention.candidates[0].score if mention.identifiers else mention.no_id_score
    candidates = [
        f"{c.entry.symbol} ({c.entry.identifier(mention.kind)}, taxon {c.entry.tax_id}) "
        f"{c.score:.4f}"
        for c in mention.candidates
    ]
    cells: list[object] = [annotation.details.get(key) for key in ("symbol", "tax_id", "status")]
    cells += [round(value, 4) for value in (score, mention.no_id_score, mention.confidence)]
    cells += [*candidates, *[None] * len(_CANDIDATE_HEADERS)][: len(_CANDIDATE_HEADERS)]
    return _row(caption, annotation, cells)


def _write_rows(format: str, captions: Iterable[Caption], stream: BinaryIO) -> None:
    headers = _MENTION_HEADERS + DETAILS + _CAPTION_HEADERS
    write_table(headers, _annotation_rows(captions), format, stream)


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS: Mapping[str, Format] = {
    "jsonl": Format("JSON Lines", ".jsonl", "application/x-ndjson", _write_jsonl),
    "tsv": Format("TSV", ".tsv", "text/tab-separated-values", partial(_write_rows, "tsv")),
    "csv": Format("CSV", ".csv", "text/csv", partial(_write_rows, "csv")),
    "xlsx": Format("Excel", ".xlsx", _XLSX, partial(_write_rows, "xlsx")),
    "bioc": Format("BioC XML", ".xml", "application/xml", write_bioc_xml),
    "bioc-json": Format("BioC JSON", ".json", "application/json", write_bioc_json),
    "pubtator": Format("PubTator", ".pubtator", "text/plain", write_pubtator),
    "conll": Format("CoNLL", ".conll", "text/plain", write_conll),
}
