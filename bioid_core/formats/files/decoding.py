"""From bytes to lines of text."""

import io
import re
from collections.abc import Generator, Iterator

from charset_normalizer import CharsetMatch, from_bytes

from bioid_core.formats import limits
from bioid_core.formats.files.sources import Source
from bioid_core.support.errors import InputError

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
"""The last three put a zero byte beside each Latin letter; `utf_16` needs its mark."""
_UTF8_SEQUENCE = re.compile(rb"[\xc2\xc3\xce\xcf][\x80-\xbf]|[\xe2\xef][\x80-\xbf]{2}")
_BLOCK = 65_536


def find_encoding(source: Source) -> str:
    """UTF-8 where none fits, or the file mixes two: reading then names the line at fault."""
    telling = (block for block in _blocks(source) if not block.isascii() or b"\0" in block)
    sample = next(telling, b"")
    allowed = _ENCODINGS if b"\0" in sample else _ENCODINGS[:3]
    matches = from_bytes(sample, cp_isolation=allowed, threshold=100.0, preemptive_behaviour=False)
    best = max(matches, key=_plainness, default=None)
    if not best or (best.encoding == "cp1252" and any(map(_UTF8_SEQUENCE.search, _blocks(source)))):
        return "utf_8"
    return best.encoding


def _plainness(match: CharsetMatch) -> tuple[bool, float, int]:
    # The library's own ranking takes a legend's symbols for noise, and turns α into Î±.
    text = str(match)
    letters = len(text.encode("ascii", "ignore")) - 2 * text.count("\0")
    return match.bom, letters / max(len(text), 1), -_ENCODINGS.index(match.encoding)


def _blocks(source: Source) -> Iterator[bytes]:
    with source.open() as stream:
        while block := stream.read(_BLOCK):
            # Four ASCII bytes end a character in each of the encodings.
            while not block[-4:].isascii() and len(block) < 2 * _BLOCK and (more := stream.read(4)):
                block += more
            yield block


def read_lines(
    source: Source, encoding: str, longest: int | None = None
) -> Generator[str, None, None]:
    """Lines with their ends, as they are in the file."""
    longest = longest or limits.MAX_LINE_LENGTH
    number = 1
    with io.TextIOWrapper(source.open(), encoding=encoding, newline="") as text:
        try:
            while line := text.readline(longest + 2):
                if len(line) > longest and len(line.rstrip("\r\n")) > longest:
                    raise InputError(
                        f"line {number}: it is longer than the limit of {longest:,} characters."
                    )
                # Files joined end to end keep their byte order marks.
                yield line.lstrip("\ufeff")
                number += 1
        except UnicodeDecodeError as error:
            number += error.object[: error.start].count(b"\n")
            raise InputError(
                f"line {number}: the bytes are not valid {encoding.upper().replace('_', '-')}. The "
                "file is damaged, or in a mixed or unknown encoding. Save it as UTF-8."
            ) from None
