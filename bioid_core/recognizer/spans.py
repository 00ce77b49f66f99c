"""What the recognizer finds, and the rules for repairing it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bioid_core.text.captions import Caption, Kind, Role

_BRACKETS = (("(", ")"), ("[", "]"))
_CITATION = re.compile(r"[0-9]+(?:[,‐‑–−-] ?[0-9]+)*,?")


class FoundSpan(NamedTuple):
    start: int
    end: int
    kind: Kind
    confidence: float = 1.0
    role: Role | None = None


def add_free(spans: Sequence[FoundSpan], others: Iterable[FoundSpan]) -> list[FoundSpan]:
    """`spans` with each of the others, in turn, that overlaps nothing yet; in reading order."""
    kept = list(spans)
    taken = {place for span in spans for place in range(span.start, span.end)}
    for other in others:
        places = range(other.start, other.end)
        if taken.isdisjoint(places):
            taken.update(places)
            kept.append(other)
    return sorted(kept, key=lambda span: span[:2])


def occurrences(name: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the name stands as a word of its own."""
    if name in text:
        yield from (m.span() for m in re.finditer(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text))


def repair_brackets(text: str, spans: Sequence[FoundSpan]) -> list[FoundSpan]:
    """Take in a missing bracket that stands next to the span, or else cut the odd one off."""
    repaired = []
    for span in spans:
        start, end = span.start, span.end
        for opening, closing in () if text[start:end].isalnum() else _BRACKETS:
            name = text[start:end]
            if name.count(opening) > name.count(closing):
                cut = start + len(name[: name.rindex(opening)].rstrip())
                if text[end : end + 1] == closing:
                    end += 1
                else:
                    start, end = (start, cut) if cut > start else (start + 1, end)
            elif name.count(opening) < name.count(closing):
                if start and text[start - 1] == opening:
                    start -= 1
                else:
                    end = start + name.rindex(closing)
        if start < end:
            repaired.append(FoundSpan(start, end, *span[2:]))
    return add_free([], repaired)


def stop_at_citations(caption: Caption, spans: Sequence[FoundSpan]) -> list[FoundSpan]:
    """Cut off raised numbers: `ATG1` with a raised `3` is not `ATG13`."""
    raised = [
        each
        for each in caption.markup
        if each.style == "sup" and _CITATION.fullmatch(caption.text[each.start : each.end].strip())
    ]
    if not raised:
        return list(spans)
    cut = []
    for span in spans:
        end = next((s.start for s in raised if s.start < span.end <= s.end), span.end)
        if name := caption.text[span.start : end].rstrip():
            cut.append(span if end == span.end else span._replace(end=span.start + len(name)))
    return cut
