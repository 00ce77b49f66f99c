"""PubTator text: a title line, an abstract line, and a line for each annotation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bioid_core.formats.names import article_name
from bioid_core.formats.spans import Claim, Notice, place, whole_number, with_spans
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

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
