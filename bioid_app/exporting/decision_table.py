"""A project's decisions as rows, for the screen and for spreadsheets."""

from collections.abc import Iterator

from bioid_app.access.users import User
from bioid_core.kb.base import KnowledgeBase
from db import projects
from db.listing import DecisionFilters, Listed, listed_decisions
from db.records import Pick
from db.store import Store

__all__ = ["HEADERS", "OUTCOMES", "DecisionFilters", "Listed", "curators", "decisions", "row_of"]

HEADERS = (
    "Mention,Decision,Symbol,Organism,Identifiers,Kind,Article,Figure,Start,End,How,Rank,Note,"
    "Curator,Time (UTC),Model"
).split(",")
OUTCOMES = {
    "linked": "Linked",
    "no_id": "No ID",
    "rejected": "Not a gene",
    "skipped": "Skipped",
    "flagged": "Flagged",
    "open": "Span changed",
}


def curators(store: Store) -> dict[str, int]:
    with store.reading() as db:
        return projects.curators(db)


def decisions(
    store: Store, user: User, project_id: int, filters: DecisionFilters, limit: int | None = None
) -> Iterator[Listed]:
    with store.reading() as db:
        yield from listed_decisions(db, project_id, user.id, filters, limit)


def row_of(listed: Listed, kb: KnowledgeBase) -> tuple[object, ...]:
    decision = listed.decision
    picks = decision.picks
    notes = [decision.reason, decision.note, *(_remark(pick, kb) for pick in picks)]
    return (
        decision.text,
        OUTCOMES[decision.outcome] + ("" if listed.holds else " (changed or undone)"),
        " | ".join(pick.symbol for pick in picks if pick.symbol),
        " | ".join(dict.fromkeys(kb.organisms.label(p.tax_id) for p in picks if p.tax_id)),
        " | ".join(decision.identifiers),
        "" if decision.outcome == "rejected" else decision.kind,
        listed.article,
        listed.figure,
        decision.place.start,
        decision.place.end,
        decision.how,
        decision.rank,
        "; ".join(filter(None, notes)),
        decision.curator,
        f"{decision.at:%Y-%m-%d %H:%M:%S}",
        decision.model,
    )


def _remark(pick: Pick, kb: KnowledgeBase) -> str:
    if kb.is_retired(pick.identifier):
        successors = ", ".join(kb.successors(pick.identifier))
        return f"{pick.identifier} was " + (
            f"replaced by {successors}" if successors else "withdrawn"
        )
    return "" if pick.key else f"{pick.identifier} is unverified"
