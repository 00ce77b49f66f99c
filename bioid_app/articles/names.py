"""An article's doubts, as the queue of names across the project keeps them."""

from collections import defaultdict
from collections.abc import Sequence

from bioid_app.articles.doubts.asking import doubts
from bioid_app.articles.doubts.estimating import Estimate
from bioid_app.articles.doubts.situation import UNDECIDED, Situation, Use
from db.names import Name

LEAST_WORTH = 0.2
"""Less is not worth leaving one article for another."""


def doubtful_names(situation: Situation, found: Estimate) -> list[Name]:
    """Those that wait for their first answer in the article, near misses included."""
    undecided = {use.place: use for use in situation.uses if use.standing == UNDECIDED}
    missed = {each.place: each.text for each in situation.near_misses}
    names = []
    for _, place, errors, worth in doubts(situation, found):
        if worth >= LEAST_WORTH and place in missed:
            names.append(Name(missed[place], place, errors, worth))
        elif worth >= LEAST_WORTH and place in undecided:
            group = situation.groups[undecided[place].group]
            use = _most_typical([each for each in group if each.place in undecided], found)
            names.append(Name(use.mention.text, use.place, errors, worth))
    return names


def _most_typical(uses: Sequence[Use], found: Estimate) -> Use:
    """The answer spreads from there, so it must be a gene, and the one that most uses mean."""
    totals: dict[str, float] = defaultdict(float)
    for candidate in (each for use in uses for each in use.mention.candidates):
        totals[candidate.entry.key] += candidate.score
    usual = max(totals, key=totals.__getitem__, default="")

    def typicality(use: Use) -> float:
        support = sum(each.score for each in use.mention.candidates if each.entry.key == usual)
        return (1 - found.uses[use.place].span) * (0.2 + support)

    return max(uses, key=typicality)
