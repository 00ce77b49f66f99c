"""A name that the paper explains by another, or gives itself."""

import re
from collections.abc import Iterator

from bioid_core.linker.names.glossary.statements import (
    ALSO,
    NAME,
    NAMING,
    Statement,
    names_starting,
)

# It starts at the bracket, since a pattern that starts at every word is slow on a whole paper.
_GLOSS = re.compile(
    rf"(?: \(|, (?=also|here))(?P<said>(?:{ALSO}) |{NAMING})?(?P<other>{NAME})[),;]"
)
_GLOSSED = re.compile(rf"(?<![\w‐-])(?P<name>{NAME})(?P<noun> gene)?$")
_PAIR = r"[A-Za-z][\w-]{1,5}(?:[,:] | ?= ?)[^\W_][\w ‐-]{2,60}"
_KEY = re.compile(rf"(?:(?<=[.:] )|(?<=\()|^){_PAIR}(?:; {_PAIR})+|(?<=Abbreviations: ){_PAIR}")
_JOINT = re.compile("[,:] | ?= ?")
_COINING = re.compile(rf"\b(?:{NAMING})")
_COINING_WORDS = re.compile("nam(?:e|ing)|term|designat|dub|call|refer")
_NEW = re.compile(r"\b(?:we|novel|new|un(?:annotated|characteri[sz]ed|named|known))\b", re.I)
_REACH = 150


def glosses(text: str) -> Iterator[Statement]:
    """As in "CHL1 (NRT1.1)". Brackets hold anything, so most need the knowledge base's support."""
    for match in _GLOSS.finditer(text):
        if before := _GLOSSED.search(text, max(0, match.start() - 50), match.start()):
            name, other, span = before["name"], match["other"], (before.start(), match.end())
            is_given = bool(match["said"]) and not re.match(ALSO, match["said"])
            is_sure = before["noun"] or (match["said"] and not is_given)
            yield Statement(name, "synonym", other, *span, "nothing" if is_sure else "agreement")
            # A plain word may be only the end of a long name.
            if not (name.isalpha() and name.islower()) and name not in other:
                yield Statement(
                    other, "synonym", name, *span, "nothing" if is_given else "agreement"
                )


def abbreviations(legend: str) -> Iterator[Statement]:
    """A legend's key, as in "Rb, cxcr4b; La, cxcl12a"."""
    for match in _KEY.finditer(legend) if "; " in legend or "Abbreviations: " in legend else ():
        for pair in match[0].split("; "):
            short, long = _JOINT.split(pair, 1)
            # "Atg5, Atg7; Ulk1, Ulk2" is a list.
            if len(short) < len(long) and (short.isalpha() or " " in long):
                yield Statement(short, "abbreviation", long.strip(), *match.span())


def coinages(text: str) -> Iterator[Statement]:
    for match in _COINING.finditer(text) if _COINING_WORDS.search(text) else ():
        if _NEW.search(text[max(0, match.start() - _REACH) : match.end()].rpartition(". ")[2]):
            for name in names_starting(text, match.end()):
                yield Statement(name, "coined", "", *match.span())
