"""Which decision would remove the most errors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from bioid_app.suggesting.doubts.estimating import Chances, Estimate
from bioid_app.suggesting.doubts.situation import UNDECIDED, Situation, Use
from bioid_core.text.folding import fold
from bioid_core.text.mentions import Mention
from db.records import Place

WORTH_ASKING = 1.0
"""Below this worth, the desk offers to accept the rest."""

# A span without an ID changes no gene table.
_BARE_SPAN = 0.3
# The share of nearly suggested genes that have an ID, roughly.
_MISSED_GENE = 0.8
# How far the other uses go wrong along with one that strays from its name's answer.
_ALONG = 0.05
# Of what a stated organism mends, this much is not mended by the next name's answer anyway.
_TELLING = 0.5
# So many uses of a name are weighed as the place to ask.
_TRIED = 12


class Doubt(NamedTuple):
    """A question for the curator."""

    kind: Literal["name", "use", "missed", "organism"]
    """A name that is not answered; one use of a name that is; a near miss; or the article."""
    place: Place
    errors: float
    """That its answer is expected to remove."""
    worth: float
    """The same, with each error weighed by its harm."""


def leaning(mention: Mention) -> int:
    """In this order, an answer spreads only to uses that lean to the same organism.

    Its curator does not read on, and so would not see where a paper moves to another one.
    """
    return mention.candidates[0].entry.tax_id if mention.candidates else 0


def doubts(situation: Situation, found: Estimate) -> list[Doubt]:
    """The most worthwhile first."""
    asked = [*_organism(situation, found), *_near_misses(situation, found)]
    alike: dict[tuple[str, int], list[Use]] = defaultdict(list)
    for use in (each for each in situation.uses if each.place in found.uses):
        alike[use.group, leaning(use.mention)].append(use)
    for uses in alike.values():
        asked += _names(uses, situation, found)
    return sorted(asked, key=lambda doubt: (-doubt.worth, doubt.place))


def _names(uses: Sequence[Use], situation: Situation, found: Estimate) -> Iterator[Doubt]:
    """For uses that one answer can reach, in reading order."""
    undecided = [use for use in uses if use.standing == UNDECIDED]
    if undecided:
        stride = 1 + len(undecided) // _TRIED
        tried = (_mended("name", at, undecided, found, 1.0) for at in undecided[::stride])
        yield max(tried, key=lambda doubt: doubt.worth)
    unseen = [use for use in uses if use.standing != UNDECIDED]
    likeliest = sorted(enumerate(unseen), key=lambda pair: -sum(found.uses[pair[1].place]))
    for at, use in likeliest[:_TRIED]:
        # A correction reaches only the later uses.
        if situation.source_of(use):
            yield _mended("use", use, unseen[at:], found, _ALONG)
        else:
            yield _mended("name", use, unseen[at:], found, 1.0)


def _mended(
    kind: Literal["name", "use"], at: Use, reached: Sequence[Use], found: Estimate, along: float
) -> Doubt:
    """The uses of a name fail together, the likeliest first. So a correction here mends those
    that are more doubtful, and spoils some that are less."""
    span, organism, gene, no_id = found.uses[at.place]
    errors = worth = 0.0
    for use in reached:
        share, theirs = 1.0 if use is at else along, found.uses[use.place]
        mended = Chances(
            min(span, 2 * theirs.span - span),
            min(organism, 2 * theirs.organism - organism),
            min(gene, 2 * theirs.gene - gene),
            min(no_id, 2 * theirs.no_id - no_id),
        )
        errors, worth = errors + share * sum(mended), worth + share * _harm(use, mended)
    return Doubt(kind, at.place, errors, worth)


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
        errors = _TELLING * found.organism * situation.proposed[situation.leading]
        yield Doubt("organism", Place(), errors, 2 * errors)
