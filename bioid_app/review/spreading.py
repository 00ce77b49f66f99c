"""Which other mentions of a name a decision spreads to.

The rule is a table, so that the browser can be sent it and follow it while the server is away.
"""

from typing import TYPE_CHECKING, Literal

from bioid_app.suggesting.doubts.asking import leaning
from db.records import Decision, How, Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

UNSEEN: tuple[How, ...] = ("applied", "bulk")
"""How an answer came to a mention that the curator was not shown."""

SPREADING: dict[str, dict[str, Literal["all", "later"]]] = {
    # A paper that moves to another organism tends to stay there.
    "decide": {"undecided": "all", **dict.fromkeys(UNSEEN, "later")},
    # Neither a new span nor the rejection of one unseen answer corrects the others.
    "add": {"undecided": "all"},
    "except": {"undecided": "all"},
}
"""By what the curator does, and by how the other mention stands: whether the decision reaches all
such mentions, or only the later ones. What is not listed, such as `complete`, it never reaches."""


def standing(held: Decision | None) -> str:
    return "undecided" if held is None or held.outcome == "open" else held.how


def followers(desk: "Desk", place: Place, outcome: str, *, doubtful: bool = False) -> list[Place]:
    shown, group = desk.shown(), desk.group(place)
    is_exception = outcome == "rejected" and standing(desk.states.get(place)) in UNSEEN
    rule = SPREADING["add" if place not in shown else "except" if is_exception else "decide"]

    def is_reached(other: Place) -> bool:
        if doubtful and leaning(desk.mentions[other]) != leaning(desk.mentions[place]):
            return False
        held = standing(desk.states.get(other))
        reach = rule.get("complete" if desk.is_complete(other.caption_id) else held)
        return reach == "all" or (reach == "later" and other > place)

    return [o for o in shown if o != place and desk.group(o) == group and is_reached(o)]
