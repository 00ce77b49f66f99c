"""What a font looks like.

Typesetters' fonts often have names like `AdvP49812` and no flags. Then their outlines tell.
"""

import ctypes
import re
from collections.abc import Set
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from bioid_core.formats.pdf.typeset.outlines import Outline
from bioid_core.formats.pdf.typeset.symbols import Uses, symbol_meanings

_SUBSET = re.compile(r"^[A-Z]{6}\+|\+[0-9a-f]{2}$")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|-medi(?!um))|[.-](?:BI?|Bd|Sb|Smbd)(?:It)?$|^(?:CM|SF)\w*BX"
)
_ITALIC = re.compile(r"(?i:ital|oblique)|It$|\.B?I$")
_ITALIC_FLAG = 0x40
_STEMMED = "lIihrnTtBEFPDHLbdmp"
_BOLD_STEM = 0.118
_SLANT = 0.1


class Face(NamedTuple):
    name: str
    bold: bool
    italic: bool
    meanings: dict[str, str]
    """For the characters that are not what the file says."""
    advances: dict[str, float]
    """In ems, from the start of a character to that of the next."""


def describe(font: Any, used: Set[str], uses: Uses) -> Face:
    """`used` are the characters that a page sets in it; a subset may hold no others."""
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = _SUBSET.sub("", buffer.value.decode("latin-1"))
    bold = bool(_BOLD.search(name))
    italic = bool(_ITALIC.search(name) or max(raw.FPDFFont_GetFlags(font), 0) & _ITALIC_FLAG)
    letters = {each for each in used if each.isascii() and each.isalpha()}
    thickness, slant = _stem(font, letters) if raw.FPDFFont_GetIsEmbedded(font) == 1 else (0, 0)
    is_thick, is_slanted = thickness > _BOLD_STEM, slant > _SLANT
    is_plain = not (bold or italic or is_thick or is_slanted)
    meanings = symbol_meanings(font, name, used, uses, is_plain=is_plain)
    if not meanings:
        bold, italic = bold or is_thick, italic or is_slanted
    width = ctypes.c_float()
    advances = {
        each: width.value
        for each in used
        if " " < each <= "~"
        and raw.FPDFFont_GetGlyphWidth(font, ord(each), 1.0, width)
        and width.value > 0.1
    }
    return Face(name, bold, italic, meanings, advances)


def _stem(font: Any, letters: Set[str]) -> tuple[float, float]:
    """The thickness and slant of an upright stroke."""
    for letter in (each for each in _STEMMED if each in letters):
        outline = Outline(font, letter)
        low, high = outline.crossings(0.17), outline.crossings(0.27)
        if len(low) == len(high) >= 2:
            return min(low[1] - low[0], high[1] - high[0]), (high[0] - low[0]) / 0.1
    return 0, 0
