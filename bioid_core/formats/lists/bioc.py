"""BioC XML and BioC JSON, taken apart into documents."""

from collections.abc import Iterator, Mapping
from typing import Any

from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.xml_parsing import Element, local_name, stream_elements, text_of
from bioid_core.formats.lists.bioc_documents import (
    UNIT_INFON,
    BiocPassage,
    Document,
    DocumentReader,
)
from bioid_core.formats.spans import Notice, whole_number
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption


def read_bioc_xml(source: Source, report: Notice) -> Iterator[Caption]:
    reader = DocumentReader(report)
    collection: dict[str, Any] = {}
    with source.open() as stream:
        for element in stream_elements(stream, "document"):
            if not collection and (parent := element.getparent()) is not None:
                collection = {"infons": _xml_infons(parent)}
            where = f"line {element.sourceline}"
            yield from reader.captions(json_document(_as_json(element), collection, where))


def _xml_infons(element: Element) -> dict[str, str]:
    return {infon.get("key", ""): text_of(infon) for infon in element.iterchildren("{*}infon")}


def _as_json(element: Element) -> dict[str, Any]:
    """The two forms of BioC have the same parts."""
    record: dict[str, Any] = {str(name): value for name, value in element.items()}
    record["infons"] = _xml_infons(element)
    for child in element.iterchildren("{*}*"):
        name = local_name(child)
        if name in ("id", "offset", "text"):
            record[name] = text_of(child)
        elif name in ("passage", "sentence", "annotation", "location"):
            record.setdefault(f"{name}s", []).append(_as_json(child))
    return record


def _offset(value: object, where: str) -> int:
    offset = whole_number(value or 0)
    if offset is None:
        raise InputError(f'{where}: the passage offset "{str(value)[:40]}" is not a whole number.')
    return offset


def json_document(record: Mapping[str, Any], collection: Mapping[str, Any], where: str) -> Document:
    infons = {UNIT_INFON: _json_infons(collection).get(UNIT_INFON, "")} | _json_infons(record)
    if pmcid := scalar(record.get("pmcid")):
        infons.setdefault("pmcid", pmcid)
    document = Document(scalar(record.get("id")).strip(), infons)

    def annotate(holder: Mapping[str, Any], passages: list[BiocPassage]) -> None:
        for annotation in objects(holder, "annotations", where):
            places = objects(annotation, "locations", where)
            document.annotate(
                passages,
                [(location.get("offset"), location.get("length")) for location in places],
                scalar(annotation.get("text")),
                _json_infons(annotation),
            )

    for passage in objects(record, "passages", where):
        infons = _json_infons(passage)
        sentences = objects(passage, "sentences", where)
        holders = sentences if sentences and not passage.get("text") else [passage]
        parts = [
            BiocPassage(_offset(holder.get("offset"), where), scalar(holder.get("text")), infons)
            for holder in holders
        ]
        document.passages += parts
        for holder in (passage, *sentences):
            annotate(holder, parts)
    annotate(record, sorted(document.passages, key=lambda passage: passage.offset))
    return document


def _json_infons(record: Mapping[str, Any]) -> dict[str, str]:
    infons = record.get("infons")
    return {key: scalar(value) for key, value in infons.items()} if isinstance(infons, dict) else {}


def scalar(value: object) -> str:
    """A JSON string or number as text, and anything else as nothing."""
    return str(value) if isinstance(value, str | int | float) else ""


def objects(record: Mapping[str, Any], key: str, where: str) -> list[dict[str, Any]]:
    value = record.get(key) or []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(f'{where}: "{key}" must be a list of objects.')
    return value
