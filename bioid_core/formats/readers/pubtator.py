"""PubTator text: a title line, an abstract line, and a line for each annotation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from bioid_core.formats.characters import on_one_line
from bioid_core.formats.labels import split_identifiers
from bioid_core.formats.names import UniqueIds, article_name
from bioid_core.formats.spans import Claim, Notice, place, whole_number, with_spans
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.identifiers import GENE

_TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)


@dataclass(slots=True)
class _Document:
    id: str
    text: str
    has_abstract: bool = False
    claims: list[Claim] = field(default_factory=list)

    def caption(self, report: Notice) -> Caption:
        caption = Caption(id=self.id, article=article_name(article=self.id), text=self.text)
        return with_spans(caption, place(self.text, self.claims, f'document "{self.id}"', report))


def is_pubtator(opening: str) -> bool:
    lines = (line for line in opening.splitlines() if line.strip() and not line.startswith("#"))
    return bool(_TEXT_LINE.match(next(lines, "")))


def read_pubtator(lines: Iterable[str], report: Notice) -> Iterator[Caption]:
    document = None
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if match := _TEXT_LINE.match(line):
            name, part, text = match[1].strip(), match[2], match[3]
            if part == "a" and document and document.id == name and not document.has_abstract:
                document.text += f" {text}" if text.strip() else ""
                document.has_abstract = True
                continue
            if part == "a":
                raise InputError(f'line {number}: the abstract of "{name}" follows no title line.')
            if document:
                yield document.caption(report)
            document = _Document(name, text)
        elif document and "\t" in line.strip():
            _annotate(document, line.split("\t"), f"line {number}", report)
        elif line.strip() and not line.startswith("#"):
            raise InputError(
                f"line {number}: expected a PubTator title (ID|t|text), an abstract (ID|a|text) "
                "or a tab-separated annotation."
            )
    if document:
        yield document.caption(report)


def _annotate(document: _Document, cells: list[str], where: str, report: Notice) -> None:
    name, first, second, text, label, identifier, status = [*cells, *[""] * 5][:7]
    start, end = whole_number(first), whole_number(second)
    if name.strip() != document.id:
        report(f'{where}: left out a line for "{name}", which stands under "{document.id}".')
    elif start is None and not identifier:
        report(f"{where}: left out a relation.")
    elif start is None or end is None or not label:
        report(f"{where}: left out an annotation that lacks a whole start and end or a type.")
    else:
        fields = {"type": label, "identifier": identifier}
        if status == "suggestion":
            fields["status"] = status
        document.claims.append(Claim(start, end, text, fields))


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
