"""An article's doubts, as the queue of names across the project keeps them."""

from bioid_app.suggesting.doubts.asking import doubts
from bioid_app.suggesting.doubts.estimating import Estimate
from bioid_app.suggesting.doubts.situation import UNDECIDED, Situation
from db.queries.papers.name_errors import Name

LEAST_WORTH = 0.2
"""Less is not worth leaving one article for another."""


def doubtful_names(situation: Situation, found: Estimate) -> list[Name]:
    """Those that wait for their first answer in the article, near misses included."""
    texts = {use.place: use.mention.text for use in situation.uses if use.standing == UNDECIDED}
    texts |= {each.place: each.text for each in situation.near_misses}
    return [
        Name(texts[each.place], each.place, each.errors, each.worth)
        for each in doubts(situation, found)
        if each.place in texts and each.worth >= LEAST_WORTH
    ]
