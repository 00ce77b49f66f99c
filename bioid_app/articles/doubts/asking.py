"""Which decision would remove the most errors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from bioid_app.articles.doubts.estimating import Chances, Estimate
from bioid_app.articles.doubts.situation import UNDECIDED, Situation, Use
from bioid_core.text.folding import fold
from db.records import Place

WORTH_ASKING = 0.5
"""Below this worth, the desk offers to accept the rest."""

# A span without an ID changes no gene table.
_BARE_SPAN = 0.3
# The share of nearly suggested genes that have an ID, roughly.
_MISSED_GENE = 0.8


class Doubt(NamedTuple):
    """A question for the curator."""

    kind: Literal["name", "use", "missed", "organism"]
    """A name that is not answered; one use of a name that is; a near miss; or the article."""
    place: Place
    errors: float
    """That its answer is expected to remove."""
    worth: float
    """The same, with each error weighed by its harm."""


def doubts(situation: Situation, found: Estimate) -> list[Doubt]:
    """The most worthwhile first."""
    asked = [*_organism(situation, found), *_near_misses(situation, found)]
    for uses in situation.groups.values():
        asked += _names([use for use in uses if use.place in found.uses], situation, found)
    return sorted(asked, key=lambda doubt: (-doubt.worth, doubt.place))


def _names(uses: Sequence[Use], situation: Situation, found: Estimate) -> Iterator[Doubt]:
    undecided = [use for use in uses if use.standing == UNDECIDED]
    if undecided:
        # A rejection spreads, so the question is put where the name is likeliest a gene.
        yield _shared(
            "name", min(undecided, key=lambda u: found.uses[u.place].span), undecided, found
        )
    unseen = [use for use in uses if use.standing != UNDECIDED]
    alone = [use for use in unseen if situation.source_of(use) is None]
    if alone:
        # A correction reaches only the later uses.
        yield _shared("name", alone[0], alone, found)
    for use in (use for use in unseen if use not in alone):
        yield _shared("use", use, [use], found)


def _shared(kind: Literal["name", "use"], at: Use, uses: Sequence[Use], found: Estimate) -> Doubt:
    """One answer mends every link, but only those false spans that are false along with its own."""
    span = found.uses[at.place].span
    mended = [
        (u, found.uses[u.place]._replace(span=min(span, found.uses[u.place].span))) for u in uses
    ]
    return Doubt(kind, at.place, sum(sum(c) for _, c in mended), sum(_harm(*m) for m in mended))


def _harm(use: Use, chances: Chances) -> float:
    """A wrong gene counts twice: it adds a false one, and hides the true one."""
    if use.picks:
        return chances.span + chances.no_id + 2 * (chances.organism + chances.gene)
    bare = _MISSED_GENE if use.outcome == "rejected" else _BARE_SPAN
    return bare * chances.span + chances.no_id + chances.organism + chances.gene


def _near_misses(situation: Situation, found: Estimate) -> Iterator[Doubt]:
    names: dict[str, list[Place]] = defaultdict(list)
    for each in situation.near_misses:
        names[fold(each.text)].append(each.place)
    for places in names.values():
        errors = sum(found.near_misses[place] for place in places)
        best = max(places, key=found.near_misses.__getitem__)
        yield Doubt("missed", best, errors, _MISSED_GENE * errors)


def _organism(situation: Situation, found: Estimate) -> Iterator[Doubt]:
    if situation.leading and not situation.evidence.organisms:
        errors = found.organism * situation.proposed[situation.leading]
        yield Doubt("organism", Place(), errors, 2 * errors)
