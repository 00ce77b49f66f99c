"""The shared task's counting rules for one caption."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Tally(NamedTuple):
    right: float
    predicted: float
    expected: float

    def scores(self) -> dict[str, float]:
        return scores(self.right, self.predicted, self.right, self.expected)


def scores(right: float, predicted: float, found: float, expected: float) -> dict[str, float]:
    """With nothing predicted, nothing is wrong: precision is 1. Likewise recall."""
    p = right / predicted if predicted else 1.0
    r = found / expected if expected else 1.0
    return {"p": p, "r": r, "f1": 2 * p * r / (p + r) if p + r else 0.0}


def overlap(one: Placed, other: Placed) -> float:
    """The share of their joint extent that both cover; 0 or less if they are apart."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared / max(1, max(one.end, other.end) - min(one.start, other.start))


def pair_up(gold: Sequence[Placed], predicted: Sequence[Placed]) -> dict[int, int]:
    """Each gold mention's prediction, one to one, the best overlaps first."""
    options = [
        (overlap(one, other), at, to)
        for at, one in enumerate(gold)
        for to, other in enumerate(predicted)
        if one.start < other.end and other.start < one.end
    ]
    pairs: dict[int, int] = {}
    taken = set()
    for _, at, to in sorted(options, reverse=True):
        if at not in pairs and to not in taken:
            pairs[at] = to
            taken.add(to)
    return pairs


def tally_identifiers(gold: Sequence[frozenset[str]], predicted: frozenset[str]) -> Tally:
    """A caption's set of identifiers. A gold mention with alternatives wants any one of them."""
    wanted = {choices for choices in gold if choices}
    right = predicted & frozenset().union(*wanted)
    owed = right.union(*(choices for choices in wanted if len(choices) == 1))
    unmet = [choices for choices in wanted if choices.isdisjoint(owed)]
    return Tally(len(right), len(predicted), len(owed) + min(len(unmet), len(set().union(*unmet))))


def tally_links(
    pairs: dict[int, int],
    gold: Sequence[frozenset[str]],
    predicted: Sequence[frozenset[str]],
    *,
    only_known: bool = False,
) -> Tally:
    """Mentions that are right in span and identifier, given each mention's identifiers.

    With `only_known`, an identifier for a gold mention that has none is neither right nor wrong.
    """
    right = sum(not gold[at].isdisjoint(predicted[to]) for at, to in pairs.items())
    unknown = sum(bool(only_known and predicted[to] and not gold[at]) for at, to in pairs.items())
    return Tally(right, sum(map(bool, predicted)) - unknown, sum(map(bool, gold)))
