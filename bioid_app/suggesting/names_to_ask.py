"""An article's doubtful names, as the queue of names across the project keeps them."""

from collections import defaultdict
from collections.abc import Mapping

from bioid_core.text.mentions import Mention
from db.queries.papers.name_errors import Name
from db.records import Place

LEAST_WORTH = 0.2
"""Less is not worth leaving one article for another."""


def is_whole_name(text: str) -> bool:
    """The 2 of ERK1/2 and the β of GSK3α/β say nothing about a 2 or a β in another article."""
    return not text.isdigit() and (len(text) > 1 or text.isascii())


def doubtful_names(undecided: Mapping[Place, Mention], errors: Mapping[Place, float]) -> list[Name]:
    """`errors` has each mention's chance of being wrong."""
    uses = defaultdict(list)
    for place, mention in undecided.items():
        if is_whole_name(mention.text):
            uses[mention.text, mention.entries].append(place)
    names = []
    for (name, entries), places in uses.items():
        typical = sorted(places, key=errors.__getitem__)[len(places) // 2]
        expected = sum(errors[place] for place in places)
        # A wrong gene counts twice: it adds a false one, and hides the true one.
        names.append(Name(name, typical, expected, expected * (2 if entries else 1)))
    return [each for each in names if each.worth >= LEAST_WORTH]
