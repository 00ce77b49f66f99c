"""The rows of a CSV, TSV or xlsx file, and the place of its header among them."""

import csv
import re
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from bioid_core.formats import limits
from bioid_core.formats.article_names import UniqueIds
from bioid_core.formats.figure_labels import split_label
from bioid_core.formats.files.decoding import read_lines
from bioid_core.formats.files.sources import Source
from bioid_core.formats.lists.table_columns import named_columns, plain_name, role_of_cell
from bioid_core.support.errors import InputError

Row = tuple[int, list[str]]
Rows = Generator[Row, None, None]

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_ROWS = 60
_LONGEST_HEADER = 60
_MOST_COLUMNS = 16_384
_HEADER_WORDS = re.compile(r"[\w#.-]*( [\w#.-]+){0,2}")
_KEY = re.compile(r"[\w-]+")
_EXCEL_HINT = re.compile(r'"?sep=.?"?', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Table:
    rows: Callable[[], Rows]
    """Those that are not blank, each with its number."""
    headers: list[str]
    header_row: int
    """0 where there is no header."""
    sample: list[list[str]]
    sheet: str = ""
    merged: Mapping[tuple[int, int], int] = field(default_factory=dict)
    """For the row and column index at which a merged cell starts, its last row."""

    def place(self, number: int) -> str:
        return f'sheet "{self.sheet}", row {number}' if self.sheet else f"line {number}"


def text_table(source: Source, encoding: str) -> Table | None:
    """The file as a table, or None if it is running text."""
    best, best_score = None, 0
    for separator in (*_SEPARATORS, _NO_SEPARATOR):
        rows = partial(_text_rows, source, encoding, separator)
        sample = first_rows(partial(rows, strict=False))
        header, score = _find_header(sample, alone=separator == _NO_SEPARATOR)
        if not score and _is_grid(sample, separator):
            header, score = _unnamed_header(sample), 1
        if score > best_score:
            best, best_score = (separator, header, sample), score
    if best is None:
        return None
    separator, header, sample = best
    if separator == _NO_SEPARATOR and _is_wrapped_legend(sample, header):
        return None
    names = next((row[1:] for number, row in sample if number == header), [])
    spaced = bool(names) and all(name.startswith(" ") for name in names)
    rows = partial(_text_rows, source, encoding, separator, skipinitialspace=spaced)
    if separator in ("\t", _NO_SEPARATOR) and not _is_well_quoted(rows):
        # Scripts write TSV without quoting, so a quotation mark there is part of the text.
        rows = partial(rows, quoting=csv.QUOTE_NONE)
    return _table(rows, first_rows(partial(rows, strict=False)), header)


def _is_wrapped_legend(sample: list[Row], header: int) -> bool:
    labelled = [bool(split_label(row[0])) for number, row in sample if number > header]
    return any(labelled) and not all(labelled)


def _text_rows(
    source: Source, encoding: str, separator: str, *, strict: bool = True, **options: Any
) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_LENGTH))
    with closing(read_lines(source, encoding)) as lines:
        reader = csv.reader(lines, delimiter=separator, strict=strict, **options)
        number = 1
        try:
            for row in reader:
                if any(map(str.strip, row)) and not (number == 1 and _EXCEL_HINT.match(row[0])):
                    yield number, row
                number = reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise InputError(
                    f"line {number}: a quoted cell is not closed properly ({error}). Double each "
                    "quotation mark inside a cell."
                ) from None


def _is_well_quoted(rows: Callable[[], Rows]) -> bool:
    try:
        return all(True for _ in rows())
    except InputError:
        return False


def first_rows(rows: Callable[[], Rows]) -> list[Row]:
    with closing(rows()) as opened:
        return list(islice(opened, _SAMPLE_ROWS))


def _find_header(sample: list[Row], *, alone: bool) -> tuple[int, int]:
    """The row that names most roles, and a score that is 0 if none looks like a header."""
    best = (0, 0)
    for number, row in sample:
        cells = tuple(cell.strip() for cell in row if cell.strip())
        if len(cells) > _MOST_COLUMNS or (split_label(row[0]) and len(cells[0]) > _LONGEST_HEADER):
            break
        roles = named_columns(cells)
        if len(cells) == 1:
            # "Figure legends" heads running text; "caption" heads a column.
            singular = plain_name(cells[0]).endswith(("caption", "legend", "text"))
            first = number == sample[0][0] or "caption" in cells[0].lower()
            heads = singular and first and not cells[0].endswith(":")
            score = int("caption" in roles and heads and (alone or len(row) > 1))
        else:
            named = len({header for found in roles.values() for header in found})
            short = sum(len(cell) <= _LONGEST_HEADER and cell[-1] != "." for cell in cells)
            fits = named > 1 or ("caption" in roles and short == len(cells))
            score = 1 + named if fits else 0
        if score > best[1]:
            best = (number, score)
        if score > 1 and "caption" in roles:
            break
    return best


def _is_grid(sample: list[Row], separator: str) -> bool:
    """Whether rows without a known header are cells all the same."""
    rows = [row for _, row in sample]
    while rows and len(rows[0]) == 1 and len(sample) - len(rows) < 3:
        del rows[0]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return False
    if separator == "\t":
        return any(all(len(cell.split()) <= 3 for cell in cells) for cells in _columns(rows))
    # Running text has a space after its commas, or has them inside names such as PI(4,5)P2.
    if any(cell.startswith(" ") for row in rows for cell in row[1:]):
        return False
    return all(map(_HEADER_WORDS.fullmatch, rows[0])) or any(
        all(role_of_cell(cell) or _KEY.fullmatch(cell) for cell in cells)
        for cells in _columns(rows)
    )


def _columns(rows: list[list[str]]) -> list[tuple[str, ...]]:
    return [cells for cells in zip(*rows, strict=True) if any(cells)]


def _unnamed_header(sample: list[Row]) -> int:
    widest = max(sum(map(bool, row)) for _, row in sample)
    number, row = next((n, row) for n, row in sample if sum(map(bool, row)) >= min(widest, 2))
    is_data = any(len(cell.split()) > 3 or cell.endswith(".") or role_of_cell(cell) for cell in row)
    return 0 if is_data else number


def _table(rows: Callable[[], Rows], sample: list[Row], header: int) -> Table:
    below = [row for number, row in sample if number > header]
    cells = next((row for number, row in sample if number == header), None)
    names = UniqueIds()
    headers = [
        names.claim(" ".join(cell.split()) or f"Column {index}")
        for index, cell in enumerate(cells or [""] * max(map(len, below), default=0), 1)
    ]
    return Table(rows, headers, header, below)


def sheet_table(rows: Callable[[], Rows], sample: list[Row]) -> Table:
    header, score = _find_header(sample, alone=True)
    return _table(rows, sample, header if score else _unnamed_header(sample))
