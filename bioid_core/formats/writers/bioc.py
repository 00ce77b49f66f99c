"""BioC XML and JSON as Bio-ID has it: a document a caption, and the identifiers as the type."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, BinaryIO

from lxml import etree

from bioid_core.formats.article_names import UniqueIds
from bioid_core.formats.caption_fields import published_as, written_fields
from bioid_core.formats.characters import xml_safe
from bioid_core.formats.files.xml_parsing import Element
from bioid_core.formats.labels import bioid_label, written_details
from bioid_core.formats.lists.bioc_documents import UNIT_INFON
from bioid_core.formats.spans import BYTES, CHARACTERS, Labelled, unit_offsets
from bioid_core.formats.writers.options import Options
from bioid_core.text.captions import Annotation, Caption

_UNITS = {"bytes": BYTES, "characters": CHARACTERS}


def _collection(options: Options) -> dict[str, Any]:
    return {
        "source": "BioID Curator",
        "date": f"{datetime.now(UTC):%Y%m%d}",
        "key": "sourcedata.key",
        "infons": {UNIT_INFON: _UNITS[options.offsets]},
    }


def _documents(captions: Iterable[Caption], options: Options) -> Iterator[dict[str, Any]]:
    ids = UniqueIds()
    for caption in captions:
        text = xml_safe(caption.text)
        offsets = unit_offsets(text, _UNITS[options.offsets])
        spans: list[Labelled] = [*caption.annotations, *caption.other_entities]
        annotations = [
            {
                "id": str(number),
                "infons": _infons(span, text[span.start : span.end]),
                "text": text[span.start : span.end],
                "locations": [
                    {
                        "offset": offsets[span.start],
                        "length": offsets[span.end] - offsets[span.start],
                    }
                ],
            }
            for number, span in enumerate(spans, 1)
        ]
        name = ids.claim(caption.id)
        infons = written_fields(caption) | {
            "id": "" if name == caption.id else caption.id,
            "pmcid": "",
            "pmc_id": published_as(caption).pmcid.removeprefix("PMC"),
        }
        passage = {"offset": 0, "infons": {}, "text": text, "annotations": annotations}
        yield {
            "id": name,
            "infons": {key: value for key, value in infons.items() if value},
            "passages": [passage | {"sentences": [], "relations": []}],
            "annotations": [],
            "relations": [],
        }


def _infons(span: Labelled, text: str) -> dict[str, str]:
    if not isinstance(span, Annotation):
        return {"type": span.label}
    # The label alone cannot tell a protein that has only a GeneID from a gene.
    infons = {"type": bioid_label(span, text), "kind": span.kind, **written_details(span)}
    return infons | ({"identifier": "|".join(span.identifiers)} if span.identifiers else {})


def write_bioc_json(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    stream.write(json.dumps(_collection(options)).removesuffix("}").encode() + b', "documents": [')
    for number, document in enumerate(_documents(captions, options)):
        stream.write(b",\n" if number else b"\n")
        stream.write(json.dumps(document, ensure_ascii=False).encode())
    stream.write(b"\n]}\n")


def write_bioc_xml(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write(b'<!DOCTYPE collection SYSTEM "BioC.dtd">\n')
    collection, root = _collection(options), etree.Element("collection")
    for name in ("source", "date", "key"):
        _add(root, name, collection[name])
    _add_infons(root, collection)
    stream.write(_serialised(root).removesuffix(b"</collection>\n"))
    for document in _documents(captions, options):
        stream.write(_serialised(_document_element(document)))
    stream.write(b"</collection>\n")


def _document_element(document: dict[str, Any]) -> Element:
    root = etree.Element("document")
    _add(root, "id", document["id"])
    _add_infons(root, document)
    passage = etree.SubElement(root, "passage")
    _add(passage, "offset", "0")
    _add(passage, "text", document["passages"][0]["text"])
    for annotation in document["passages"][0]["annotations"]:
        element = etree.SubElement(passage, "annotation", id=annotation["id"])
        _add_infons(element, annotation)
        location = {key: str(value) for key, value in annotation["locations"][0].items()}
        etree.SubElement(element, "location", location)
        _add(element, "text", annotation["text"])
    return root


def _add(parent: Element, name: str, text: str) -> None:
    etree.SubElement(parent, name).text = xml_safe(text)


def _add_infons(parent: Element, record: dict[str, Any]) -> None:
    for key, value in record["infons"].items():
        etree.SubElement(parent, "infon", key=key).text = xml_safe(str(value))


def _serialised(element: Element) -> bytes:
    return etree.tostring(element, encoding="unicode", pretty_print=True).encode()
