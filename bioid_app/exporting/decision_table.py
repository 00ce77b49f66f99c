"""A project's decisions as rows, for the screen and for spreadsheets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

from bioid_app.access.users import User
from bioid_app.articles.resources import current_knowledge_base
from bioid_core.kb.lookup.base import KnowledgeBase
from db.queries.decisions.listing import DecisionFilters, Listed, listed_decisions, visible_to
from db.queries.team import projects
from db.records import LinkedId
from db.store import Store

__all__ = ["DecisionFilters", "Listed"]

HEADERS = (
    "Mention,Decision,Symbol,Organism,Identifiers,Kind,Article,Figure,Start,End,How,Rank,Note,"
    "Curator,Time (UTC),Model,Role,Family,Variant,Use"
).split(",")
OUTCOMES = {
    "linked": "Linked",
    "no_id": "No ID",
    "rejected": "Not a gene",
    "skipped": "Skipped",
    "flagged": "Flagged",
    "open": "Undecided",
}

_SEARCHED = "Mention Symbol Organism Identifiers Article Figure Note Family Variant".split()


def curators(store: Store) -> dict[str, int]:
    with store.reading() as db:
        return projects.curators(db)


def decisions(
    store: Store, user: User, project_id: int, filters: DecisionFilters, limit: int | None = None
) -> Iterator[Listed]:
    """Retired identifiers need an admin's hand wherever they are, so blind articles count then."""
    kb, text = current_knowledge_base(), _tidy(filters.text)

    def has(cells: Iterable[object]) -> bool:
        return any(text in _tidy(str(cell)) for cell in cells)

    def is_found(listed: Listed) -> bool:
        cells = dict(zip(HEADERS, row_of(listed, kb), strict=True))
        return has(cells[name] for name in _SEARCHED)

    with store.reading() as db:
        found = listed_decisions(
            db,
            project_id,
            replace(filters, text=text),
            visible=visible_to(user.id, as_admin=user.is_admin and bool(filters.identifier_test)),
            may_match=lambda picks: has(_of_picks(picks, kb)),
            limit=None if text else limit,
        )
        with closing(found):
            yield from islice(filter(is_found, found), limit) if text else found


def hidden_decisions(store: Store, user: User, project_id: int, test: Callable[[str], bool]) -> int:
    """How many decisions on such identifiers a blind review keeps from this user."""
    filters, hidden = (
        DecisionFilters(identifier_test=test),
        ~visible_to(user.id, as_admin=user.is_admin),
    )
    with store.reading() as db:
        return sum(1 for _ in listed_decisions(db, project_id, filters, visible=hidden))


def row_of(listed: Listed, kb: KnowledgeBase) -> tuple[object, ...]:
    decision = listed.decision
    symbols, organisms, identifiers, remarks = _of_picks(decision.picks, kb)
    is_gene = decision.outcome != "rejected"
    standing = " (replaced by a ruling)" if listed.ruled_on else ""
    return (
        decision.text,
        OUTCOMES[decision.outcome] + (standing if listed.holds else " (changed or undone)"),
        symbols,
        organisms,
        identifiers,
        decision.kind if is_gene else "",
        listed.article,
        listed.figure,
        decision.place.start,
        decision.place.end,
        decision.how,
        decision.rank,
        "; ".join(filter(None, (decision.reason, decision.note, remarks))),
        decision.curator,
        f"{decision.at:%Y-%m-%d %H:%M:%S}",
        decision.model,
        decision.role + " (proposed)" * (not decision.role_confirmed)
        if is_gene and decision.role
        else "",
        decision.family,
        decision.variant,
        decision.use,
    )


def _of_picks(picks: Sequence[LinkedId], kb: KnowledgeBase) -> tuple[str, str, str, str]:
    return (
        " | ".join(pick.symbol for pick in picks if pick.symbol),
        " | ".join(dict.fromkeys(kb.organisms.label(p.tax_id) for p in picks if p.tax_id)),
        " | ".join(pick.identifier for pick in picks),
        "; ".join(filter(None, (_remark(pick, kb) for pick in picks))),
    )


def _tidy(text: str) -> str:
    return " ".join(text.split()).casefold()


def _remark(pick: LinkedId, kb: KnowledgeBase) -> str:
    if kb.is_retired(pick.identifier):
        successors = ", ".join(kb.successors(pick.identifier))
        return f"{pick.identifier} was " + (
            f"replaced by {successors}" if successors else "withdrawn"
        )
    return "" if pick.key else f"{pick.identifier} is unverified"
