"""JSON and JSON Lines: caption records, lists of them, and BioC in its several wrappings."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from bioid_core.formats import limits
from bioid_core.formats.caption_fields import checked_markup, described_caption
from bioid_core.formats.files.decoding import find_encoding, read_lines
from bioid_core.formats.files.sources import Source
from bioid_core.formats.labels import read_label
from bioid_core.formats.lists import labelling_tools, sourcedata
from bioid_core.formats.lists.bioc import json_document, objects, scalar
from bioid_core.formats.lists.bioc_documents import DocumentReader
from bioid_core.formats.lists.table_columns import named_columns
from bioid_core.formats.papers.html_text import Rendered, rendered
from bioid_core.formats.spans import (
    CHARACTERS,
    Claim,
    Notice,
    likely_unit,
    locate,
    place,
    whole_number,
    with_spans,
)
from bioid_core.support.errors import InputError
from bioid_core.text.captions import MAX_CAPTION_LENGTH, Caption, Entity

_WHOLE = "JSON that is read whole, as BioC JSON is and JSON Lines are not"
_WRAPPERS = ("documents", "PubTator3", "captions", "figures", "articles", "records", "data")
_SPAN_LISTS = ("mentions", "annotations", "other_entities", "spans")
_plain = lru_cache(maxsize=8)(rendered)
"""An article's title and abstract come with each of its captions."""


def read_json(source: Source, report: Notice) -> Iterator[Caption]:
    encoding = find_encoding(source)
    reader = _ValueReader(report)
    if _is_json_lines(source, encoding):
        for number, line in enumerate(read_lines(source, encoding), 1):
            if line.strip():
                yield from reader.captions(_parse(line.rstrip(), number), f"line {number}", {})
    else:
        limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE, _WHOLE)
        value = _parse("".join(read_lines(source, encoding, limits.MAX_WHOLE_FILE_SIZE)), 1)
        yield from reader.captions(value, "the top level", {})


def _is_json_lines(source: Source, encoding: str) -> bool:
    # A whole file may be one long line; where it is not, reading it names the line's limit.
    longest = source.size() if source.size() <= limits.MAX_WHOLE_FILE_SIZE else None
    try:
        with closing(read_lines(source, encoding, longest)) as lines:
            first = list(islice(filter(str.strip, lines), 2))
        if len(first) == 2:
            _parse(first[0], 1)
    except InputError:
        return False
    return len(first) == 2


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {first_line + error.lineno - 1}, column {error.colno}: the JSON is malformed "
            f"or cut off ({error.msg})."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"line {first_line}: the JSON is nested too deeply or holds an overlong number."
        ) from None


class _ValueReader:
    def __init__(self, report: Notice) -> None:
        self._report = report
        self._documents = DocumentReader(report)
        self._labels: set[str] = set()

    def captions(
        self, value: Any, where: str, parent: dict[str, Any], depth: int = 0
    ) -> Iterator[Caption]:
        if depth > 8:
            raise InputError(f"{where}: the JSON is nested too deeply to hold captions.")
        if isinstance(value, list):
            prefix = "" if where == "the top level" else f"{where}, "
            for number, item in enumerate(value, 1):
                yield from self.captions(item, f"{prefix}item {number}", parent, depth + 1)
        elif isinstance(value, str):
            yield self._record({"text": value}, where, parent)
        elif not isinstance(value, dict):
            raise InputError(f'{where}: expected an object with a "text", not {json.dumps(value)}.')
        elif "passages" in value:
            yield from self._documents.captions(json_document(value, parent, where))
        elif key := next((k for k in _WRAPPERS if _is_wrapper(value, k)), None):
            yield from self.captions(value[key], where, parent | value, depth + 1)
        else:
            yield self._record(value, where, parent)

    def _record(self, record: dict[str, Any], where: str, parent: dict[str, Any]) -> Caption:
        if sourcedata.is_panel(record):
            record = sourcedata.as_record(record, where)
        record = labelling_tools.as_record(record, where, self._report)
        values = _values(record, where, parent)
        text = values["caption"]
        limits.check_caption_length(len(text), where)
        caption = described_caption(text, values, where, self._report)
        claims = list(self._claims(record, where))
        unit = likely_unit(text, claims) if record["spans"] else CHARACTERS
        if isinstance(record.get("markup"), list):
            # Then the text is plain already, and a "<b>" in it is meant.
            stated = (
                (whole_number(item.get("start")), whole_number(item.get("end")), item.get("style"))
                for item in objects(record, "markup", where)
            )
            caption = replace(caption, markup=checked_markup(stated, text, where, self._report))
        elif not caption.markup and (plain := rendered(text)):
            caption = replace(caption, text=plain.styled.text, markup=plain.styled.markup)
            claims, unit = _moved(claims, text, unit, plain), CHARACTERS
        return with_spans(caption, place(caption.text, claims, where, self._report, unit=unit))

    def _claims(self, record: dict[str, Any], where: str) -> Iterator[Claim]:
        listed = ((key, item) for key in _SPAN_LISTS for item in objects(record, key, where))
        for key, item in listed:
            fields = {key: scalar(value) for key, value in item.items()}
            start, end = whole_number(item.get("start")), whole_number(item.get("end"))
            if start is None or end is None:
                self._report(f'{where}: left out a mention without a whole "start" and "end".')
                continue
            identifiers = item.get("identifiers", item.get("identifier"))
            identifiers = identifiers if isinstance(identifiers, list) else [identifiers]
            fields["identifier"] = "|".join(map(scalar, identifiers))
            fields.setdefault("type", fields.get("label", ""))
            if isinstance(family := item.get("family"), dict):
                fields["family"] = scalar(family.get("identifier"))
            if item.get("no_variant") is True:
                fields["variant"] = "-"
            if "candidates" in item:
                fields.setdefault("status", "suggestion")
            if key == "spans" and "label" in item:
                self._explain(fields)
            yield Claim(start, end, fields.get("text", ""), fields)

    def _explain(self, fields: dict[str, str]) -> None:
        """A project names its own labels, so one that means a gene may be unknown here."""
        label = fields["label"]
        if label not in self._labels and isinstance(read_label(0, 0, "", fields), Entity):
            self._labels.add(label)
            self._report(
                f'spans labelled "{label[:60]}" are kept, but not as genes. Label genes "Gene" '
                'or "Protein".'
            )


def _values(record: dict[str, Any], where: str, parent: dict[str, Any]) -> dict[str, str]:
    """The record's text for each role."""
    names = named_columns(tuple(record))
    found = names.get("caption", ())
    if len(found) != 1:
        cause = "several keys could hold" if found else "no key holds"
        keys = ", ".join(found or [key for key in record if key != "spans"][:12]) or "none"
        raise InputError(f'{where}: {cause} the caption (keys: {keys}). Name one "text".')
    if not isinstance(record[found[0]], str | None):
        raise InputError(f'{where}: "{found[0]}" must be a string.')
    # An article's object may state what holds for all the captions listed in it.
    values = {
        role: scalar(parent[keys[0]])
        for role, keys in named_columns(tuple(parent)).items()
        if role not in ("id", "figure", "markup")
    }
    values |= {role: scalar(record[keys[0]]) for role, keys in names.items()}
    for role in () if "markup" in record else ("title", "abstract"):
        if plain := _plain(values.get(role, "")[:MAX_CAPTION_LENGTH]):
            values[role] = plain.styled.text
    return values


def _moved(claims: list[Claim], html: str, unit: str, plain: Rendered) -> list[Claim]:
    """Offsets count in the HTML, unless more of them fit the text that it shows."""
    spans = locate(html, claims, unit)
    if locate(plain.styled.text, claims, CHARACTERS).count(None) < spans.count(None):
        return claims
    return [
        Claim(*plain.span(*span), "", claim.fields) if span else claim
        for claim, span in zip(claims, spans, strict=True)
    ]


def _is_wrapper(record: dict[str, Any], key: str) -> bool:
    has_text = any(isinstance(record.get(name), str) for name in ("text", "caption"))
    return isinstance(record.get(key), list) and not has_text
