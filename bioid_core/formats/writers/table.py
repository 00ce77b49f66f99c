"""Tables that are safe to open in a spreadsheet: text stays text, and nothing is a formula."""

import codecs
import csv
import errno
import io
import math
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, BinaryIO

from lxml.etree import SerialisationError

from bioid_core.formats import limits
from bioid_core.formats.characters import on_one_line, xml_safe
from bioid_core.support.errors import InputError

TABLE_FORMATS = ("tsv", "csv", "xlsx")

# Apostrophes before the sign count too, so that `unguarded` undoes exactly what was added.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_LIKE_EXCEL_ESCAPE = re.compile("_(?=x(00[01][0-9A-Fa-f]|005[Ff])_)")


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], format: str, stream: BinaryIO
) -> None:
    if format == "xlsx":
        _write_workbook(headers, rows, stream)
        return
    if format == "csv":
        # Without the mark, Excel reads Greek letters as Windows-1252.
        stream.write(codecs.BOM_UTF8)
        writer = csv.writer(codecs.getwriter("utf-8")(stream))
    else:
        writer = csv.writer(codecs.getwriter("utf-8")(stream), delimiter="\t", lineterminator="\n")
    for row in chain([headers], rows):
        writer.writerow([_guarded(cell, one_line=format == "tsv") for cell in row])


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _text(value: object) -> str:
    missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if missing else str(value)


def _guarded(value: object, *, one_line: bool) -> object:
    if _is_number(value):
        return value
    text = on_one_line(_text(value)) if one_line else _text(value)
    return f"'{text}" if _FORMULA.match(text) else text


def _write_workbook(
    headers: Sequence[str], rows: Iterable[Sequence[object]], stream: BinaryIO
) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("BioID Curator")
    sheet.freeze_panes = "A2"
    for number, header in enumerate(headers, 1):
        sheet.column_dimensions[get_column_letter(number)].width = max(14, len(header) + 2)

    def cell(value: object, number: int) -> Any:
        if _is_number(value):
            return value
        text = xml_safe(_text(value)).replace("\r", " ")
        if len(text) > limits.MAX_CELL_LENGTH or number > limits.MAX_SHEET_ROWS:
            raise InputError(
                f"Row {number:,} does not fit in xlsx, which holds {limits.MAX_SHEET_ROWS:,} rows "
                f"and {limits.MAX_CELL_LENGTH:,} characters a cell. Choose tsv or csv."
            )
        if not text:
            return None
        # The cell's type keeps formulas away here; this only makes `unguarded` harmless.
        text = f"'{text}" if unguarded(text) != text else text
        written = WriteOnlyCell(sheet, _LIKE_EXCEL_ESCAPE.sub("_x005F_", text))
        written.data_type = "s"
        written.number_format = "@"  # So that editing SEPT2 does not make a date of it either.
        return written

    try:
        for number, row in enumerate(chain([headers], rows), 1):
            sheet.append([cell(value, number) for value in row])
        sheet.close()
    except BaseException as error:
        with suppress(Exception):
            sheet.close()
        # The rows go to a temporary file through lxml, which gives only the error's name.
        if isinstance(error, SerialisationError):
            code = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
            raise OSError(code, os.strerror(code)) from error
        raise
    # A zip file that failed halfway complains again when it is collected.
    workbook.save(packed := io.BytesIO())
    stream.write(packed.getbuffer())
