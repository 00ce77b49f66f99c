"""From bytes to lines of text, whatever the encoding."""

import codecs
import io
import re
from collections.abc import Generator

from bioid_core.formats import limits
from bioid_core.formats.readers.sources import Source
from bioid_core.support.errors import InputError

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_UTF8_SEQUENCE = re.compile(rb"[\xc2\xc3\xce\xcf][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
_HEAD = 65_536


def opening_text(source: Source) -> str:
    """The file's beginning, decoded well enough to tell its format."""
    head = source.head(_HEAD)
    text = head.decode(_evident_encoding(head) or "utf-8", errors="replace")
    # A stray control character is common in text from a PDF; one in twenty is not.
    if len(_CONTROL.findall(text)) > max(2, len(text) // 20) or "\0" in text[:8]:
        raise InputError(
            "it is a binary file of no known kind. Give text, CSV, TSV, xlsx, JATS, BioC, "
            "PubTator, JSON, Word or PDF."
        )
    return text.lstrip("\ufeff")


def _evident_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each Latin letter.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def find_encoding(source: Source) -> str:
    """Checks the whole file, so that a late accent cannot fail a half-read one."""
    evident = _evident_encoding(source.head(_HEAD))
    line = _first_bad_line(source, evident or "utf-8")
    if line is None:
        return evident or "utf-8"
    if not evident and not _holds_utf8(source) and _first_bad_line(source, "cp1252") is None:
        return "cp1252"
    raise InputError(
        f"line {line}: the bytes are not valid {(evident or 'utf-8').removesuffix('-sig').upper()}"
        ". The file is damaged, or in a mixed or unknown encoding. Save it as UTF-8."
    )


def _first_bad_line(source: Source, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    with source.open() as stream:
        try:
            while chunk := stream.read(limits.MIB):
                line += decoder.decode(chunk).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object[: error.start].count(b"\n")
    return None


def _holds_utf8(source: Source) -> bool:
    with source.open() as stream:
        return any(map(_UTF8_SEQUENCE.search, iter(lambda: stream.read(limits.MIB), b"")))


def read_lines(source: Source, encoding: str) -> Generator[str, None, None]:
    """Lines with their ends, as they are in the file."""
    with io.TextIOWrapper(source.open(), encoding=encoding, newline="") as text:
        for number, line in enumerate(iter(lambda: text.readline(limits.MAX_LINE_LENGTH), ""), 1):
            if len(line) == limits.MAX_LINE_LENGTH:
                raise InputError(
                    f"line {number}: it is longer than the limit of "
                    f"{limits.MAX_LINE_LENGTH:,} characters."
                )
            # Files joined end to end keep their byte order marks.
            yield line.lstrip("\ufeff")
