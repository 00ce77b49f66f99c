"""Organisms of the open article whose genes the knowledge base lacks, and fetching them."""

from typing import TYPE_CHECKING, Any

from bioid_app.access.users import User
from bioid_app.articles.background import suggester
from bioid_core.kb.updating.background import updater

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

_MESSAGES = {
    "absent": "The knowledge base has no genes of {}, which this paper points to.",
    "thin": "The knowledge base has only some genes of {}, which this paper points to.",
}


def gaps(desk: "Desk") -> dict[int, str]:
    """A message by taxonomy id. What the curator or the file states outranks the paper's words."""
    kb, evidence = desk.pipeline.kb, desk.evidence
    local = (tax_id for each in evidence.local_organisms for tax_id in each.organisms)
    return {
        tax_id: message.format(kb.organisms.label(tax_id))
        for tax_id in (*(evidence.organisms or desk.named_organisms[:1]), *local)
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
