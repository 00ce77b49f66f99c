"""The paper's post-processing: a tagged name spreads to its repeats and its abbreviation."""

from collections import Counter
from collections.abc import Sequence

from bioid_core.recognizer.spans import FoundSpan, add_free, occurrences
from bioid_core.text.abbreviations import definitions

_RULE_CONFIDENCE = 0.5


def repeat_names(
    texts: Sequence[str], found: Sequence[Sequence[FoundSpan]]
) -> list[list[FoundSpan]]:
    """Tag every occurrence of each name that is tagged at least half of the time."""
    named = [
        (text[span.start : span.end], span.kind)
        for text, spans in zip(texts, found, strict=True)
        for span in spans
    ]
    kinds, counts = dict(named), Counter(name for name, _ in named)
    extra: list[list[FoundSpan]] = [[] for _ in texts]
    for name in sorted(counts, key=len, reverse=True):
        places = [
            (at, *place) for at, text in enumerate(texts) for place in occurrences(name, text)
        ]
        if len(name) > 1 and 2 * counts[name] >= len(places):
            for at, start, end in places:
                extra[at].append(FoundSpan(start, end, kinds[name], _RULE_CONFIDENCE))
    return [add_free(*pair) for pair in zip(found, extra, strict=True)]


def follow_abbreviations(text: str, spans: Sequence[FoundSpan]) -> list[FoundSpan]:
    """Tag the short form of each tagged long form."""
    by_end = {span.end: span for span in spans}
    return add_free(
        spans,
        (
            FoundSpan(*definition.short, long.kind, min(long.confidence, _RULE_CONFIDENCE))
            for definition in definitions(text)
            if (long := by_end.get(definition.long[1])) and long.start <= definition.long[0]
        ),
    )
