"""Which question a simulated curator gets next. An order sees the desk, never the gold."""

from collections.abc import Callable

from bioid_app.suggesting.doubts.asking import Doubt, doubts
from bioid_app.suggesting.doubts.estimating import Estimate
from bioid_app.suggesting.doubts.situation import UNDECIDED, Situation
from bioid_core.text.folding import fold
from db.queries.papers.articles import draw

Order = Callable[[Situation, Estimate], list[Doubt]]
"""Gives one article's questions, the first first. `worth` compares them across articles."""


def _reading(situation: Situation, _: Estimate) -> list[Doubt]:
    """Every article is read equally far."""
    names = _open_names(situation)
    return [each._replace(worth=len(names) / len(situation.groups)) for each in names.values()]


def _random(situation: Situation, _: Estimate) -> list[Doubt]:
    drawn = (
        each._replace(worth=draw("simulation", str(each.place.caption_id), name))
        for name, each in _open_names(situation).items()
    )
    return sorted(drawn, key=lambda doubt: -doubt.worth)


def _open_names(situation: Situation) -> dict[str, Doubt]:
    names: dict[str, Doubt] = {}
    for use in (each for each in situation.uses if each.standing == UNDECIDED):
        names.setdefault(fold(use.mention.text), Doubt("name", use.place, 0.0, 0.0))
    return names


ORDERS: dict[str, Order] = {"doubtful": doubts, "reading": _reading, "random": _random}
