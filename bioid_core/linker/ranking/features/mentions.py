"""What stands around each mention: mentions × columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike

from bioid_core.linker.panel_texts import MentionPosition, PanelText
from bioid_core.linker.ranking.features.part import Part

_JOINERS = "-‐‑–:"
_GENETIC = re.compile(r"\s?(?:[−–+-]/|Δ|∆|fl|KO|knock|si|sh|RNAi|mRNA|mutant|deficien)")
_SILENCED = re.compile(
    r"(?:si|sh|sg|gRNA|RNAi?s? (?:against|targeting)|(?:own|out|tion) of|enous).?$"
)
_BROUGHT_IN = re.compile(r"express(?:ing|ed)|transfect|transduc|overexpress|reconstitut|rescue")
_PURIFIED = re.compile(r"ecombinant|urified|in vitro|rystal|tructure")
_VARIANT = re.compile(r"[ (‐-]?(?:[A-Z][0-9]{2,4}[A-Z]|WT|wt|[Δ∆][A-Z0-9]|[0-9]+[–‐-][0-9]+)")
_ASSAYS = [re.compile(each) for each in (r"(?<!s)infect", r"wo[ ‐-]hybrid|Y2H", r"ransgenic|Tg\b")]
_DRIVER = re.compile(r"[ ‐:-]{0,2}(?:>|(?i:cre|gal4))")


class Mentions(NamedTuple):
    panels: Sequence[PanelText]
    positions: Sequence[MentionPosition]


def _surroundings(mentions: Mentions) -> ArrayLike:
    """What tells a tag from a gene: `Myc-Parkin` and `anti-Myc` against `Myc−/−`."""
    starts = {(at, start) for at, start, _ in mentions.positions}
    ends = {(at, end) for at, _, end in mentions.positions}
    crowds = Counter(at for at, _, _ in mentions.positions)
    rows = []
    for at, start, end in mentions.positions:
        text = mentions.panels[at].text
        before, after = text[max(0, start - 6) : start], text[end : end + 14]
        rows.append(
            [
                (at, end + 1) in starts and after[0] in _JOINERS,
                (at, start - 1) in ends and before[-1] in _JOINERS,
                (at, end) in starts or (at, start) in ends,
                (at, end + 1) in starts and after[0] == "/",
                (at, start - 1) in ends and before[-1] == "/",
                "tag" in after[:5],
                "anti" in before.lower() or before[:-1].endswith("α") or "antibod" in after,
                bool(_GENETIC.match(after)) or before.endswith(("si", "sh", "Δ")),
                start == 0,
                math.log(crowds[at]) / 3,
            ]
        )
    return rows


def _constructs(mentions: Mentions) -> ArrayLike:
    """What tells the cells' own gene from one that was brought in, and may be another species'."""
    by_panel: dict[int, list[bool]] = {}
    rows = []
    for at, start, end in mentions.positions:
        _, offset, text, _, markup = mentions.panels[at]
        if at not in by_panel:
            by_panel[at] = [bool(each.search(text)) for each in (_BROUGHT_IN, _PURIFIED, *_ASSAYS)]
        first, last = offset + start, offset + end
        rows.append(
            [
                bool(_SILENCED.search(text, max(0, start - 18), start)),
                by_panel[at][0] and bool(_BROUGHT_IN.search(text, max(0, start - 60), start)),
                by_panel[at][1] and bool(_PURIFIED.search(text, max(0, start - 40), start)),
                bool(_VARIANT.match(text, end)),
                bool(_DRIVER.match(text, end)),
                any(m.start <= first < m.end and m.style == "italic" for m in markup),
                any(m.start == last and m.style == "sup" for m in markup),
                *by_panel[at],
            ]
        )
    return rows


PARTS = {"surroundings": Part(10, _surroundings), "constructs": Part(12, _constructs)}
