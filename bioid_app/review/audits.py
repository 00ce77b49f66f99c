"""A look at a random few of the mentions that were accepted in bulk, and what it says of all."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bioid_app.articles.resolving import answer
from db.queries.papers.articles import draw
from db.records import GENES, Decision, Place, States

AUDIT = "audit"
"""The strategy of an event that answers an audit."""
ROUND = 10

_Z = 1.96
_WRONG_SPAN = "wrong span"


class Finding(NamedTuple):
    checked: int
    wrong: int
    rate: float
    low: float
    high: float
    """These two bound the rate with 95% confidence."""


def under_audit(held: Decision, *, is_resized: bool) -> Decision:
    """With what a later answer is compared to. A mended span is an error, whatever its gene."""
    if is_resized and (held.how == "bulk" or held.audited):
        return replace(held, audited=_WRONG_SPAN)
    return replace(held, audited=answer(held)) if held.how == "bulk" else held


def outcomes(decisions: Iterable[Decision]) -> list[bool]:
    """For each that an audit settled, whether its answer had been wrong."""
    return [
        answer(each) != each.audited
        for each in decisions
        if each.audited == _WRONG_SPAN or (each.audited and each.outcome in (*GENES, "rejected"))
    ]


def drawn(article: str, states: States) -> list[Place]:
    """What is left of this round. The lots are fixed, so a reload cannot draw again."""
    accepted = (place for place, each in states.items() if each.how == "bulk" and place.is_span)
    lots = sorted(accepted, key=lambda place: draw(AUDIT, article, *map(str, place)))
    return lots[: ROUND - len(outcomes(states.values())) % ROUND]


def finding(samples: Sequence[tuple[float, Sequence[bool]]]) -> Finding | None:
    """From each article's size and outcomes. Equal audits of unequal articles weigh unequally."""
    weighed = [(size / len(found), wrong) for size, found in samples for wrong in found]
    if not weighed:
        return None
    whole = sum(weight for weight, _ in weighed)
    rate = sum(weight for weight, wrong in weighed if wrong) / whole
    # Wilson's interval, for as many equal draws as would tell as much (Kish).
    draws = whole**2 / sum(weight**2 for weight, _ in weighed)
    middle = (rate * draws + _Z**2 / 2) / (draws + _Z**2)
    reach = _Z * math.sqrt(rate * (1 - rate) * draws + _Z**2 / 4) / (draws + _Z**2)
    wrong = sum(wrong for _, wrong in weighed)
    return Finding(len(weighed), wrong, rate, max(0.0, middle - reach), min(1.0, middle + reach))
