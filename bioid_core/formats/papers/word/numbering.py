"""The numbers and letters that Word shows but does not store: those of lists and of fields."""

import re
from collections import Counter
from string import ascii_uppercase

from bioid_core.formats.files.xml_parsing import Element, attribute
from bioid_core.formats.papers.word.styles import Properties, own_properties
from bioid_core.formats.spans import whole_number

_ROMAN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_SEQUENCE = re.compile(r'\s*SEQ\s+("[^"]*"|\S+)(.*)', re.IGNORECASE | re.DOTALL)
_FIELD_FORMS = {
    "ALPHABETIC": "upperLetter",
    "alphabetic": "lowerLetter",
    "ROMAN": "upperRoman",
    "roman": "lowerRoman",
}


def _shown(number: int, form: str) -> str:
    if form.endswith("Letter") and 0 < number < 100:
        text = ascii_uppercase[(number - 1) % 26] * ((number + 25) // 26)
    elif form.endswith("Roman") and 0 < number < 40:
        text = "X" * (number // 10) + _ROMAN[number % 10]
    else:
        text = "" if form == "none" else str(number)
    return text.lower() if form.startswith("lower") else text


def _levels(holder: Element, path: str) -> dict[str, dict[str, str]]:
    return {attribute(level, "ilvl"): own_properties(level) for level in holder.iterfind(path)}


class Numbering:
    """Counts as the document is read, so each paragraph and field is given once, in order."""

    def __init__(self, root: Element | None) -> None:
        self._lists: dict[str, tuple[str, dict[str, dict[str, str]]]] = {}
        self._restarts: dict[tuple[str, str], int] = {}
        self._counts: dict[str, dict[str, int]] = {}
        self._sequences: Counter[str] = Counter()
        if root is None:
            return
        shapes = {
            attribute(shape, "abstractNumId"): _levels(shape, "{*}lvl")
            for shape in root.iterchildren("{*}abstractNum")
        }
        for each in root.iterchildren("{*}num"):
            name, shape = attribute(each, "numId"), own_properties(each).get("abstractNumId", "")
            self._lists[name] = shape, shapes.get(shape, {}) | _levels(each, "*/{*}lvl")
            for level, override in _levels(each, "{*}lvlOverride").items():
                if (start := whole_number(override.get("startOverride"))) is not None:
                    self._restarts[name, level] = start

    def marker(self, paragraph: Properties) -> str | None:
        """What stands before a list's item; empty for a bullet, and None outside a list."""
        name, level = paragraph.get("numId", ""), paragraph.get("ilvl", "0")
        shape, levels = self._lists.get(name, ("", {}))
        if level not in levels:
            return None

        def start(level: str) -> int:
            return whole_number(levels.get(level, {}).get("start", 1)) or 0

        # Lists of one shape count on from each other, unless one says where it starts.
        counts = {at: n for at, n in self._counts.get(shape, {}).items() if at <= level}
        following = counts[level] + 1 if level in counts else start(level)
        counts[level] = self._restarts.pop((name, level), following)
        self._counts[shape] = counts
        if levels[level].get("numFmt") == "bullet":
            return ""

        def number(match: re.Match[str]) -> str:
            at = str(int(match[1]) - 1)
            return _shown(counts.get(at, start(at)), levels.get(at, {}).get("numFmt", ""))

        return re.sub("%([1-9])", number, levels[level].get("lvlText", "")[:100])

    def sequence(self, instruction: str, stored: str) -> str:
        """The number of a SEQ field that holds none; nothing for any other field."""
        if not (match := _SEQUENCE.match(instruction)):
            return ""
        name, switches = match[1].strip('"').lower(), match[2]
        if stored.strip().isdecimal():
            self._sequences[name] = whole_number(stored) or 0
        elif restart := re.search(r"\\r\s*([0-9]{1,6})", switches):
            self._sequences[name] = int(restart[1])
        elif "\\c" not in switches:
            self._sequences[name] += 1
        form = next((form for word, form in _FIELD_FORMS.items() if word in switches), "")
        return "" if stored or "\\h" in switches else _shown(self._sequences[name], form)
