"""What the characters of a symbol font really are.

Older typesetters' fonts call their α an "a", their = a "5" and their prime a "9" or a "0". The
font's name may give that away. Otherwise the characters' shapes do, or the words around them.
"""

import re
from collections.abc import Callable, Iterable, Set
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from bioid_core.formats.papers.symbol_font import SYMBOL_FONT
from bioid_core.formats.pdf.typeset.outlines import Outline

_SYMBOL_NAME = re.compile(r"(?:[A-Z][a-z]{5}|MT-?|Euclid ?)?(?:Symbol|Standard ?Sym)")
_PI_NAME = re.compile(r"MathematicalPi(?:LTStd)?-?(?:One|1)|GreekwithMathPi")
_FEW_LETTERS = 8
_RARE_IN_GREEK = set("inortuy")
_GREEK = dict(zip("abdegklmpstzD", "αβδεγκλμπστζΔ", strict=True))
"""The letters on whose places all such fonts agree."""
_PI = _GREEK | dict(zip("12356890,.#$cfhruvx", "+−×=±°′″<>≤≥ψφηρθωχ", strict=True))
# TeX's symbols, in the places of Latin-1 where typesetting systems keep them.
_DISPLACED = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")"}
_TELLING = set("abcgjklmuD01235689,.")
# A letter, between bars, that is alone in its font: 5 |m|m, |a|-tubulin, NF-|k|B.
_AS_GREEK = re.compile(
    r"[0-9][ -]?\|m\|[mMgLl](?![a-z])|[\s(/-]\|[abgk]\|-[A-Za-z]{2}|\w(?:\w-|[A-Z])\|[abgk]\|"
)


class Ink(NamedTuple):
    """The extent of a character's ink, in ems from its baseline."""

    width: float
    bottom: float
    top: float


class Use(NamedTuple):
    character: str
    ink: Ink
    before: str
    after: str
    """The text on either side, where it is in another font."""


Uses = Callable[[Set[str]], Iterable[Use]]
"""Finds those of the given characters on the page."""


def symbol_meanings(
    font: Any, name: str, used: Set[str], uses: Uses, *, is_plain: bool
) -> dict[str, str]:
    """For the characters that are not what the file says. Plain type is not bold or italic."""
    letters = {each for each in used if each.isascii() and each.isalpha()}
    if _SYMBOL_NAME.match(name):
        # A sound file has Greek here already; only Latin and private-use codes are in disguise.
        disguised = letters | {each for each in used if "\uf020" <= each <= "\uf0ff"}
        return {each: chr(ord(each) & 0xFF).translate(SYMBOL_FONT) for each in disguised}
    if _PI_NAME.search(name):
        return dict(_PI)
    if len(letters) > _FEW_LETTERS or len(letters & _RARE_IN_GREEK) > 1:
        return {}
    meanings = {each: sign for each, sign in _DISPLACED.items() if each in used}
    telling = list(uses(_TELLING)) if used & _TELLING else []
    for character, ink in {use.character: use.ink for use in telling}.items():
        if ink.top > ink.bottom and (meaning := _by_shape(character, ink, font)):
            meanings[character] = meaning
    reads_as_greek = is_plain and any(
        _AS_GREEK.search(f"{use.before}|{use.character}|{use.after}") for use in telling
    )
    return (
        _GREEK | meanings
        if reads_as_greek or any(map(str.isalpha, meanings.values()))
        else meanings
    )


def _is_alpha(outline: Outline) -> bool:
    """It stands upright, and has a waist on the right where an "a" has its stem."""
    low, middle, high = map(outline.crossings_at, (0.1, 0.5, 0.9))
    if not (low and middle and high):
        return False
    upright = abs(high[0] - low[0]) < 0.1 * outline.width
    return upright and min(low[-1], high[-1]) - middle[-1] > 0.06 * outline.width


def _by_shape(character: str, ink: Ink, font: Any) -> str:
    """The Greek letter or sign, where the shape cannot be that of the character."""
    outline, height = Outline(font, character), ink.top - ink.bottom
    # PDFium gives no outline in a Type 3 font, or where it cannot tell the character's code.
    if raw.FPDFFont_GetIsEmbedded(font) != 1 or abs(outline.height - height) > 0.1:
        outline.contours.clear()
    descends, is_wide, parts = ink.bottom < -0.12, ink.width > 0.9 * height, len(outline.contours)
    match character:
        case "a" if is_wide and _is_alpha(outline):
            return "α"
        case "b" if descends:
            return "β"
        case "c" | "g" if descends and 0 < outline.breadth(0.1) < 0.4 * outline.width:
            return "γ"
        case "c" if descends:
            return "χ" if parts else "γ"
        case "j" | "k" if not descends and ink.top < 0.56:
            return "κ"
        case "l" | "m" if descends:
            return "μ"
        case "D" if 0 < outline.breadth(0.85) < 0.4 * outline.width:
            return "Δ"
        case "1" if is_wide and outline.breadth(0.05) < 0.25 * ink.width:
            return "+"
        case "2" if height < 0.2 * ink.width:
            return "−"
        case "3" | "6" if is_wide and _is_cross(outline):
            return "×"
        case "3" if is_wide and not parts and ink.top < 0.7 and ink.bottom > -0.03:
            return "×"
        case "5" if is_wide and not outline.breadth(0.5):
            return "="
        case "6" if is_wide and (not parts or outline.breadth(0.02) > 0.9 * outline.width):
            return "±"
        case "8" | "u" if ink.bottom > 0.25 and is_wide and parts in (0, 2):
            return "°"
        case "9" if ink.bottom > 0.25 and parts < 2 and ink.width < 0.7 * height:
            return "′"
        case "0" if ink.bottom > 0.03 and parts < 2 and ink.width < 0.55 * height:
            return "′"
        case "," | "." if ink.width > 0.4:
            return "<" if character == "," else ">"
    return ""


def _is_cross(outline: Outline) -> bool:
    return [len(outline.crossings_at(share)) for share in (0.15, 0.5, 0.85)] == [4, 2, 4]
