"""The words of `words.toml` as patterns, and the text around a name as patterns read it."""

import tomllib
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from bioid_core.text.captions import Caption

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_LOOKALIKES = list(zip("‐‑‒–−∆ß\xa0\u2009\u202f", "-----Δβ   ", strict=True))
_REACH, _MARKUP_REACH = 72, 8


def _patterns(section: str) -> dict[str, str]:
    return {name: f"(?:{'|'.join(words.split())})" for name, words in _FILE[section].items()}


LISTS: dict[str, list[str]] = {name: words.split() for name, words in _FILE["words"].items()}
WORDS = _patterns("words")
SYSTEMATIC, SYSTEMATIC_IF_FOUND = _patterns("systematic"), _patterns("systematic_if_found")
PREFIXES: dict[str, int] = _FILE["prefixes"]

START, END = r"(?<![^\W_])", r"(?![^\W_])"
"""Of a word. Unlike `\\b`, they hold beside a sign or an underscore too."""
WORM_NAME = r"[a-z]{3,4}-\d{1,3}(?:\.\d{1,2})?"
TAG = "(?:{fluorescent}|{enzymatic_reporters}|{epitopes})".format_map(WORDS)


def plain(text: str) -> str:
    """With one kind of hyphen, space and delta, and each character in its place."""
    for typed, meant in () if text.isascii() else _LOOKALIKES:
        text = text.replace(typed, meant)
    return text


class Place(NamedTuple):
    """A name and its surroundings, in plain characters."""

    before: str
    name: str
    after: str
    raised: tuple[int, int] | None = None
    """A superscript that begins in the name or right behind it, from the name's start."""
    is_italic: bool = False
    """Whether the name ends in italics, and what is glued to it goes on in them."""

    @classmethod
    def of(cls, caption: Caption, start: int, end: int) -> "Place":
        first, raised, is_italic = max(0, start - _REACH), None, False
        after = bisect_right(caption.markup, (end + 1,))
        for each in caption.markup[max(0, after - _MARKUP_REACH) : after]:
            if each.style == "sup" and start < each.start <= end and not raised:
                raised = each.start - start, each.end - start
            elif each.style == "italic" and each.start <= end < each.end:
                is_italic = True
        text, start, end = plain(caption.text[first : end + _REACH]), start - first, end - first
        return cls(text[:start], text[start:end], text[end:], raised, is_italic)

    def cut(self, start: int, end: int) -> "Place":
        """The place of a part of the name."""
        before, name, after, raised, is_italic = self
        raised = raised and (raised[0] - start, raised[1] - start)
        return Place(before + name[:start], name[start:end], name[end:] + after, raised, is_italic)
