"""The models' mentions as annotations, marked as suggestions."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bioid_core.kb.entry import Entry
    from bioid_core.text.mentions import Mention


def proposed_entries(mention: "Mention") -> tuple["Entry", ...]:
    """The proposed family's members, or else the first candidate, unless "no ID" wins."""
    if mention.family:
        return mention.family.members
    return (mention.candidates[0].entry,) if mention.identifiers else ()
