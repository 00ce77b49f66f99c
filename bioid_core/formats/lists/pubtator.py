"""PubTator text: a title line, an abstract line, and a line for each annotation."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bioid_core.formats import limits
from bioid_core.formats.caption_fields import described_caption
from bioid_core.formats.spans import Claim, Notice, place, whole_number, with_spans
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

_TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)
_ANNOTATION_KEY = re.compile("annotation ([0-9]{1,9})")


@dataclass(slots=True)
class _Document:
    id: str
    text: str
    has_abstract: bool = False
    claims: list[Claim | None] = field(default_factory=list)
    """One for each annotation line, as `info` lines refer to them by number."""
    fields: dict[str, str] = field(default_factory=dict)

    def caption(self, report: Notice) -> Caption:
        where = f'document "{self.id}"'
        limits.check_caption_length(len(self.text), where)
        caption = described_caption(self.text, {"article": self.id} | self.fields, where, report)
        spans = place(self.text, [claim for claim in self.claims if claim], where, report)
        return with_spans(replace(caption, id=self.fields.get("id", self.id)), spans)


def is_pubtator(opening: str) -> bool:
    for line, following in pairwise([*filter(str.strip, opening.splitlines()), ""]):
        title = _TEXT_LINE.match(line)
        if not line.startswith("#"):
            return bool(title)
        # An id may start as a comment does.
        if title and following.startswith((f"{title[1]}|a|", f"{title[1]}\t")):
            return True
    return False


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
    elif first == "info":
        _describe(document, second, text, where, report)
    elif start is None and not identifier:
        report(f"{where}: left out a relation.")
    elif start is None or end is None or not label:
        report(f"{where}: left out an annotation that lacks a whole start and end or a type.")
        document.claims.append(None)
    else:
        fields = {"type": label, "identifier": identifier}
        if status == "suggestion":
            fields["status"] = status
        document.claims.append(Claim(start, end, text, fields))


def _describe(document: _Document, key: str, value: str, where: str, report: Notice) -> None:
    """Our exports say what the format has no room for in lines that other programs skip."""
    if not (match := _ANNOTATION_KEY.fullmatch(key)):
        document.fields[key] = value
        return
    index = int(match[1]) - 1
    try:
        details = {name: str(text) for name, text in json.loads(value).items()}
        claim = document.claims[index]
    except (ValueError, AttributeError, IndexError, RecursionError):
        report(f"{where}: left out details that are damaged or belong to no annotation.")
        return
    if "label" in details:
        details |= {"type": details["label"], "identifier": ""}
    if claim:
        document.claims[index] = replace(claim, fields={**claim.fields, **details})
