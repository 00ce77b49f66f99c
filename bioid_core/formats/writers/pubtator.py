"""PubTator text: a title line, an abstract line, and a line for each annotation."""

from collections.abc import Iterable
from typing import BinaryIO

from bioid_core.formats.characters import on_one_line
from bioid_core.formats.labels import split_identifiers
from bioid_core.formats.names import UniqueIds
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.identifiers import GENE


def write_pubtator(captions: Iterable[Caption], stream: BinaryIO) -> None:
    ids = UniqueIds()
    for caption in captions:
        name = ids.claim(on_one_line(caption.id).replace("|", "/"))
        text = on_one_line(caption.text)
        lines = [f"{name}|t|{text}", f"{name}|a|"]
        for annotation in caption.annotations:
            start, end, kind = annotation.start, annotation.end, annotation.kind.capitalize()
            cells = [name, str(start), str(end), text[start:end], kind, _identifiers(annotation)]
            if annotation.details.get("status") == "suggestion":
                cells.append("suggestion")
            lines.append("\t".join(cells))
        stream.write("\n".join([*lines, "", ""]).encode())


def _identifiers(annotation: Annotation) -> str:
    """Bare GeneIDs between semicolons, as PubTator has them, unless that would change one."""
    usual = ";".join(identifier.removeprefix(GENE) for identifier in annotation.identifiers)
    exact = split_identifiers(usual) == annotation.identifiers
    return on_one_line(usual if exact else "|".join(annotation.identifiers)) or "-"
