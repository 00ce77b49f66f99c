"""The texts that the linker reads as units: the panels of captions, or whole ones."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bioid_core.text.captions import Caption
from bioid_core.text.markup import Markup
from bioid_core.text.panels import find_panels

_FIGURE = re.compile(r"\D*\d+")


class MentionPosition(NamedTuple):
    text: int
    """The number of its caption, or within the linker, of its panel."""
    start: int
    end: int


class PanelText(NamedTuple):
    caption: int
    offset: int
    """Where it starts in its caption."""
    text: str
    figure: int
    """The same for the panels of one figure."""
    markup: tuple[Markup, ...]
    """Its caption's, with that one's offsets."""


def cut(
    captions: Sequence[Caption], positions: Sequence[MentionPosition], *, by_panel: bool
) -> tuple[list[PanelText], list[MentionPosition]]:
    """The texts, and the same mentions within them.

    The corpora's captions are single panels and real ones whole figures; cut so, they read alike.
    """
    spans = defaultdict(list)
    for at, start, end in positions:
        spans[at].append((start, end))
    panels: list[PanelText] = []
    figures: dict[object, int] = {}
    firsts, starts = [], []
    for at, caption in enumerate(captions):
        label = _FIGURE.match(caption.figure)
        figure = figures.setdefault(label[0] if label else at, len(figures))
        found = find_panels(caption.text, caption.markup) if by_panel else ()
        cuts = {0} | {p.start for p in found if not any(s < p.start < e for s, e in spans[at])}
        firsts.append(len(panels))
        starts.append(sorted(cuts))
        panels += (
            PanelText(at, start, caption.text[start:end], figure, caption.markup)
            for start, end in pairwise([*starts[at], len(caption.text)])
        )
    within = []
    for at, start, end in positions:
        number = firsts[at] + bisect_right(starts[at], start) - 1
        offset = panels[number].offset
        within.append(MentionPosition(number, start - offset, end - offset))
    return panels, within
