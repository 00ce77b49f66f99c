"""What a font looks like, and what its characters really are.

Typesetters' fonts often have names like `AdvP49812` and no flags, and call their α an "a" and their
minus a "2". Where the name says nothing, the outlines do.
"""

import ctypes
import re
from collections.abc import Set
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from bioid_core.formats.papers.symbol_font import SYMBOL_FONT

_SUBSET = re.compile(r"^[A-Z]{6}\+|\+[0-9a-f]{2}$")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|-medi(?!um))|[.-](?:BI?|Bd|Sb|Smbd)(?:It)?$|^(?:CM|SF)\w*BX"
)
_ITALIC = re.compile(r"(?i:ital|oblique)|It$|\.B?I$")
_SYMBOL = re.compile(r"(?:[A-Z][a-z]{5})?(?:Symbol|Standard ?Sym)")
_ITALIC_FLAG = 0x40
_STEMMED = "lIihrnTtBEFPDHLbdmp"
_BOLD_STEM = 0.118
_SLANT = 0.1
_FEW_LETTERS = 8
_RARE_IN_GREEK = set("inortuy")
# TeX's symbols, in the places of Latin-1 where typesetting systems keep them.
_DISPLACED = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")"}
_GREEK = {"a": "α", "d": "δ", "e": "ε", "s": "σ"}

Point = tuple[float, float]


class Face(NamedTuple):
    name: str
    bold: bool
    italic: bool
    meanings: dict[str, str]
    """For the characters that are not what the file says."""
    advances: dict[str, float]
    """In ems, from the start of a character to that of the next."""


class _Outline:
    """One character's shape, as polygons in ems."""

    def __init__(self, font: Any, character: str) -> None:
        self.contours: list[list[Point]] = []
        path = raw.FPDFFont_GetGlyphPath(font, ord(character), 1.0)
        x, y = ctypes.c_float(), ctypes.c_float()
        for index in range(raw.FPDFGlyphPath_CountGlyphSegments(path) if path else 0):
            segment = raw.FPDFGlyphPath_GetGlyphPathSegment(path, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            if not self.contours or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
                self.contours.append([])
            self.contours[-1].append((x.value, y.value))
        xs, ys = zip(*[p for contour in self.contours for p in contour] or [(0, 0)], strict=True)
        self.bottom, self.top = min(ys), max(ys)
        self.width, self.height = max(xs) - min(xs), self.top - self.bottom

    def crossings(self, y: float) -> list[float]:
        return sorted(
            x0 + (x1 - x0) * (y - y0) / (y1 - y0)
            for contour in self.contours
            for (x0, y0), (x1, y1) in pairwise([*contour, contour[0]])
            if (y0 <= y) != (y1 <= y)
        )

    def crossings_at(self, share: float) -> list[float]:
        """At a share of its height."""
        return self.crossings(self.bottom + share * self.height)

    def breadth(self, share: float) -> float:
        crossings = self.crossings_at(share)
        return crossings[-1] - crossings[0] if crossings else 0


def describe(font: Any, used: Set[str]) -> Face:
    """`used` are the characters that a page sets in it; a subset may hold no others."""
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = _SUBSET.sub("", buffer.value.decode("latin-1"))
    bold = bool(_BOLD.search(name))
    italic = bool(_ITALIC.search(name) or max(raw.FPDFFont_GetFlags(font), 0) & _ITALIC_FLAG)
    letters = {each for each in used if each.isascii() and each.isalpha()}
    meanings: dict[str, str] = {}
    if _SYMBOL.match(name):
        # A sound file has Greek here already; only Latin and private-use codes are in disguise.
        meanings = {each: each.translate(SYMBOL_FONT) for each in letters}
        private = (each for each in used if "\uf020" <= each <= "\uf0ff")
        meanings |= {each: chr(ord(each) & 0xFF).translate(SYMBOL_FONT) for each in private}
    elif len(letters) <= _FEW_LETTERS and len(letters & _RARE_IN_GREEK) < 2:
        meanings = {each: sign for each, sign in _DISPLACED.items() if each in used}
        if raw.FPDFFont_GetIsEmbedded(font) == 1:
            meanings |= _disguised(font, used)
    if raw.FPDFFont_GetIsEmbedded(font) == 1 and not meanings:
        thickness, slant = _stem(font, letters)
        bold, italic = bold or thickness > _BOLD_STEM, italic or slant > _SLANT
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
        outline = _Outline(font, letter)
        low, high = outline.crossings(0.17), outline.crossings(0.27)
        if len(low) == len(high) >= 2:
            return min(low[1] - low[0], high[1] - high[0]), (high[0] - low[0]) / 0.1
    return 0, 0


def _disguised(font: Any, used: Set[str]) -> dict[str, str]:
    outlines = {each: _Outline(font, each) for each in used & set("abcgjklmuD1235689,.")}
    found = {
        each: meaning
        for each, outline in outlines.items()
        if outline.height and (meaning := _by_shape(each, outline))
    }
    return _GREEK | found if any(map(str.isalpha, found.values())) else found


def _is_alpha(outline: _Outline) -> bool:
    """It stands upright, and has a waist on the right where an "a" has its stem."""
    low, middle, high = map(outline.crossings_at, (0.1, 0.5, 0.9))
    if not (low and middle and high):
        return False
    upright = abs(high[0] - low[0]) < 0.1 * outline.width
    return upright and min(low[-1], high[-1]) - middle[-1] > 0.06 * outline.width


def _by_shape(character: str, outline: _Outline) -> str:
    """The Greek letter or sign, where the shape cannot be that of the character."""
    descends = outline.bottom < -0.12
    wide = outline.width > 0.9 * outline.height
    match character:
        case "a" if wide and _is_alpha(outline):
            return "α"
        case "b" if descends:
            return "β"
        case "c" | "g" if descends and 0 < outline.breadth(0.1) < 0.4 * outline.width:
            return "γ"
        case "c" if descends:
            return "χ"
        case "j" | "k" if not descends and outline.top < 0.56:
            return "κ"
        case "l" | "m" if descends:
            return "μ"
        case "D" if 0 < outline.breadth(0.85) < 0.4 * outline.width:
            return "Δ"
        case "1" if wide and outline.breadth(0.05) < 0.25 * outline.width:
            return "+"
        case "2" if outline.height < 0.2 * outline.width:
            return "−"
        case "3" | "6" if wide and [len(outline.crossings_at(s)) for s in (0.15, 0.5, 0.85)] == [
            4,
            2,
            4,
        ]:
            return "×"
        case "5" if wide and not outline.breadth(0.5):
            return "="
        case "6" if wide and outline.breadth(0.02) > 0.9 * outline.width:
            return "±"
        case "8" | "u" if outline.bottom > 0.25 and len(outline.contours) == 2:
            return "°"
        case "9" if outline.bottom > 0.25 and len(outline.contours) == 1:
            return "′"
        case "," | "." if outline.width > 0.4:
            return "<" if character == "," else ">"
    return ""
