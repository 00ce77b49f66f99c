"""Where on a page a figure may be.

A figure may be one image, a hundred, or lines and lettering. Whichever it is, it is the ink in the
room that the text leaves free beside its legend.
"""

from collections.abc import Set
from functools import cache
from itertools import takewhile
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioid_core.formats.papers.sections import item_label
from bioid_core.formats.pdf.legends import Legend
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block
from bioid_core.formats.pdf.typeset.document import Document
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import Box, Line
from bioid_core.formats.pdf.typeset.pages import Page

# Lengths are in points.
_SMALLEST = 40
_PADDING = 4
_RULE = 3
_SIDE_MARGIN, _SIDE_GAP = 90, 10
_SURVEY_SIDE = 800
_WHITE = 220
"""What is paler, as a watermark is, counts as paper."""


class Cut(NamedTuple):
    page: Page
    box: Box

    @property
    def area(self) -> float:
        return self.box.width * self.box.height

    def holds(self, x: float, y: float) -> bool:
        return self.box.left <= x <= self.box.right and self.box.top <= y <= self.box.bottom

    def shared_area(self, box: Box) -> float:
        return max(0, self.box.shared_width(box)) * max(0, self.box.shared_height(box))


class Surveyor:
    def __init__(
        self, document: Document, layout: Layout, legends: Set[Block], tables: Set[Line]
    ) -> None:
        self._document, self._layout = document, layout
        self._in_legends, self._in_tables = legends, tables
        text = [block.box for block in layout.blocks if block.is_prose and len(block.lines) > 2]
        self._margins = {round(box.left) for box in text}
        self._type_area = _type_area(layout)
        self._obstacles = cache(self._find_obstacles)
        self._surveyed: tuple[Page, NDArray[np.bool_]] | None = None

    def has_little_text(self, page: Page) -> bool:
        return sum(len(b.text) for b in self._layout.on_page[page] if self.is_text(b)) < 400

    def is_text(self, block: Block) -> bool:
        """As against the lettering of a figure."""
        if block in self._in_legends or phrases.is_note(block.text) or item_label(block.text):
            return True
        layout = self._layout
        if block.text.count(UNREADABLE) > 40 or (block.is_prose and layout.in_references(block)):
            return True
        if block.label or (block in layout.headings and block.size >= 0.9 * layout.body_size):
            return True
        if block.is_prose and (block.font == layout.body_font or len(block.text) > 400):
            return len(block.lines) > 1 or layout.in_body_type(block)
        at_margin = round(block.box.left) in self._margins and block.lines[0].words > 1
        heading = at_margin and layout.body_size - 0.2 < block.size
        return heading or (layout.in_body_type(block) and block.is_finished)

    def loose_lines(self, page: Page) -> list[Line]:
        """Those that may be a figure's lettering."""
        loose = (block for block in self._layout.on_page[page] if not self.is_text(block))
        return [line for block in loose for line in block.lines if line not in self._in_tables]

    def _find_obstacles(self, page: Page) -> list[Box]:
        # Line by line, as text may flow around a figure.
        text = filter(self.is_text, self._layout.on_page[page])
        boxes = [line.box for block in text for line in block.lines]
        boxes += [line.box for line in page.lines if line in self._in_tables]
        for box in (line.box for line in page.furniture if line.words):
            # Within the text's own area it is lettering that several figures share.
            if box.top < self._type_area.top:
                boxes.append(Box(0, 0, page.width, box.bottom))
            elif box.bottom > self._type_area.bottom:
                boxes.append(Box(0, box.top, page.width, page.height))
        return boxes

    def around(self, legend: Legend) -> dict[str, Cut]:
        page = legend.blocks[0].page
        own = _beside_its_figure([x.box for b in legend.blocks if b.page is page for x in b.lines])
        obstacles = self._obstacles(page)
        neighbours = [
            block.box
            for block in self._layout.on_page[page]
            if (block.label or item_label(block.text)) and block.box.shared_width(own) < 0
        ]
        in_line = [box for box in obstacles if box.shared_width(own) > 5]
        top = max((box.bottom for box in in_line if box.bottom < own.top + 2), default=0)
        under = own.bottom
        for box in sorted(in_line, key=lambda box: box.top):
            if box.bottom - under > 0 and box.top - under < _SMALLEST / 2 and box.top > own.top:
                under = box.bottom
        bottom = min((box.top for box in in_line if box.top > under), default=page.height)
        rooms = {
            "above": self._widened(
                own._replace(top=top, bottom=own.top), obstacles, neighbours, page
            ),
            "below": self._widened(
                own._replace(top=under, bottom=bottom), obstacles, neighbours, page
            ),
        }
        found = {side: cut for side, room in rooms.items() if (cut := self._ink(page, room))}
        level = [
            box for box in obstacles if box.shared_height(own) > 2 and box.shared_width(own) < 0
        ]
        left = max((box.right for box in level if box.right < own.left), default=0)
        right = min((box.left for box in level if box.left > own.right), default=page.width)
        for start, end in ((left, own.left - 2), (own.right + 2, right)):
            room = Box(start, own.top, end, own.bottom)
            across = [box for box in obstacles if box.shared_width(room) > 5 and box.width > 30]
            top = max((box.bottom for box in across if box.bottom < own.top + 2), default=0)
            bottom = min(
                (box.top for box in across if box.top > own.bottom - 2), default=page.height
            )
            cut = self._ink(page, room._replace(top=top, bottom=bottom))
            if (
                cut
                and cut.box.shared_height(own) > 0.5 * min(own.height, cut.box.height)
                and not any(
                    box.shared_width(cut.box) > 0 and 0 < box.top - cut.box.bottom < _SMALLEST
                    for box in neighbours
                )
            ):
                # What lies over or under a side legend's level is then a part of the same figure.
                found = {s: c for s, c in found.items() if c.shared_area(cut.box) < 0.9 * c.area}
                found["beside"] = cut
        return found

    def _widened(self, room: Box, obstacles: list[Box], neighbours: list[Box], page: Page) -> Box:
        """A figure may be wider than its legend, but does not reach over another's."""
        near = [box for box in neighbours if room.top - _SMALLEST < box.top]
        level = [box for box in obstacles if box.shared_height(room) > 2] + near
        left = max((box.right for box in level if box.right < room.left + 5), default=0)
        right = min((box.left for box in level if box.left > room.right - 5), default=page.width)
        return room._replace(left=left + 2, right=right - 2)

    def whole(self, page: Page, least: float) -> Cut | None:
        """The tallest stretch of a page that is free of text."""
        rooms, top = [], 0.0
        for box in sorted((b for b in self._obstacles(page) if b.width > 30), key=lambda b: b.top):
            rooms.append(Box(0, top, page.width, box.top))
            top = max(top, box.bottom)
        rooms.append(Box(0, top, page.width, page.height))
        large = (room for room in rooms if room.height >= least * page.height)
        cuts = [cut for room in large if (cut := self._ink(page, room))]
        cut = max(cuts, key=lambda cut: cut.area, default=None)
        return cut if cut and cut.area >= least * page.width * page.height else None

    def _ink(self, page: Page, room: Box) -> Cut | None:
        if min(room.width, room.height) < _SMALLEST:
            return None
        scale = _SURVEY_SIDE / max(page.width, page.height)
        left, top = (max(0, int(edge * scale) + 1) for edge in room[:2])
        ink = self._survey(page, scale)[
            top : int(room.bottom * scale), left : int(room.right * scale)
        ]
        rows = _extent(ink, scale)
        columns = _extent(ink[rows].T, scale)
        rows = _extent(ink[:, columns], scale)
        box = Box(
            max(room.left, (left + columns.start) / scale - _PADDING),
            max(room.top, (top + rows.start) / scale - _PADDING),
            min(room.right, (left + columns.stop) / scale + _PADDING),
            min(room.bottom, (top + rows.stop) / scale + _PADDING),
        )
        if min(box.width, box.height) < _SMALLEST or ink[rows, columns].mean() < 0.01:
            return None
        return Cut(page, box)

    def _survey(self, page: Page, scale: float) -> NDArray[np.bool_]:
        """Where the page has ink that is neither text nor furniture."""
        if not self._surveyed or self._surveyed[0] is not page:
            picture = self._document.picture(page.number, page.turn, scale)
            ink = np.asarray(picture.convert("L")) < _WHITE
            # A lone number may be a page's, a line's or an axis's, so it bounds no figure.
            for box in (
                *self._obstacles(page),
                *(line.box for line in page.furniture if not line.words),
            ):
                left, top, right, bottom = (max(0, round(edge * scale)) for edge in box)
                ink[top : bottom + 1, max(0, left - 1) : right + 2] = False
            margins = (self._type_area.left, page.width - self._type_area.right)
            for view, margin in zip((ink, ink[:, ::-1]), margins, strict=True):
                _clear_margin(view, min(margin, _SIDE_MARGIN), scale)
            self._surveyed = page, ink
        return self._surveyed[1]


def _beside_its_figure(lines: list[Box]) -> Box:
    """Without the wider lines in which a side legend goes on under its figure."""
    widest = max(line.width for line in lines)
    narrow = list(takewhile(lambda line: line.width < 0.55 * widest, lines))
    return Box.around(narrow if len(narrow) > 3 else lines)


def _type_area(layout: Layout) -> Box:
    """Where the text of most pages stays."""
    prose = ([b.box for b in page if b.is_prose] for page in layout.on_page.values())
    areas = [Box.around(boxes) for boxes in prose if boxes] or [b.box for b in layout.blocks]
    left, right = median(area.left for area in areas), median(area.right for area in areas)
    return Box.around(areas)._replace(left=left, right=right)


def _clear_margin(ink: NDArray[np.bool_], margin: float, scale: float) -> None:
    """Of the tabs and sideways stamps that stand in it, clear of all else."""
    reach, gap = max(0, round(margin * scale)), max(1, round(_SIDE_GAP * scale))
    inked = ink[:, : reach + gap].sum(axis=0) > _RULE
    clear = [start for start in range(reach) if not inked[start : start + gap].any()]
    ink[:, : max(clear, default=0)] = False


def _extent(ink: NDArray[np.bool_], scale: float) -> slice:
    """From the first inked row to the last, less rules and what juts in from a page's head."""
    edges = np.flatnonzero(np.diff(ink.any(axis=1), prepend=False, append=False)).tolist()
    bands = [
        (start, end)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        if end - start > scale * (_SMALLEST / 2 if start == 0 else _RULE)
    ]
    return slice(bands[0][0], bands[-1][1]) if bands else slice(0, 0)
