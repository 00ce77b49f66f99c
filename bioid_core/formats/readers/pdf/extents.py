"""How far a legend reaches: down its column, into the next, and over the page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bioid_core.formats.readers.cleaning import clean_styled
from bioid_core.formats.readers.legends import CONTINUATION
from bioid_core.formats.readers.pdf import phrases
from bioid_core.formats.readers.pdf.blocks import Block, commonest_type, same_size
from bioid_core.formats.readers.pdf.layout import Layout
from bioid_core.formats.readers.pdf.lines import Box, Line
from bioid_core.text.markup import Styled
from bioid_core.text.panels import find_panels

_LEGEND_WORDS = re.compile(
    r"(?i:scale bars?|error bars?|arrow(?:head)?s? |asterisks?|(?:is|are) (?:shown|indicated)"
    r"|representative|abbreviations)|\b[nN] ?= ?[0-9]|\*+ ?[pP] ?[<=≤]|± ?(?i:s\.?[de])"
)
_CITES_FIGURE = re.compile(r"\((?:Fig|Table)")
_SENTENCE_BREAK = re.compile(r"[a-z0-9)]{2}\. +[A-Z(]")
_PAGES_AHEAD = 2
_MAX_BLOCKS = 300


@dataclass(slots=True, eq=False)
class Legend:
    figure: str
    blocks: list[Block]
    doubts: list[str] = field(default_factory=list)
    promised: bool = False
    """Whether it says that it goes on, and the rest has not been found."""

    @property
    def number(self) -> phrases.Number:
        return phrases.number_of(self.figure)

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    def styled(self) -> Styled:
        parts = []
        for block in self.blocks:
            own = block is self.blocks[0] or (block.label and block.label.kind == "resumes")
            for line in block.lines:
                start = block.label.end if own and block.label and line is block.lines[0] else 0
                parts.append(line.styled().cut(start, phrases.promise(line.text)))
        return clean_styled(parts)


class Follower:
    """Adds blocks to one legend for as long as they belong to it."""

    def __init__(self, legend: Legend, layout: Layout, taken: set[Block]) -> None:
        self._legend, self._layout, self._taken = legend, layout, taken
        first = legend.blocks[0]
        self._column = [legend.blocks[-1]]
        # After the references, or under "Figure legends", no body text can follow.
        self._listed = layout.in_legend_list(first) or (
            layout.in_body_type(first) and layout.in_references(first)
        )

    def follow(self) -> None:
        legend = self._legend
        while len(legend.blocks) < _MAX_BLOCKS:
            self._look()
            if block := self._under():
                self._column.append(block)
            elif block := self._beside() or self._further():
                self._column = [block]
            else:
                break
            legend.blocks.append(block)
            self._taken.add(block)
        below = self._last.below
        if (
            below
            and below.tight
            and below.is_prose
            and self._is_free(below)
            and self._matches(below)
        ):
            legend.doubts.append(f'It may go on with "{_opening(below)}".')

    def _look(self) -> None:
        """Take in the legend as it stands."""
        blocks = self._legend.blocks
        self._last = last = blocks[-1]
        lines = self._legend.lines
        regular = [line for line in lines if not line.is_bold()]
        self._size, _ = commonest_type(regular or lines)
        self._fonts = {line.font for line in regular}
        label = blocks[0].label
        text = " ".join(block.text for block in blocks[:3])[label.end if label else 0 :].strip()
        self._is_empty = not text or bool(last.label and last.label.end == len(last.text))
        self._is_title = len(blocks) < 3 and len(lines) <= 4 and not _SENTENCE_BREAK.search(text)
        self._has_heading = self._is_title and (not regular or not text)
        self._pitch = next((b.pitch for b in reversed(blocks) if b.pitch), 1.5 * self._size)
        below = last.below
        notes = [last.lines[-1].text, below.text if below else ""]
        self._legend.promised = any(phrases.promise(note) is not None for note in notes)

    def _under(self) -> Block | None:
        last, block = self._last, self._last.below
        if not block or not self._is_free(block, after=last):
            return None
        step = block.lines[0].baseline - last.lines[-1].baseline
        tight = block.tight or step < 1.1 * self._pitch
        size = max(self._size, block.size)
        if tight and not last.is_finished and not last.leaves_room_for(block):
            in_body = self._layout.in_body_type
            return block if self._matches(block) or in_body(last) or not in_body(block) else None
        opens_panel = bool(CONTINUATION.match(block.text))
        far = step > max(2.4 * self._pitch, 4 * size) and not (self._listed and opens_panel)
        if far or not self._matches(block) or not self._is_text(block) or not self._lines_up(block):
            return None
        if block.is_bold and not block.is_prose and not (opens_panel or self._is_empty):
            return None
        if self._listed or self._has_heading or self._breaks_off(block):
            return block
        if not self._layout.in_body_type(block):
            # A gap wider than a line parts a legend from a footnote or table in the same type.
            return block if step < 1.9 * self._pitch or opens_panel or self._is_title else None
        if opens_panel and not block.text[0].islower():
            return block
        return block if (tight or self._is_title) and _reads_as_legend(block) else None

    def _beside(self) -> Block | None:
        """The next column of a legend that is set in several under a wide figure."""
        top, bottom = self._column[0].lines[0].baseline, self._last.lines[-1].baseline
        for block in self._layout.on_page[self._last.page]:
            start = block.lines[0].baseline
            if not top - 1.6 * self._pitch < start < bottom + 1.1 * self._pitch:
                continue
            lines = [x for b in self._column for x in b.lines if x.baseline > start - 0.5 * x.size]
            right = max(line.right for line in lines or self._last.lines)
            gutter = block.box.left - right
            if not 0 < gutter < max(6 * self._size, 0.4 * self._last.box.width):
                continue
            above = block.above
            goes_on = (
                above and above not in self._legend.blocks and same_size(above.size, block.size)
            )
            if (
                above
                and goes_on
                and above.is_prose
                and start - above.lines[-1].baseline < 2.5 * self._pitch
            ):
                continue
            if not (self._is_free(block) and self._matches(block) and self._is_text(block)):
                continue
            level = (
                min(abs(start - line.baseline) for b in self._column for line in b.lines[:3]) < 1.5
            )
            if self._layout.in_body_type(block):
                if level and self._breaks_off(block) and len(block.lines) <= len(lines) + 1:
                    return block
            elif level or self._breaks_off(block) or CONTINUATION.match(block.text):
                return block
        return None

    def _further(self) -> Block | None:
        """The rest, at the top of the next column or on the next page."""
        last, promised = self._last, self._legend.promised
        if not promised and not self._closes_column():
            return None
        passed_text = False
        for block in self._ahead():
            if block.label and phrases.number_of(block.label.figure) == self._legend.number:
                return None
            if not self._is_free(block, after=last) or not self._is_text(block):
                stops = block.label or phrases.is_heading(block.text)
                if stops and not promised and not phrases.is_note(block.text):
                    return None
            elif self._matches(block) and not (promised and block.page is last.page):
                return block if promised or self._runs_into(block, passed_text) else None
            else:
                passed_text = passed_text or (block.is_prose and block.size >= self._size)
        return None

    def _runs_into(self, block: Block, passed_text: bool) -> bool:
        if self._breaks_off(block):
            return True
        if passed_text or (block.text[0].islower() and not find_panels(block.text[:40])):
            return False
        if CONTINUATION.match(block.text) and find_panels(block.text):
            return True
        last = self._last
        if last.box.bottom < 0.8 * last.page.height or block.page.number > last.page.number + 1:
            return False
        if block.is_bold and not block.is_prose:
            return False
        if self._listed or self._has_heading or CONTINUATION.match(block.text):
            return True
        if self._is_running_text(block):
            goes_on = _reads_as_legend(block) or not (
                last.leaves_room_for(block) or _CITES_FIGURE.search(block.text)
            )
            if goes_on and self._layout.in_body_type(last):
                self._legend.doubts.append(f'It may end before "{_opening(block)}".')
                return True
            return False
        return block.page is not last.page or not last.leaves_room_for(block)

    def _is_running_text(self, block: Block) -> bool:
        """In the type of the body, or of the methods or references that the legend interrupts."""
        layout = self._layout
        start = layout.place[self._legend.blocks[0]]
        earlier = (
            b for b in reversed(layout.blocks[max(0, start - 200) : start]) if b not in self._taken
        )
        before = next((b for b in earlier if b.is_prose and len(b.lines) > 2), None)
        alike = before and same_size(before.size, block.size) and before.font == block.font
        return layout.in_body_type(block) or bool(
            alike and not layout.in_body_type(before or block)
        )

    def _closes_column(self) -> bool:
        block = self._last.below
        if block and (phrases.is_note(block.text) or block.label):
            return False
        while block and not block.is_prose:
            block = block.below
        # Footnotes are smaller.
        return not block or (block.size < 0.9 * self._size and not self._last.is_finished)

    def _ahead(self) -> Iterator[Block]:
        layout, last = self._layout, self._last
        for index in range(layout.place[last] + 1, len(layout.blocks)):
            block = layout.blocks[index]
            if block.page.number > last.page.number + _PAGES_AHEAD:
                return
            if block.page is not last.page or block.box.left > last.box.right:
                yield block

    def _is_free(self, block: Block, after: Block | None = None) -> bool:
        if block in self._taken or phrases.is_note(block.text):
            return False
        if block.label or phrases.is_heading(block.lines[0].text):
            return bool(after and is_reference(block, after, self._legend))
        return True

    def _matches(self, block: Block) -> bool:
        if self._has_heading:
            in_body = self._layout.in_body_type(block) and block.size > 1.04 * self._size
            return 0.7 * self._size < block.size < 1.15 * self._size and not in_body
        shared = bool(block.fonts & self._fonts) or not self._fonts
        if self._is_title and not self._layout.in_body_type(block):
            return 0.8 * self._size < block.size < 1.04 * self._size and (shared or block.is_prose)
        return same_size(block.size, self._size) and shared

    def _is_text(self, block: Block) -> bool:
        """Not the words in a figure."""
        return block.is_prose or block.is_finished or (self._is_empty and block.lines[0].words > 2)

    def _lines_up(self, block: Block) -> bool:
        box = Box.around([each.box for each in self._column])
        centred = abs(box.left + box.right - block.box.left - block.box.right) < 4 * self._size
        return centred or abs(block.box.left - box.left) < 7 * self._size

    def _breaks_off(self, block: Block) -> bool:
        """Whether the legend stops in mid-sentence, and has not just lost its full stop."""
        last = self._last
        if self._is_empty or last.is_finished:
            return False
        return block.text[0].islower() or not last.leaves_room_for(block)


def is_reference(block: Block, after: Block, legend: Legend | None = None) -> bool:
    """Whether a label at the start of a line only goes on with the sentence before it."""
    if block.label and block.label.kind != "opens":
        return False
    if after.is_finished or not same_size(after.size, block.size) or phrases.is_note(after.text):
        return bool(
            block.label
            and not block.label.plain
            and block.tight
            and not block.lines[0].is_bold(0, 3)
        )
    if (
        legend
        and block.label
        and phrases.number_of(block.label.figure).number == legend.number.number + 1
    ):
        return block.tight and phrases.leads_to_reference(after.text)
    full = after.lines[-1].words > 3 and not after.leaves_room_for(block)
    leads = phrases.leads_to_reference(after.text)
    return (
        (full or leads) if block.tight else bool(legend and leads and block.page is not after.page)
    )


def _reads_as_legend(block: Block) -> bool:
    if _CITES_FIGURE.search(block.text):
        return False
    return bool(_LEGEND_WORDS.search(block.text) or find_panels(block.text))


def _opening(block: Block) -> str:
    return " ".join(block.text.split()[:6]) + " …"
