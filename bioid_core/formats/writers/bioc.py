"""BioC XML and JSON as Bio-ID has it: a document a caption, with its labels and byte offsets."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, BinaryIO

from lxml import etree

from bioid_core.formats.characters import xml_safe
from bioid_core.formats.labels import bioid_label, written_details
from bioid_core.formats.names import UniqueIds, as_pmcid
from bioid_core.formats.readers.bioc_documents import UNIT_INFON
from bioid_core.formats.spans import BYTES, Labelled, unit_offsets
from bioid_core.formats.xml_parsing import Element
from bioid_core.text.captions import Annotation, Caption


def _collection() -> dict[str, Any]:
    return {
        "source": "BioID Curator",
        "date": f"{datetime.now(UTC):%Y%m%d}",
        "key": "sourcedata.key",
        "infons": {UNIT_INFON: BYTES},
    }


def _documents(captions: Iterable[Caption]) -> Iterator[dict[str, Any]]:
    ids = UniqueIds()
    for caption in captions:
        text = xml_safe(caption.text)
        offsets = unit_offsets(text, BYTES)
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
        infons = {
            "article": caption.article,
            "pmc_id": as_pmcid(caption.article).removeprefix("PMC"),
            "doi": caption.doi,
            "figure": caption.figure,
            "organism": caption.organism,
            "title": caption.title,
            "abstract": caption.abstract,
        }
        passage = {"offset": 0, "infons": {}, "text": text, "annotations": annotations}
        yield {
            "id": ids.claim(caption.id),
            "infons": {key: value for key, value in infons.items() if value},
            "passages": [passage | {"sentences": [], "relations": []}],
            "annotations": [],
            "relations": [],
        }


def _infons(span: Labelled, text: str) -> dict[str, str]:
    if not isinstance(span, Annotation):
        return {"type": span.label}
    # The label alone cannot tell a protein that has only a GeneID from a gene.
    return {"type": bioid_label(span, text), "kind": span.kind, **written_details(span)}


def write_bioc_json(captions: Iterable[Caption], stream: BinaryIO) -> None:
    stream.write(json.dumps(_collection()).removesuffix("}").encode() + b', "documents": [')
    for number, document in enumerate(_documents(captions)):
        stream.write(b",\n" if number else b"\n")
        stream.write(json.dumps(document, ensure_ascii=False).encode())
    stream.write(b"\n]}\n")


def write_bioc_xml(captions: Iterable[Caption], stream: BinaryIO) -> None:
    stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write(b'<!DOCTYPE collection SYSTEM "BioC.dtd">\n')
    collection, root = _collection(), etree.Element("collection")
    for name in ("source", "date", "key"):
        _add(root, name, collection[name])
    _add_infons(root, collection)
    stream.write(_serialised(root).removesuffix(b"</collection>\n"))
    for document in _documents(captions):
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
