"""A page's characters with their places, turned so that the text reads upright."""

import ctypes
import math
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import zip_longest
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from bioid_core.formats.pdf.typeset.fonts import Face, describe
from bioid_core.formats.pdf.typeset.symbols import Ink, Use
from bioid_core.support.errors import InputError

UNREADABLE = "\ufffd"
MAX_PAGE_CHARACTERS = 200_000

_LINE_END_HYPHEN = "\x02"
_LOOK_ALIKES = {"∆": "Δ", "\u2126": "Ω", "‐": "-", "‑": "-"}
_LOOK_AHEAD = 12
_LARGEST_LETTERING = 24
_STRAY_CODES = 10
"""A font that leaves more without a meaning has mere numbers for all its characters."""


def _per_character(function: Any, result: Any, *more: Any) -> Any:
    """With bare addresses for arguments, a call takes a third of the time."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *more))


_code_at = _per_character(raw.FPDFText_GetUnicode, ctypes.c_uint)
_is_generated = _per_character(raw.FPDFText_IsGenerated, ctypes.c_int)
_object_at = _per_character(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_box_at = _per_character(raw.FPDFText_GetLooseCharBox, ctypes.c_int, ctypes.c_void_p)


class Setting(NamedTuple):
    """How a run of characters is set. Places are in points from the top left."""

    baseline: float
    size: float
    font: str
    bold: bool
    italic: bool
    unseen: bool
    """Set in white or in no ink, as recognised text and some typesetters' bookmarks are."""


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    spaced: bool
    """Whether the file has a space before it."""
    setting: Setting


_glyph = partial(tuple.__new__, Glyph)
"""Takes a third of the time of `Glyph(...)`, once for every character."""


@dataclass(slots=True)
class Sheet:
    """The text of a page that runs in one direction."""

    turn: int
    """By how many degrees clockwise the unrotated page is turned to read it."""
    width: float
    height: float
    glyphs: list[Glyph] = field(default_factory=list)


_Character = tuple[int, str, tuple[float, ...], bool]
"""Its index, its text, its left, top, right and bottom, and whether a space precedes it."""


class _Run(NamedTuple):
    font: int
    characters: list[_Character]
    unnamed: set[int]
    """The codes to which the font gives no meaning."""


class Mark(NamedTuple):
    """Words that do not run as the page's text does, with a point on them."""

    text: str
    x: float
    y: float


def read_sheets(page: pdfium.PdfPage) -> tuple[list[Sheet], list[Mark]]:
    """What lies aslant comes apart, with its place on the unturned page."""
    left, bottom, right, top = bounds = page.get_bbox()
    sheets: dict[int, Sheet] = {}
    aslant: list[_Character] = []
    with closing(page.get_textpage()) as text_page:
        runs = list(_runs(text_page.raw))
        used: dict[int, set[str]] = defaultdict(set)
        unnamed: dict[int, set[int]] = defaultdict(set)
        for run in runs:
            used[run.font].update([each[1] for each in run.characters])
            unnamed[run.font] |= run.unnamed
        faces = {}
        for font, characters in used.items():
            uses = partial(_uses, text_page.raw, runs, font)
            faces[font] = describe(ctypes.cast(font, raw.FPDF_FONT), characters, uses)
        for font, face in faces.items():
            if len(unnamed[font]) > _STRAY_CODES:
                face.meanings.update(dict.fromkeys(used[font], UNREADABLE))
        for run in runs:
            if placed := _placed(text_page.raw, run.characters, faces[run.font], bounds):
                turn, glyphs = placed
                width, height = (right - left, top - bottom)[:: -1 if turn % 180 else 1]
                sheets.setdefault(turn, Sheet(turn, width, height)).glyphs += glyphs
            else:
                meanings = faces[run.font].meanings
                aslant += [(n, _plain(meanings.get(c, c)), b, s) for n, c, b, s in run.characters]
    return list(sheets.values()), list(_marks(aslant, left, top))


def _marks(characters: list[_Character], left: float, top: float) -> Iterator[Mark]:
    """A blot's lanes are often named aslant. So is a watermark, in far larger type."""
    start = 0
    for end, ((_, _, box, _), following) in enumerate(zip_longest(characters, characters[1:]), 1):
        size = max(abs(box[2] - box[0]), abs(box[3] - box[1]))
        if not following or math.dist(box[:2], following[2][:2]) > 1.2 * size:
            if 2 < size < _LARGEST_LETTERING:
                yield Mark(_text(characters[start:end]).strip(), box[0] - left, top - box[1])
            start = end


def _runs(text: Any) -> Iterator[_Run]:
    """Characters by the text object that draws them, so that the rest is asked once for each."""
    count = raw.FPDFText_CountChars(text)
    if count > MAX_PAGE_CHARACTERS:
        raise InputError(f"a page holds more than the limit of {MAX_PAGE_CHARACTERS:,} characters.")
    handle = ctypes.addressof(text.contents)
    box = (ctypes.c_float * 4)()
    box_address, edges = ctypes.addressof(box), struct.Struct("4f").unpack
    run, drawn_by, same_until, spaced = None, 0, -1, False
    for index in range(count):
        code = _code_at(handle, index)
        character = chr(code) if code < 0x110000 else UNREADABLE
        unnamed = not 32 <= code < 127 and raw.FPDFText_HasUnicodeMapError(text, index) == 1
        if unnamed:
            character = _unmapped(text, index, character)
        if character.isspace():
            spaced = spaced or not _is_generated(handle, index)
            continue
        drawing = drawn_by if index <= same_until else _object_at(handle, index)
        # Most objects draw a whole line, and need not be asked for at each character.
        if index > same_until and run and len(run.characters) > 3 and drawing == drawn_by:
            is_long = _object_at(handle, index + _LOOK_AHEAD) == drawing
            same_until = index + _LOOK_AHEAD if is_long else same_until
        if not drawing:
            continue
        if run is None or drawing != drawn_by:
            if run:
                yield run
            font = raw.FPDFTextObj_GetFont(ctypes.cast(drawing, raw.FPDF_PAGEOBJECT))
            run, drawn_by = _Run(ctypes.addressof(font.contents), [], set()), drawing
        if unnamed:
            run.unnamed.add(code)
        if 0xDC00 <= code < 0xE000 and run.characters:
            index, half, _, spaced = run.characters.pop()
            pair = (half + character).encode("utf-16", "surrogatepass")
            character = pair.decode("utf-16", "replace")
        _box_at(handle, index, box_address)
        run.characters.append((index, character, edges(box), spaced))
        spaced = False
    if run:
        yield run


def _uses(text: Any, runs: list[_Run], font: int, wanted: Set[str]) -> Iterator[Use]:
    """Where the wanted characters open a run in the font; a symbol's run is short."""
    matrix = raw.FS_MATRIX()
    for at, run in enumerate(runs):
        for index, character, _, spaced in run.characters[:3] if run.font == font else ():
            if character not in wanted:
                continue
            raw.FPDFText_GetMatrix(text, index, matrix)
            size = matrix.d * raw.FPDFText_GetFontSize(text, index)
            if size <= 0 or matrix.b:
                continue
            left, right, bottom, top = _ink(text, index)
            y = _origin(text, index)[1]
            ink = Ink((right - left) / size, (bottom - y) / size, (top - y) / size)
            others = [r for r in (*runs[at - 1 : at], *runs[at + 1 : at + 2]) if r.font != font]
            before = after = ""
            if len(run.characters) == 1 and len(others) == 2:
                before = _text(others[0].characters[-3:]) + " " * spaced
                after = _text(others[1].characters[:3])
            yield Use(character, ink, before, after)


def _text(characters: list[_Character]) -> str:
    return "".join(" " * spaced + character for _, character, _, spaced in characters)


def _ink(text: Any, index: int) -> list[float]:
    """Its left, right, bottom and top."""
    edges = [ctypes.c_double() for _ in range(4)]
    raw.FPDFText_GetCharBox(text, index, *edges)
    return [edge.value for edge in edges]


def _unmapped(text: Any, index: int, character: str) -> str:
    """A character that the font gives no meaning. The commonest is the minus of "−/−"."""
    left, right, bottom, top = _ink(text, index)
    width, height = right - left, top - bottom
    if width * height < 0.01:
        return " "
    if width > 5 * height:
        return "−"
    return character if character >= "\xa0" else UNREADABLE


def _placed(
    text: Any, characters: list[_Character], face: Face, bounds: tuple[float, ...]
) -> tuple[int, list[Glyph]] | None:
    first = characters[0][0]
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, first, matrix)
    x, y = _origin(text, first)
    left, bottom, right, top = bounds
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    quarters = round(angle / 90)
    along = math.hypot(matrix.a, matrix.b)
    if not (along and left <= x <= right and bottom <= y <= top) or abs(angle - 90 * quarters) > 3:
        return None
    # Many files set everything at size 1 and scale it.
    across = abs(matrix.a * matrix.d - matrix.b * matrix.c) / along
    nominal = abs(raw.FPDFText_GetFontSize(text, first))
    if not 1 <= nominal * across < 1000:
        return None
    quarters %= 4
    skewed = (matrix.a * matrix.c + matrix.b * matrix.d) / along > 0.12 * across
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, first))
    colour = [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFText_GetFillColor(text, first, *colour)
    setting = Setting(
        baseline=(top - y, x - left, y - bottom, right - x)[quarters],
        size=round(nominal * across, 1),
        font=face.name,
        bold=face.bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
        italic=face.italic or skewed,
        unseen=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or all(c.value == 255 for c in colour),
    )
    sign, edge = (1 if quarters < 2 else -1), bounds[quarters]
    near, far = ((0, 2), (3, 1), (2, 0), (1, 3))[quarters]
    glyphs: list[Glyph] = []
    previous, meanings = None, face.meanings
    # Their ink reaches over the space beside them. The letters of a ligature share one origin.
    reaching = face.advances if setting.italic else face.advances.keys() & "fj"
    for index, character, box, spaced in characters:
        start, end = sign * (box[near] - edge), sign * (box[far] - edge)
        if character in reaching:
            origin = sign * (_origin(text, index)[quarters % 2] - edge)
            if origin != previous:
                start, end = origin, min(end, origin + face.advances[character] * nominal * along)
            previous = origin
        plain = _plain(meanings.get(character, character) if meanings else character)
        glyphs.append(_glyph((plain, start, end, spaced, setting)))
    return 90 * quarters, glyphs


def _origin(text: Any, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    return x.value, y.value


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character == _LINE_END_HYPHEN:
        return "-"
    if "ﬀ" <= character <= "ﬆ" or "\U0001d400" <= character <= "\U0001d7ff":
        return unicodedata.normalize("NFKC", character)
    if unicodedata.category(character[0]) in ("Cc", "Co", "Cs", "Cn", "Zs"):
        return UNREADABLE
    return _LOOK_ALIKES.get(character, character)
