"""The models' mentions as annotations, marked as suggestions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bioid_core.text.captions import Annotation

if TYPE_CHECKING:
    from bioid_core.kb.entry import Entry
    from bioid_core.text.mentions import Mention


def proposed_entries(mention: "Mention") -> tuple["Entry", ...]:
    """The proposed family's members, or else the first candidate, unless "no ID" wins."""
    return mention.family.members if mention.family else predicted_entries(mention)


def predicted_entries(mention: "Mention") -> tuple["Entry", ...]:
    """The one behind `identifiers`, which is what a corpus is scored by."""
    return (mention.candidates[0].entry,) if mention.identifiers else ()


def suggestion(mention: "Mention", entries: Sequence["Entry"]) -> Annotation:
    scores = [each.score for each in mention.candidates if each.entry in entries]
    details = {
        "status": "suggestion",
        "symbol": "|".join(entry.symbol for entry in entries),
        "tax_id": "|".join(dict.fromkeys(str(entry.tax_id) for entry in entries)),
        "score": f"{min(1.0, sum(scores)):.4f}" if scores else "",
        "role": mention.role or "",
        "family": mention.family.identifier if mention.family else "",
        "no_id_reason": "" if entries else mention.no_id_reason,
    }
    identifiers = tuple(dict.fromkeys(entry.identifier(mention.kind) for entry in entries))
    filled = {name: value for name, value in details.items() if value}
    return Annotation(mention.start, mention.end, mention.kind, identifiers, filled)
