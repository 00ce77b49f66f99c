"""Which figure a label means, and the order in which figures are read."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from bioid_core.text.captions import Caption

UNLABELLED = "caption"

# Numbers that only keep a file's ids apart change when a row is added.
_NUMBERING = re.compile(r"( \([0-9]+\))+$|(?<=^Caption) [0-9]+$")
_SUPPLEMENTARY = re.compile(r"^(?:supp[a-z]*\W*fig\W*s?|s(?=[0-9]+\W*fig\W*$))")
_WITHOUT_FIG = re.compile(r"(?:s|ev)?[0-9]")
_SERIES = re.compile(r"(\D*fig\D*)([0-9].*)")


def label_of(caption: Caption) -> str:
    return caption.figure or caption.id


@lru_cache(maxsize=4096)
def figure_number(label: str) -> str:
    """The same for "Fig. 2", "2" and "Figure 2 (2)"; likewise for "S1 Fig" and "Figure S1"."""
    label = re.sub(r"\bfig(ure)?(?![a-z])", "fig", _NUMBERING.sub("", label).strip().lower())
    if _SUPPLEMENTARY.match(label):
        label = "fig s" + _SUPPLEMENTARY.sub("", label).replace("fig", "")
    elif _WITHOUT_FIG.match(label):
        label = f"fig {label}"
    return " ".join(re.findall(r"[0-9]+|[^\W0-9]+", label)) or label


def in_order(
    captions: Mapping[int, Caption], stored: Sequence[int], copy: Sequence[int]
) -> list[int]:
    """The ids of both lists by figure, the main ones first. A caption whose label is no figure's
    stays behind the one that it followed."""
    order = list(stored)
    known = set(stored)
    after = next((order.index(at) for at in copy if at in known), len(order))
    for at in copy:
        if at in known:
            after = order.index(at) + 1
        else:
            order.insert(after, at)
            known.add(at)
            after += 1
    ranks, rank = {}, _rank("fig 0")
    for at in order:
        ranks[at] = rank = _rank(figure_number(label_of(captions[at]))) or rank
    return sorted(order, key=ranks.__getitem__)


def _rank(number: str) -> tuple[str, ...]:
    if not (match := _SERIES.fullmatch(number)):
        return ()
    series = match[1].strip()
    group = "0" if series == "fig" else "1" if re.search(r"\be(v|xt|xp)", series) else "2"
    parts = (part.zfill(12) for part in match[2].split())
    return group, series, *parts
