"""Lists that write a name's stem once: `ERK1/2`, `GSK3α/β`, `Atg5 and 7`, `Hdac1–3`."""

import re
from collections.abc import Callable, Iterator

from bioid_core.linker.names.nomenclature.words import END, WORDS, Place

_ENDING = r"(?:\d{1,3}[A-Za-zα-ω]?|[A-Za-zα-ω]\d?)"
_BETWEEN = r"(?: ?[/&] ?|,? (?:and|or|and/or) |, ?)"
_MEMBER = re.compile(_ENDING)
_NEXT = re.compile(
    rf"(?P<between>{_BETWEEN}-?|-| to )(?P<ending>{_ENDING})"
    r"(?![A-Za-z0-9]|\.\d)(?!(?<=[A-Z])\. [a-z])"
)
_BACK_TO_FIRST = re.compile(rf"(?:{_BETWEEN}-?|(?<=\d)-| to )(?:{_ENDING}(?:{_BETWEEN}-?|-))*$")
_FIRST = re.compile(r"(?:([^\W_]+)([ -]))?(?:s[ihg](?=[A-Z])|p(?=[A-Z][A-Za-z])|Δ)?([^\W_]+)$")
_QUANTITY = re.compile(rf" ?[%°:×]|,\d{{3}}|[ -]{WORDS['units']}{END}")
_NUMBER = re.compile(r"\d+$")
_OWN_STEM = re.compile(r"[A-Za-z].")
_LONGEST_RANGE = 6

SLASHED = re.compile(rf"(?:/{_ENDING}(?![A-Za-z0-9]))+")
"""What follows the first member."""


def members(place: Place) -> tuple[str, ...]:
    """The full name of a later member. The dash of a range stands for all that it leaves out."""
    if place.name == "-":
        return _between(place.before, place.after)
    ending = place.name.removeprefix("-")
    if len(ending) > 4 or not _MEMBER.fullmatch(ending):
        return ()
    back = _BACK_TO_FIRST.search(place.before)
    name = back and _with_ending(place.before[: back.start()], ending)
    return (name,) if name else ()


def later_members(
    place: Place, has_long_dash: bool, is_known: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """The start and end of each, from the end of the first."""
    first, at, waiting = place.before + place.name, 0, []
    while match := _NEXT.match(place.after, at):
        between, ending, at = match["between"], match["ending"], match.end()
        name = _with_ending(first, ending)
        # The members of a new family are all unknown.
        is_new = (
            between == "/" and ending.isdigit() and len(place.name) > 3 and not is_known(place.name)
        )
        if not name or not (is_new or is_known(name)):
            return
        if "/" not in between and _QUANTITY.match(place.after, at):
            return
        before = first + place.after[: match.start()]
        if between in ("-", " to "):
            # With a hyphen, `cdc15-2` is an allele and `Nkx2-5` one gene.
            is_other = place.name.islower() or is_known(place.name + match[0])
            if not _rises(before, ending) or (is_other and not has_long_dash):
                return
            left_out = _between(before, ending) if between == "-" else ()
            if left_out and all(map(is_known, left_out)):
                waiting.append(match.span("between"))
            elif left_out or not (has_long_dash or between == " to "):
                return
        elif ending.isalpha() and not _is_near(before[-1], ending, either_way="/" in between):
            return
        waiting.append(match.span("ending"))
        # After a bare comma, a number is a member only if the list goes on.
        if between != ", ":
            yield from waiting
            waiting = []


def _with_ending(text: str, ending: str) -> str:
    """The name that ends the text, with this ending in place of its own; empty if they differ."""
    if not (match := _FIRST.search(text[-32:])):
        return ""
    earlier, joint, word = match.groups("")
    own = _like(ending).search(word)
    if not own or own[0] == ending:
        return ""
    stem = word[: own.start()]
    # `cyclin D1` and `IL-1α` need the word before.
    if not _OWN_STEM.search(stem):
        return earlier and earlier + joint + stem + ending
    return stem + ending


def _like(ending: str) -> re.Pattern[str]:
    if ending[0].isdigit():
        return re.compile(r"\d+[A-Za-zα-ω]?$")
    letter = "[α-ω]" if not ending[0].isascii() else "[A-Z]" if ending.isupper() else "[a-z]"
    if len(ending) > 1:
        return re.compile(rf"{letter}\d$")
    return re.compile(r"(?<=[\dA-Z])[a-z]$" if letter == "[a-z]" else rf"{letter}$")


def _is_near(earlier: str, letter: str, *, either_way: bool) -> bool:
    step = ord(letter) - ord(earlier)
    return 0 < (abs(step) if either_way else step) <= _LONGEST_RANGE


def _rises(before: str, ending: str) -> bool:
    low = _NUMBER.search(before[-3:])
    return bool(low and ending.isdigit() and int(low[0]) < int(ending))


def _between(before: str, after: str) -> tuple[str, ...]:
    low, high = _NUMBER.search(before[-3:]), re.match(r"\d{1,2}(?!\d)", after)
    # A long step from a later member is a pair, as in the conjugate Atg5–12.
    if not low or not high or (int(high[0]) - int(low[0]) > _LONGEST_RANGE and low[0] != "1"):
        return ()
    names = (_with_ending(before, str(n)) for n in range(int(low[0]) + 1, int(high[0])))
    return tuple(filter(None, names))
