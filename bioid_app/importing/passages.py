"""Joins the text of another copy, or of a supplement, to an article's stored passages."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bioid_app.importing.figure_labels import figure_number
from bioid_core.text.article import Passage
from db.queries.papers.identities import word_runs

_KNOWN = {"paragraph": 0.5, "row": 1.0, "lettering": 0.8}
"""The share of its runs of words that are stored already. Two rows may differ in a single cell."""


def joined_passages(stored: Sequence[Passage], copy: Sequence[Passage]) -> list[Passage]:
    """The stored ones stay as they are. A new one goes behind the last that both have."""
    if not stored:
        return list(copy)
    places: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for at, passage in enumerate(stored):
        places[_part(passage)] |= dict.fromkeys(word_runs(passage.text), at)
    new, last = defaultdict(list), len(stored) - 1
    for passage in copy:
        runs, known = word_runs(passage.text), places[_part(passage)]
        found = Counter(known[run] for run in runs if run in known)
        if found.total() >= _KNOWN[passage.kind] * len(runs):
            last = found.most_common(1)[0][0]
        else:
            # A table or a supplement that is new does not belong in the middle of a section.
            is_inside = (passage.kind, passage.label) == (stored[last].kind, stored[last].label)
            new[last if is_inside else len(stored) - 1].append(passage)
    return [each for at, passage in enumerate(stored) for each in (passage, *new[at])]


def _part(passage: Passage) -> tuple[str, str]:
    """The prose, one table, or one figure's lettering."""
    return passage.kind, "" if passage.kind == "paragraph" else figure_number(passage.label)
