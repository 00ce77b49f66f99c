"""Placing a file's annotations on the text: exactly where the file says, or not at all."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

from bioid_core.formats.labels import read_label
from bioid_core.text.captions import Annotation, Caption, Entity

Notice = Callable[[str], None]
Labelled = Annotation | Entity

BYTES, CHARACTERS, UTF16 = UNITS = ("UTF-8 bytes", "characters", "UTF-16 units")

_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,15})(\.0*)?\s*")


@dataclass(frozen=True, slots=True)
class Claim:
    """An annotation as a file states it, before it is checked against the text."""

    start: int
    end: int
    text: str
    """Empty where the file does not repeat it."""
    fields: Mapping[str, str]


def ignore(message: str) -> None:
    pass


def whole_number(value: object) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(str(value))
    return int(match[1]) if match else None


def unit_offsets(text: str, unit: str) -> list[int] | range:
    """Where each code point begins, and the text ends, in the given unit."""
    if unit == CHARACTERS or text.isascii() or (unit == UTF16 and max(text) <= "\uffff"):
        return range(len(text) + 1)
    if unit == UTF16:
        return [0, *accumulate(1 + (point > 0xFFFF) for point in map(ord, text))]
    widths = (1 + (p > 0x7F) + (p > 0x7FF) + (p > 0xFFFF) for p in map(ord, text))
    return [0, *accumulate(widths)]


def locate(text: str, claims: Iterable[Claim], unit: str) -> list[tuple[int, int] | None]:
    """Each claim's span in code points, or None where it does not fit."""
    offsets = unit_offsets(text, unit)
    found: list[tuple[int, int] | None] = []
    for claim in claims:
        start, end = bisect_left(offsets, claim.start), bisect_left(offsets, claim.end)
        fits = (
            start < end < len(offsets)
            and (offsets[start], offsets[end]) == (claim.start, claim.end)
            and _agrees(text[start:end], claim.text)
        )
        found.append((start, end) if fits else None)
    return found


def likely_unit(text: str, claims: list[Claim]) -> str:
    """Characters, unless the spans fit better with an emoji counted twice, as browsers do."""
    if max(text, default="") <= "\uffff":
        return CHARACTERS
    words = list(re.finditer(r"\w+", text))
    starts, ends = {word.start() for word in words}, {word.end() for word in words}

    def fit(unit: str) -> int:
        spans = filter(None, locate(text, claims, unit))
        return sum(1 + (start in starts) + (end in ends) for start, end in spans)

    return max(CHARACTERS, UTF16, key=fit)


def _agrees(found: str, stated: str) -> bool:
    if not stated or found in (stated, stated.strip()):
        return True
    # PubTator writes ASCII stand-ins, such as TNF-a for TNF-α.
    return (
        len(found) == len(stated)
        and any(a == b for a, b in zip(found, stated, strict=True))
        and all(
            a == b or (b.isascii() and not a.isascii()) or (a.isspace() and b.isspace())
            for a, b in zip(found, stated, strict=True)
        )
    )


def place(
    text: str, claims: list[Claim], where: str, report: Notice, *, unit: str = CHARACTERS
) -> list[Labelled]:
    spans = []
    length = len(text.encode(errors="replace")) if unit == BYTES else len(text)
    for claim, span in zip(claims, locate(text, claims, unit), strict=True):
        if span:
            spans.append(read_label(*span, text[span[0] : span[1]], claim.fields))
            continue
        inside = 0 <= claim.start < claim.end <= length
        cause = "does not match the text there" if inside else "is empty or lies outside the text"
        report(
            f'{where}: left out the annotation "{claim.text[:60]}" at {claim.start}-{claim.end}, '
            f"which {cause}."
        )
    return spans


def with_spans(caption: Caption, spans: list[Labelled]) -> Caption:
    if not spans:
        return caption
    return replace(
        caption,
        annotations=tuple(span for span in spans if isinstance(span, Annotation)),
        other_entities=tuple(span for span in spans if isinstance(span, Entity)),
    )
