"""Organisms of the open article whose genes the knowledge base lacks, and fetching them."""

from typing import TYPE_CHECKING, Any

from bioid_app.access.users import User
from bioid_app.suggesting.background import suggester
from bioid_core.kb.updating.background import updater

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

_MESSAGES = {
    "absent": "The knowledge base has no genes of {}, which this paper points to.",
    "thin": "The knowledge base has only some genes of {}, which this paper points to.",
}


def gaps(desk: "Desk") -> dict[int, str]:
    """A message by taxonomy id."""
    kb, evidence = desk.pipeline.kb, desk.evidence
    local = (tax_id for each in evidence.local_organisms for tax_id in each.organisms)
    # Most papers name some virus or bacterium in passing, and a curator's word outranks them all.
    named = [
        tax_id
        for rank, tax_id in enumerate(desk.named_organisms)
        if evidence.organisms == desk.stated and (rank == 0 or kb.coverage(tax_id) == "absent")
    ]
    return {
        tax_id: message.format(kb.organisms.label(tax_id))
        for tax_id in (*evidence.organisms, *named, *local)
        if (message := _MESSAGES.get(kb.coverage(tax_id)))
    }


def fetch(user: User, tax_id: int) -> None:
    """In the background. The desk ranks again by itself once the genes are there."""
    user.require_admin("change the knowledge base")
    updater.start([tax_id], then=suggester.wake)


def fetching(user: User) -> dict[str, Any]:
    state = updater.state
    status = f"{state.step} ({state.share:.0%})." if state.step else state.error
    return {"allowed": user.is_admin, "busy": bool(state.step), "status": status}
