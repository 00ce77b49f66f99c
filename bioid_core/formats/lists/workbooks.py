"""The sheets of an xlsx file as tables."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import IO, Any

from bioid_core.formats import limits
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.xml_parsing import stream_elements
from bioid_core.formats.lists.table_columns import named_columns
from bioid_core.formats.lists.table_rows import Rows, Table, first_rows, sheet_table
from bioid_core.support.errors import InputError

_EXCEL_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005[Ff])_")


def workbook_tables(source: Source) -> list[Table]:
    """A table for each sheet that is not empty, those with a caption header first."""
    tables = []
    with _reader(source) as reader:
        parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
        for sheet in reader.wb.worksheets:
            if sample := first_rows(partial(_cells, sheet)):
                table = sheet_table(partial(_sheet_rows, source, sheet.title), sample)
                with reader.archive.open(parts[sheet.title]) as stream:
                    tables.append(replace(table, sheet=sheet.title, merged=dict(_merges(stream))))
    return sorted(tables, key=lambda table: "caption" not in named_columns(tuple(table.headers)))


@contextmanager
def _reader(source: Source) -> Iterator[Any]:
    from openpyxl.reader.excel import ExcelReader

    try:
        with source.open() as stream:
            with warnings.catch_warnings(action="ignore"):
                reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
                reader.read()
            with closing(reader.wb):
                yield reader
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file.
        raise InputError(f"the workbook is damaged ({error}).") from error


def _merges(sheet: IO[bytes]) -> Iterator[tuple[tuple[int, int], int]]:
    """openpyxl tells of them only where it loads the whole sheet."""
    from openpyxl.worksheet.cell_range import CellRange

    for element in stream_elements(sheet, "row", "mergeCell"):
        if reference := element.get("ref"):
            cells = CellRange(reference)
            yield (cells.min_row, cells.min_col - 1), cells.max_row


def _sheet_rows(source: Source, name: str) -> Rows:
    with _reader(source) as reader:
        yield from _cells(reader.wb[name])


def _cells(sheet: Any) -> Rows:
    # Some programs state a wrong extent, which would cut rows off.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > limits.MAX_SHEET_ROWS:
            raise InputError(
                f'the sheet "{sheet.title}" has more than the limit of '
                f"{limits.MAX_SHEET_ROWS:,} rows. Save it as CSV."
            )
        row = list(map(_cell_text, values))
        if any(map(str.strip, row)):
            yield number, row


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else str(value)
    return _EXCEL_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
