"""PubTator text: a title line, an abstract line, and a line for each annotation.

What the format has no column for goes into lines of four cells, which other readers take for
relations and skip. A seventh column would be an error to some.
"""

import json
from collections.abc import Iterable
from typing import BinaryIO

from bioid_core.formats.article_names import UniqueIds
from bioid_core.formats.caption_fields import written_fields
from bioid_core.formats.characters import on_one_line
from bioid_core.formats.labels import split_identifiers, written_details
from bioid_core.formats.spans import Labelled
from bioid_core.formats.writers.options import Options
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.identifiers import GENE

_TYPES = {"organism": "Species", "cell": "CellLine", "molecule": "Chemical"}


def write_pubtator(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    ids = UniqueIds()
    for caption in captions:
        name = ids.claim(on_one_line(caption.id).replace("|", "/"))
        text = on_one_line(caption.text)
        fields = (
            written_fields(caption) | {"abstract": ""} | ({"id": ""} if name == caption.id else {})
        )
        rows = [["info", key, on_one_line(value)] for key, value in fields.items() if value]
        spans: list[Labelled] = [*caption.annotations, *caption.other_entities]
        details = []
        for number, span in enumerate(spans, 1):
            kind, identifiers, more = _described(span)
            place = str(span.start), str(span.end), text[span.start : span.end]
            rows.append([*place, kind, on_one_line(identifiers) or "-"])
            if more:
                details.append(["info", f"annotation {number}", json.dumps(more)])
        lines = [f"{name}|t|{text}", f"{name}|a|", *("\t".join([name, *r]) for r in rows + details)]
        stream.write("\n".join([*lines, "", ""]).encode())


def _described(span: Labelled) -> tuple[str, str, dict[str, str]]:
    if isinstance(span, Annotation):
        return span.kind.capitalize(), _identifiers(span), written_details(span)
    identifiers = ";".join(each.removeprefix("NCBI taxon:") for each in span.identifiers)
    return _TYPES.get(span.type, span.type.capitalize()), identifiers, {"label": span.label}


def _identifiers(annotation: Annotation) -> str:
    """Bare GeneIDs between semicolons, as PubTator has them, unless that would change one."""
    usual = ";".join(identifier.removeprefix(GENE) for identifier in annotation.identifiers)
    exact = split_identifiers(usual) == annotation.identifiers
    return usual if exact else "|".join(annotation.identifiers)
