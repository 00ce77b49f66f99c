"""JSON and JSON Lines: caption records, lists of them, and BioC in its several wrappings."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from bioid_core.formats import limits
from bioid_core.formats.caption_fields import checked_markup, described_caption
from bioid_core.formats.readers import sourcedata
from bioid_core.formats.readers.bioc import json_document, objects, scalar
from bioid_core.formats.readers.bioc_documents import DocumentReader
from bioid_core.formats.readers.decoding import find_encoding, read_lines
from bioid_core.formats.readers.sources import Source
from bioid_core.formats.readers.table_columns import named_columns
from bioid_core.formats.spans import Claim, Notice, place, whole_number, with_spans
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption

_WRAPPERS = ("documents", "PubTator3", "captions", "figures", "articles", "records", "data")
_SPAN_LISTS = ("mentions", "annotations", "other_entities")


def read_json(source: Source, report: Notice) -> Iterator[Caption]:
    encoding = find_encoding(source)
    reader = _ValueReader(report)
    if _is_json_lines(source, encoding):
        for number, line in enumerate(read_lines(source, encoding), 1):
            if line.strip():
                yield from reader.captions(_parse(line.rstrip(), number), f"line {number}", {})
    else:
        limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE)
        with source.open() as stream:
            value = _parse(stream.read().decode(encoding), 1)
        yield from reader.captions(value, "the top level", {})


def _is_json_lines(source: Source, encoding: str) -> bool:
    try:
        with closing(read_lines(source, encoding)) as lines:
            first = list(islice(filter(str.strip, lines), 2))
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
        names = named_columns(tuple(record))
        found = names.get("caption", ())
        if len(found) != 1:
            cause = "several keys could hold" if found else "no key holds"
            keys = ", ".join(found or list(record)[:12]) or "none"
            raise InputError(f'{where}: {cause} the caption (keys: {keys}). Name one "text".')
        if not isinstance(record[found[0]], str | None):
            raise InputError(f'{where}: "{found[0]}" must be a string.')
        # An article's object may state what holds for all the captions listed in it.
        values = {
            role: scalar(parent[keys[0]])
            for role, keys in named_columns(tuple(parent)).items()
            if role not in ("id", "figure")
        }
        values |= {role: scalar(record[keys[0]]) for role, keys in names.items()}
        caption = described_caption(values["caption"], values, where, self._report)
        if isinstance(record.get("markup"), list):
            stated = (
                (whole_number(item.get("start")), whole_number(item.get("end")), item.get("style"))
                for item in objects(record, "markup", where)
            )
            markup = checked_markup(stated, caption.text, where, self._report)
            caption = replace(caption, markup=markup)
        claims = list(self._claims(record, where))
        return with_spans(caption, place(caption.text, claims, where, self._report))

    def _claims(self, record: dict[str, Any], where: str) -> Iterator[Claim]:
        for item in (item for key in _SPAN_LISTS for item in objects(record, key, where)):
            fields = {key: scalar(value) for key, value in item.items()}
            start, end = whole_number(item.get("start")), whole_number(item.get("end"))
            if start is None or end is None:
                self._report(f'{where}: left out a mention without a whole "start" and "end".')
                continue
            identifiers = item.get("identifiers", item.get("identifier"))
            listed = identifiers if isinstance(identifiers, list) else [identifiers]
            fields["identifier"] = "|".join(map(scalar, listed))
            fields.setdefault("type", fields.get("label", ""))
            if "candidates" in item:
                fields.setdefault("status", "suggestion")
            yield Claim(start, end, fields.get("text", ""), fields)


def _is_wrapper(record: dict[str, Any], key: str) -> bool:
    has_text = any(isinstance(record.get(name), str) for name in ("text", "caption"))
    return isinstance(record.get(key), list) and not has_text
