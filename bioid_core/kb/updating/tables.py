"""Reads a provider's table, compressed or not, also after a spreadsheet has saved it again."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Container, Iterator
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.folding import fold

_HEAD_LINES = 60
_LONGEST_LINE = 2_000_000
_LINES_A_REPORT = 20_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_OLD_HEADER = re.compile(r"#Format:(.*?)(\(.*)?$", re.IGNORECASE)


def lines(path: Path, progress: Progress = silent) -> Iterator[str]:
    try:
        with path.open("rb") as raw:
            size = path.stat().st_size or 1
            data = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            wide = data.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            encoding = "utf-16" if wide else "utf-8-sig"
            with io.TextIOWrapper(data, encoding, errors="surrogateescape") as text:
                for count, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), "")):
                    if count % _LINES_A_REPORT == 0:
                        progress(f"Reading {path.name}", min(1.0, raw.tell() / size))
                    if "\0" in line or len(line) == _LONGEST_LINE:
                        raise InputError(
                            f"{path.name} is not a text table. Give the provider's own file, "
                            "plain or .gz, or save the sheet as tab-separated text."
                        )
                    if not line.isascii() and _UNDECODED.search(line):
                        line = line.encode(errors="surrogateescape").decode("cp1252", "replace")
                    yield normalize("NFC", line).rstrip("\n").replace("\N{NO-BREAK SPACE}", " ")
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise InputError(f"{path.name} is cut off or damaged. Download it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def head(path: Path) -> list[str]:
    """The lines among which a file's header may be."""
    return list(islice(lines(path), _HEAD_LINES))


class Row(dict[str, str]):
    """Cells by folded header; a column that the table lacks is empty."""

    place = ""

    def __missing__(self, column: str) -> str:
        return ""

    def number(self, column: str, meaning: str) -> str:
        if not re.fullmatch("[1-9][0-9]{0,11}", self[column]):
            raise InputError(f'{self.place}: "{self[column][:40]}" is not a {meaning}.')
        return self[column]


class Table:
    def __init__(self, path: Path, columns: list[str], separator: str, header_line: int) -> None:
        self.path = path
        self.columns = columns
        self._separator = separator
        self._header_line = header_line

    @classmethod
    def find(cls, path: Path, fits: Callable[[set[str]], bool]) -> "Table | None":
        """The table whose header is among the file's first lines, if one of them fits."""
        for number, line in enumerate(head(path), 1):
            if old := _OLD_HEADER.match(line):
                line = "\t".join(old[1].split())
            for separator in "\t,;|":
                columns = [fold(cell) for cell in line.split(separator)]
                if fits(set(columns)):
                    return cls(path, columns, separator, number)
        return None

    def rows(self, progress: Progress = silent, *, skip: Container[str] = ()) -> Iterator[Row]:
        """`skip` names taxonomy ids to pass over unparsed; NCBI's files hold millions of them."""
        skip = skip if self.columns[0] == "taxid" else ()
        width = max(at for at, column in enumerate(self.columns, 1) if column)
        for number, line in enumerate(lines(self.path, progress), 1):
            if number <= self._header_line or line.partition(self._separator)[0] in skip:
                continue
            place = f"{self.path.name}, line {number}"
            cells = self._cells(line, place)
            if not any(cells) or cells[0].startswith("#") or self._is_header(cells):
                continue
            if line.startswith("Error encountered"):
                raise InputError(f"{place}: UniProt broke this download off. Download it again.")
            if len(cells) < width or any(cells[len(self.columns) :]):
                raise InputError(
                    f"{place} has {len(cells)} columns, and the header has {width}. "
                    "The file is cut off or was changed; download it again."
                )
            row = Row(zip(self.columns, cells, strict=False))
            row.place = place
            yield row

    def skimmed(self, *columns: str) -> Iterator[list[str]]:
        """Some cells of each line, unchecked, for a quick look at a file of millions of rows."""
        places = [self.columns.index(column) for column in columns]
        width = max(places) + 1
        for line in islice(lines(self.path), self._header_line, None):
            if len(cells := line.split(self._separator, width)) >= width:
                yield [cells[at].strip('" ') for at in places]

    def _is_header(self, cells: list[str]) -> bool:
        """Files that were joined end to end repeat it."""
        return all(fold(cell) == name for cell, name in zip(cells, self.columns, strict=False))

    def _cells(self, line: str, place: str) -> list[str]:
        if self._separator != "\t":
            try:
                cells = next(csv.reader([line], delimiter=self._separator, skipinitialspace=True))
            except csv.Error as error:
                raise InputError(f"{place}: {error}.") from error
        elif '"' in line:
            # The providers never quote, so only a cell that is quoted whole is a spreadsheet's.
            found = ((cell, _QUOTED.fullmatch(cell)) for cell in line.split("\t"))
            cells = [quoted[1].replace('""', '"') if quoted else cell for cell, quoted in found]
        else:
            cells = line.split("\t")
        return [cell.strip() for cell in cells]
