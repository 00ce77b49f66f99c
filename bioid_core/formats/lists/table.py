"""Captions from a table with a row for each caption, or for each mention."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from bioid_core.formats import limits
from bioid_core.formats.caption_fields import ARTICLE_NAMES, described_caption
from bioid_core.formats.cleaning import clean_styled
from bioid_core.formats.labels import DETAILS
from bioid_core.formats.lists.table_columns import (
    ROLES,
    guess_columns,
    named_columns,
    plain_name,
)
from bioid_core.formats.lists.table_rows import Table
from bioid_core.formats.spans import Claim, Notice, place, whole_number, with_spans
from bioid_core.formats.writers.table import unguarded
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Styled

_MENTION_FIELDS = {
    plain_name(name): name
    for name in ("start", "end", "mention", "kind", "type", "entities", *DETAILS)
} | {"identifiers": "identifier", "identifier": "identifier"}

_OF_ARTICLE = (*ARTICLE_NAMES, "organism", "title", "abstract")
_MERGEABLE = (*_OF_ARTICLE, "figure")
_LONGEST_TITLE = 120
_NO_TEXT = "left out, as its caption cell is empty."

Record = tuple[str, dict[str, str]]


def read_table(table: Table, chosen: Mapping[str, str], report: Notice) -> Iterator[Caption]:
    fields = {
        _MENTION_FIELDS[name]: header
        for header in table.headers
        if (name := plain_name(header)) in _MENTION_FIELDS
    }
    columns = table_roles(table, chosen)
    if "caption" not in columns:
        raise _no_caption_column(table)
    if not has_mentions(table):
        for where, values in _records(table, columns, report):
            if not values["caption"].strip():
                report(f"{where}: {_NO_TEXT}")
                continue
            caption = described_caption(values["caption"], values, where, report)
            text, markup = clean_styled([Styled(caption.text, caption.markup)])
            yield replace(caption, text=text, markup=markup)
        return
    # Offsets point into the cell as it is, so nothing is cleaned here.
    for records in _by_caption(table, columns | fields, report):
        rows = [(where, {k: unguarded(v) for k, v in values.items()}) for where, values in records]
        first, described = rows[0]
        caption = described_caption(described["caption"], described, first, report)
        spans = [
            span
            for where, values in rows
            for span in place(caption.text, _claims(where, values, report), where, report)
        ]
        entities = _entities(first, described.get("entities", ""), report)
        yield with_spans(caption, spans + place(caption.text, entities, first, report))


def _by_caption(table: Table, columns: Mapping[str, str], report: Notice) -> Iterator[list[Record]]:
    """Each caption's rows, one with its text first. Sorting a sheet may have scattered them."""
    names = [role for role in ("article", "pmcid", "doi") if role in columns][:1]
    names += [role for role in ("id", "figure") if role in columns][:1]

    def keyed(report: Notice) -> Iterator[tuple[tuple[str, ...], Record]]:
        key = ("",) * len(names)
        for where, values in _records(table, columns, report):
            own = tuple(" ".join(values[role].split()) for role in names)
            # A caption's later rows may leave out what its first one says.
            if values["caption"] or any(a not in ("", b) for a, b in zip(own, key, strict=True)):
                key = own
            yield key, (where, values)

    left = Counter(key for key, _ in keyed(lambda message: None))
    waiting: dict[tuple[str, ...], list[Record]] = {}
    for key, record in keyed(report):
        waiting.setdefault(key, []).append(record)
        left[key] -= 1
        if not left[key]:
            del left[key]
            yield from _by_text(waiting.pop(key), report)


def _by_text(records: list[Record], report: Notice) -> Iterable[list[Record]]:
    """A row without a text belongs to the one above it, or else to the first that has one."""
    groups: dict[tuple[str, str], list[Record]] = {}
    above: list[Record] = []
    group = above
    for where, values in records:
        if values["caption"].strip():
            figure = " ".join(values.get("figure", "").split())
            group = groups.setdefault((values["caption"].replace("\xa0", " "), figure), [])
        group.append((where, values))
    if groups:
        next(iter(groups.values())).extend(above)
    else:
        for where, _ in above:
            report(f"{where}: {_NO_TEXT}")
    return groups.values()


def has_mentions(table: Table) -> bool:
    names = set(map(plain_name, table.headers))
    return {"start", "end"} <= names and not names.isdisjoint(("mention", "kind", "identifiers"))


def table_roles(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The guessed columns, overridden by the chosen ones; an empty choice means "none"."""
    columns = guess_columns(table.headers, table.sample)
    if has_mentions(table) and plain_name(columns.get("organism", "")) == "taxid":
        del columns["organism"]  # There it is the linked entry's organism, not the caption's.
    if chosen.get("article", columns.get("article")) != columns.get("article"):
        columns.pop("pmcid", None)
    for role, wanted in chosen.items():
        if role not in ROLES:
            raise InputError(f'"{role}" is not a column role. Choose from {", ".join(ROLES)}.')
        columns.pop(role, None)
        if wanted:
            columns[role] = _header(table, wanted)
    return columns


def _header(table: Table, wanted: str) -> str:
    if wanted in table.headers:
        return wanted
    for header in table.headers:
        if header.casefold() == wanted.strip().casefold():
            return header
    raise InputError(f'there is no column "{wanted}". The columns are: {", ".join(table.headers)}.')


def _no_caption_column(table: Table) -> InputError:
    rivals = named_columns(tuple(table.headers)).get("caption")
    cause = "several columns could hold" if rivals else "it is unclear which column holds"
    return InputError(
        f"{table.place(table.header_row or 1)}: {cause} the captions "
        f"({', '.join(rivals or table.headers[:30])}). Choose the caption column, or head it "
        'alone "caption".'
    )


def _records(table: Table, columns: Mapping[str, str], report: Notice) -> Iterator[Record]:
    indexes = {role: table.headers.index(header) for role, header in columns.items()}
    width = len(table.headers)
    merged: dict[str, tuple[int, str]] = {}
    articles = _ArticleAbove(report)
    for number, row in table.rows():
        where = table.place(number)
        if number < table.header_row and max(map(len, row)) > _LONGEST_TITLE:
            report(f"{where}: left out, as it stands above the header.")
        if number <= table.header_row or [cell.strip() for cell in row] == table.headers:
            continue
        if not table.sheet and any(map(str.strip, row[width:])):
            raise InputError(
                f"{where}: it has {len(row)} cells under {width} headers. Put quotation marks "
                "around a caption that holds the separator."
            )
        values = {role: row[index] if index < len(row) else "" for role, index in indexes.items()}
        limits.check_caption_length(len(values["caption"]), where)
        for role in indexes.keys() & _MERGEABLE if table.merged else ():
            if last_row := table.merged.get((number, indexes[role])):
                merged[role] = last_row, values[role]
            elif role in merged and number <= merged[role][0]:
                values[role] = merged[role][1]
        yield where, articles.filled(where, values) if values["caption"].strip() else values


class _ArticleAbove:
    """People write an article's ID only in its first row."""

    def __init__(self, report: Notice) -> None:
        self._report: Notice | None = report
        self._stated: dict[str, str] = {}
        self._last_named: dict[str, str] = {}
        self._figures: set[str] = set()

    def filled(self, where: str, values: dict[str, str]) -> dict[str, str]:
        stated = {role: values[role] for role in _OF_ARTICLE if values.get(role, "").strip()}
        figure = values.get("figure", "").strip()
        is_named = not stated.keys().isdisjoint(ARTICLE_NAMES)
        # A second Figure 1, or a title of its own, shows a paper whose ID is missing.
        is_another = figure in self._figures or any(
            self._stated.get(role) != stated[role] for role in stated.keys() & {"title", "abstract"}
        )
        if is_named or is_another:
            # So does an empty cell under an ID that was written in each of its rows.
            is_first = is_named and stated != self._last_named
            self._stated, self._figures = stated if is_first else {}, set()
            self._last_named = stated
        elif self._stated:
            values = values | self._stated | stated
            if self._report:
                self._report(f"{where}: rows that name no article were taken for the one above.")
                self._report = None
        if figure and self._stated:
            self._figures.add(figure)
        return values


def _entities(where: str, cell: str, report: Notice) -> list[Claim]:
    """From `[[13, 17, "NCBI taxon:10090"], ...]`."""
    try:
        listed = json.loads(cell.strip() or "[]")
        return [Claim(int(a), int(b), "", {"type": str(label)}) for a, b, label in listed]
    except (ValueError, TypeError, OverflowError, RecursionError):
        report(f"{where}: left out the entities, which are no list of [start, end, label].")
        return []


def _claims(where: str, values: dict[str, str], report: Notice) -> list[Claim]:
    start, end = whole_number(values["start"]), whole_number(values["end"])
    if start is not None and end is not None:
        return [Claim(start, end, values.get("mention", ""), values)]
    if any(values.get(name, "").strip() for name in ("start", "end", "mention", "identifier")):
        report(f"{where}: left out a mention whose start or end is not a whole number.")
    return []
