"""Which labels open a legend, and what is doubtful about those found."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from bioid_core.formats.pdf.extents import Follower
from bioid_core.formats.pdf.legends import Legend, is_reference
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.layout import Layout

_CITED = re.compile(
    r"(?:(?<=\()|(?<=\bin )|(?<=\bsee ))Fig(?:ure|\.)? ?([0-9]{1,2})(?![0-9]| (?:of|in) )"
)
_SURE = 2
_WITHIN_A_SERIES = 30


def find_legends(layout: Layout) -> list[Legend]:
    found: list[Legend] = []
    latest: dict[phrases.Number, Legend] = {}
    taken: set[Block] = set()
    for block in layout.blocks:
        label = block.label
        if not label or label.kind == "marks" or block in taken:
            continue
        number = phrases.number_of(label.figure)
        if label.kind == "resumes":
            legend = latest.get(number)
            if not legend:
                continue
            legend.blocks.append(block)
        elif _may_open(block, layout, found[-1] if found else None):
            legend = Legend(label.figure, [block], layout.vocabulary)
            found.append(legend)
        else:
            continue
        taken.add(block)
        Follower(legend, layout, taken).follow()
        if legend.styled().text:
            latest[number] = legend
    legends = _true_ones([legend for legend in found if legend.styled().text], layout)
    # Some journals close no legend with a full stop.
    has_stops = (
        len(legends) < 3 or sum(x.blocks[-1].is_finished for x in legends) > len(legends) / 2
    )
    for legend in legends:
        legend.doubts += _doubts(legend, has_stops)
    return legends


def _may_open(block: Block, layout: Layout, previous: Legend | None) -> bool:
    above = block.above
    if above and is_reference(
        block, above, previous if previous and above in previous.blocks else None
    ):
        return False
    # "Fig. 1 a Map of ..." is a label by its type alone.
    line = block.lines[0]
    set_off = line.is_bold(0, 30) or (line.is_bold(0, 3) and not layout.in_body_type(block))
    return set_off or bool(block.label and block.label.plain)


def _evidence(legend: Legend, layout: Layout) -> float:
    """Above 0 for a likely legend; below for a likely sentence of the body."""
    block = legend.blocks[0]
    place = layout.place[block]
    earlier = (b for b in reversed(layout.blocks[max(0, place - 50) : place]) if b.is_prose)
    before = next(earlier, None)
    in_body = layout.in_body_type(block)
    goes_on = before and not before.is_finished and layout.in_body_type(before) and not block.above
    has_room = not before or block.box.top - before.box.bottom > 60
    signs = (
        (layout.in_legend_list(block), 3),
        (not in_body, 2),
        (block.lines[0].is_bold(0, 3), 2),
        (has_room, 1),
        (in_body and (goes_on or block.tight), -1.5),
        (legend.number.panel, -1.5),
        (block.label and block.label.end == len(block.text), -1.5),
    )
    return sum(weight for holds, weight in signs if holds)


def _true_ones(legends: list[Legend], layout: Layout) -> list[Legend]:
    """Without the body's sentences, and with one copy of a legend that is printed twice."""
    evidence = {legend: _evidence(legend, layout) for legend in legends}
    rivals: dict[tuple[str, int], list[Legend]] = defaultdict(list)
    for legend in legends:
        rivals[legend.number[:2]].append(legend)
    best = sorted(max(evidence[legend] for legend in group) for group in rivals.values())
    kept: set[Legend] = set()
    for group in rivals.values():
        most = max(evidence[legend] for legend in group)
        if most < 1 and most <= best[len(best) // 2] - 3:
            continue
        copies: dict[str, list[Legend]] = defaultdict(list)
        for legend in group:
            copies[re.sub(r"\W", "", legend.styled().text.lower())[:25]].append(legend)
        for same in copies.values():
            own = max(evidence[legend] for legend in same)
            if own == most or own >= max(_SURE, most - 1):
                kept.add(max(same, key=lambda legend: len(legend.styled().text)))
    legends = [legend for legend in legends if legend in kept]
    counts = Counter(legend.number for legend in legends)
    for legend in legends:
        if counts[legend.number] > 1:
            legend.doubts.append("Another legend has the same number.")
    return legends


def _doubts(legend: Legend, has_stops: bool) -> Iterator[str]:
    text = legend.styled().text
    if legend.promised:
        yield "It says that it goes on, but the rest was not found."
    elif (
        has_stops and len(legend.lines) > 2 and not phrases.ends_sentence(text) and text[-1] != ")"
    ):
        yield f'It stops without a full stop, at "… {" ".join(text.split()[-5:])}".'
    if UNREADABLE in text:
        yield f"Its font does not name some characters, which are shown as {UNREADABLE}."


def missing_figures(legends: list[Legend], layout: Layout) -> list[str]:
    """Those that the numbering skips, or that the text cites after the last one found."""
    series: dict[str, dict[int, str]] = defaultdict(dict)
    for legend in legends:
        series[legend.number.series][legend.number.number] = legend.figure
    body = (block.text for block in layout.blocks if not layout.in_references(block))
    cited = {int(number) for text in body for number in _CITED.findall(text)}
    missing = []
    for name, figures in series.items():
        last = max(figures)
        while not name and last + 1 in cited:
            last += 1
        if last <= len(figures) + _WITHIN_A_SERIES:
            example = figures[max(figures)]
            absent = (number for number in range(1, last + 1) if number not in figures)
            missing += [re.sub(r"[0-9]+[A-Za-z]?(?=[^0-9]*$)", str(n), example) for n in absent]
    return missing
