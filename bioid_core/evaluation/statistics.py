"""Ambiguity and synonymy in annotated captions: the paper's Tables 1 and 2."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from bioid_core.text.captions import Caption


def name_statistics(captions: Iterable[Caption]) -> dict[str, dict[str, float]]:
    """Over mentions with an ID. Names are taken as written, and `A|B` is one label."""
    labels_of: dict[str, set[str]] = defaultdict(set)
    names_of: dict[str, set[str]] = defaultdict(set)
    for caption in captions:
        for each in (a for a in caption.annotations if a.identifiers):
            name, label = caption.text[each.start : each.end], "|".join(each.identifiers)
            labels_of[name].add(label)
            names_of[label].add(name)
    return {"ambiguity": _spread(labels_of), "synonymy": _spread(names_of)}


def _spread(partners: dict[str, set[str]]) -> dict[str, float]:
    several = [len(each) for each in partners.values() if len(each) > 1]
    return {
        "distinct": len(partners),
        "with_one": len(partners) - len(several),
        "with_several": len(several),
        "rate": fmean(several) if several else 0.0,
    }
