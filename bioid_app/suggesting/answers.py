"""What is proposed for a mention: what Enter accepts, and what exports mark as a suggestion."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bioid_app.suggesting.linked_ids import linked_as_given
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.text.mentions import Mention
from db.records import LinkedId

_AS_DECIDED: dict[str, str] = {"not in the knowledge base": "not in the database"}


class StoredAnswer(NamedTuple):
    picks: tuple[LinkedId, ...]
    family: str = ""
    reason: str = ""
    """Why there is no ID."""
    role: str = ""

    @property
    def outcome(self) -> Literal["linked", "no_id"]:
        return "linked" if self.picks else "no_id"

    @property
    def identifiers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.identifier for each in self.picks))


def stored_answer(kb: KnowledgeBase, mention: Mention, given: Sequence[str] = ()) -> StoredAnswer:
    """The identifiers that a file gave for the span, or else the models' answer."""
    role = mention.role or ""
    if given:
        return StoredAnswer(tuple(linked_as_given(kb, each) for each in given), role=role)
    picks = tuple(
        LinkedId(entry.identifier(mention.kind), entry.symbol, entry.tax_id, entry.key)
        for entry in mention.entries
    )
    family = mention.family.identifier if mention.family else ""
    reason = _AS_DECIDED.get(mention.no_id_reason, mention.no_id_reason)
    return StoredAnswer(picks, family, "" if picks else reason, role)
