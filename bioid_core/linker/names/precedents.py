"""Spans as curators decided them in other articles."""

from collections.abc import Mapping, Sequence

from bioid_core.linker.evidence import Precedent
from bioid_core.recognizer.spans import FoundSpan, add_free, occurrences

_TAUGHT_CONFIDENCE = 0.5


def apply_precedents(
    text: str, spans: Sequence[FoundSpan], precedents: Mapping[str, Precedent]
) -> list[FoundSpan]:
    """Drop the names that curators mostly rejected, and add those they mostly accepted."""
    if not precedents:
        return list(spans)
    kept = []
    for span in spans:
        precedent = precedents.get(text[span.start : span.end], Precedent())
        # The recognizer has a vote too, a little smaller than a curator's.
        if precedent.rejected <= precedent.accepted + 0.9 * span.confidence:
            kept.append(span)
    taught = (
        FoundSpan(start, end, "protein", _TAUGHT_CONFIDENCE)
        for name in sorted(precedents, key=len, reverse=True)
        if precedents[name].added > precedents[name].rejected and len(name) > 1
        for start, end in occurrences(name, text)
    )
    return add_free(kept, taught)
