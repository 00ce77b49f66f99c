"""How far a legend reaches: down its column, into the next, and over the page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bioid_core.formats.cleaning import clean_styled
from bioid_core.formats.papers.legends import CONTINUATION
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block, commonest_type, same_size
from bioid_core.formats.pdf.typeset.hyphens import Vocabulary
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import Box, Line
from bioid_core.support.errors import InputError
from bioid_core.text.markup import Styled
from bioid_core.text.panels import find_panels

_LEGEND_WORDS = re.compile(
    r"(?i:scale bars?|error bars?|arrow(?:head)?s? |asterisks?|(?:is|are) (?:shown|indicated)"
    r"|representative|abbreviations)|\b[nN] ?= ?[0-9]|\*+ ?[pP] ?[<=≤]|± ?(?i:s\.?[de])"
)
_CITES_FIGURE = re.compile(r"\((?:Fig|Table)")
_SENTENCE_BREAK = re.compile(r"[a-z0-9)]{2}\. +[A-Z(]")
_LETTER_FIRST = re.compile(r"\(?[A-Za-z]\b")
_FIRST_PANEL = re.compile(r"\([Aa]\b|[Aa]\)|[Aa][.,]? [A-Z]")
_WORDY = re.compile(r"[a-z]+\b(?![-/])")
_LOOK_BACK = 10_000
_BLOCKS_BACK = 200
_PAGES_AHEAD = 2
_MAX_BLOCKS = 300


@dataclass(slots=True, eq=False)
class Legend:
    figure: str
    blocks: list[Block]
    vocabulary: Vocabulary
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
        return clean_styled(self.vocabulary.with_compounds_joined(parts))


class Follower:
    """Adds blocks to one legend for as long as they belong to it.

    Type that differs from the body's settles most cases. In the body's own type a legend goes on
    only where its words show it: a sentence is open, the next panel starts, or no body is left.
    """

    def __init__(self, legend: Legend, layout: Layout, taken: set[Block]) -> None:
        self._legend, self._layout, self._taken = legend, layout, taken
        first = legend.blocks[0]
        self._column = [legend.blocks[-1]]
        # Under "Figure legends", after the references and in a supplement, no body text follows.
        is_late = layout.in_references(first) or bool(legend.number.series)
        self._listed = layout.in_legend_list(first) or (is_late and layout.in_body_type(first))
        place = layout.place[first]
        earlier = reversed(layout.blocks[max(0, place - _BLOCKS_BACK) : place])
        self._interrupted = next(
            (b for b in earlier if b.is_prose and len(b.lines) > 1 and b not in taken), None
        )

    def follow(self) -> None:
        legend = self._legend
        while True:
            if len(legend.blocks) > _MAX_BLOCKS:
                raise InputError(
                    f'page {legend.blocks[0].page.number}: "{legend.figure}" runs on for more than '
                    f"the limit of {_MAX_BLOCKS} paragraphs. Paste the legends instead."
                )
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
        if below and below.tight and self._could_be(below):
            legend.doubts.append(f'It may go on with "{_opening(below)}".')

    def _look(self) -> None:
        """Take in the legend as it stands."""
        blocks, lines = self._legend.blocks, self._legend.lines
        self._last = last = blocks[-1]
        regular = [line for line in lines if not line.is_bold()]
        self._size, _ = commonest_type(regular or lines)
        self._fonts = {line.font for line in regular}
        label = blocks[0].label
        self._text = " ".join(block.text for block in blocks)[label.end if label else 0 :].strip()
        self._is_empty = not self._text or bool(last.label and last.label.end == len(last.text))
        short = len(blocks) < 3 and len(lines) <= 4
        self._is_title = short and not _SENTENCE_BREAK.search(self._text)
        self._has_heading = self._is_title and (not regular or not self._text)
        own = (block.pitch for block in reversed(blocks) if block.pitch)
        self._pitch = next(own, self._layout.usual_pitch(self._size))
        notes = [last.lines[-1].text, last.below.text if last.below else ""]
        self._legend.promised = any(phrases.promise(note) is not None for note in notes)

    def _under(self) -> Block | None:
        last, block = self._last, self._last.below
        if not block or not self._is_free(block, after=last):
            return None
        in_body = self._layout.in_body_type
        step = (block.lines[0].baseline - last.lines[-1].baseline) / self._pitch
        tight = block.tight or step < 1.1
        if tight and not last.is_finished and not last.leaves_room_for(block):
            # A line that is mostly a formula or an address may be in any type.
            return block if self._matches(block) or (step < 1.2 and not in_body(block)) else None
        if not (self._matches(block) and self._is_text(block) and self._lines_up(block)):
            return None
        if self._opens_part(block) and (step < 3 or self._listed):
            return block
        if step > (4.2 if self._listed else 2.6) or self._is_subheading(block):
            return None
        if self._listed or self._has_heading or self._breaks_off(block):
            return block
        if not in_body(block):
            # An empty line parts a legend from a footnote or table in the same type.
            return block if step < 1.9 or self._is_title else None
        likely = tight or self._is_title or any(not each.tight for each in self._column[1:])
        return block if likely and _reads_as_legend(block) else None

    def _beside(self) -> Block | None:
        """The next column of a legend that is set in several under a wide figure."""
        own = [line for block in self._column for line in block.lines]
        highest, lowest = own[0].baseline - 1.6 * self._pitch, own[-1].baseline + 1.1 * self._pitch
        for block in self._layout.on_page[self._last.page]:
            start = block.lines[0].baseline
            if not highest < start < lowest or not self._could_be(block) or self._has_lead(block):
                continue
            alongside = [line for line in own if line.baseline > start - 0.5 * line.size] or own
            gutter = block.box.left - max(line.right for line in alongside)
            if not 0 < gutter < max(6 * self._size, 0.4 * self._last.box.width):
                continue
            level = any(abs(start - line.baseline) < 1.5 for line in own[:4])
            goes_on = self._breaks_off(block) or self._opens_part(block)
            if self._is_running_text(block):
                if level and goes_on and len(block.lines) <= len(alongside) + 1:
                    return block
            elif level or goes_on:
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
            if not self._is_free(block, after=last):
                if not promised and not phrases.is_note(block.text):
                    return None
            elif self._matches(block) and self._is_text(block):
                return block if promised or self._runs_into(block, passed_text) else None
            elif block.is_prose and block.size >= self._size:
                passed_text = True
        return None

    def _runs_into(self, block: Block, passed_text: bool) -> bool:
        last = self._last
        if self._opens_part(block):
            return not passed_text or not self._is_running_text(block)
        if passed_text or block.page.number > last.page.number + 1:
            return self._breaks_off(block) and _one_sentence(last, block)
        if self._breaks_off(block):
            return True
        at_foot = last.box.bottom > 0.8 * last.page.height
        if not at_foot or self._is_subheading(block) or _WORDY.match(block.text):
            return False
        if self._listed or self._has_heading:
            return True
        if not self._is_running_text(block):
            return block.page is not last.page or not last.leaves_room_for(block)
        full = not last.leaves_room_for(block) and not _CITES_FIGURE.search(block.text)
        if self._layout.in_body_type(last) and (full or _reads_as_legend(block)):
            self._legend.doubts.append(f'It may end before "{_opening(block)}".')
            return True
        return False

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
            next_column = block.box.left > last.box.right and not self._legend.promised
            if block.page is not last.page or next_column:
                yield block

    def _could_be(self, block: Block) -> bool:
        return self._is_free(block) and self._matches(block) and self._is_text(block)

    def _is_free(self, block: Block, after: Block | None = None) -> bool:
        if block in self._taken or phrases.is_note(block.text):
            return False
        if block.label or phrases.is_heading(block.lines[0].text):
            return bool(after and is_reference(block, after, self._legend))
        return True

    def _matches(self, block: Block) -> bool:
        """Whether it is in the legend's type. A title may be larger than the text under it."""
        in_body, share = self._layout.in_body_type(block), block.size / self._size
        if self._has_heading:
            return 0.7 < share < (1.04 if in_body else 1.15)
        shared = bool(block.fonts & self._fonts) or not self._fonts
        if self._is_title and not in_body:
            return 0.8 < share < 1.04 and (shared or block.is_prose)
        return same_size(block.size, self._size) and shared

    def _is_text(self, block: Block) -> bool:
        """As against the lettering of a figure."""
        return block.is_prose or block.is_finished or (self._is_empty and block.lines[0].words > 2)

    def _is_subheading(self, block: Block) -> bool:
        return block.is_bold and len(block.lines) <= 2 and not (self._is_empty or self._listed)

    def _is_running_text(self, block: Block) -> bool:
        """In the type of the body, or of the methods or references that the legend interrupts."""
        before = self._interrupted
        alike = before and (before.size, before.font) == (block.size, block.font)
        in_body = self._layout.in_body_type
        return in_body(block) or bool(before and alike and not in_body(before))

    def _has_lead(self, block: Block) -> bool:
        """Whether it goes on from other text in its own column."""
        above = block.above
        if not above or above in self._legend.blocks or not above.is_prose:
            return False
        return (
            same_size(above.size, block.size) and block.box.top - above.box.bottom < 2 * self._pitch
        )

    def _lines_up(self, block: Block) -> bool:
        box = Box.around([each.box for each in self._column])
        centred = abs(box.left + box.right - block.box.left - block.box.right) < 4 * self._size
        return centred or abs(block.box.left - box.left) < 7 * self._size

    def _opens_part(self, block: Block) -> bool:
        """The next panel, or "Scale bars ..."; not "B cells" or "C. elegans"."""
        if not CONTINUATION.match(block.text):
            return False
        if not _LETTER_FIRST.match(block.text):
            return not block.text[0].islower()
        before = self._text[-_LOOK_BACK:]
        panels = find_panels(f"{before}\n{block.text}")
        first = _FIRST_PANEL.match(block.text) and not find_panels(before)
        return bool(first) or any(panel.start == len(before) + 1 for panel in panels)

    def _breaks_off(self, block: Block) -> bool:
        """Whether the legend stops in mid-sentence, and has not just been given no full stop."""
        last, before = self._last, self._interrupted
        if self._is_empty or last.is_finished:
            return False
        if before and not before.is_finished and self._is_running_text(block) and not self._listed:
            # The open sentence may well be the body's own.
            return phrases.leads_to_reference(last.text)
        if len(self._legend.lines) == 1 and last.box.width < 0.8 * block.box.width:
            return False
        return _WORDY.match(block.text) is not None or not last.leaves_room_for(block)


def is_reference(block: Block, after: Block, legend: Legend | None = None) -> bool:
    """Whether a label at the start of a line only goes on with the text before it."""
    label, bold = block.label, block.lines[0].is_bold(0, 3)
    if label and (label.kind != "opens" or (bold and label.end == len(block.lines[0].text))):
        return False
    if not same_size(after.size, block.size) or phrases.is_note(after.text):
        return False
    leads = phrases.leads_to_reference(after.text)
    if label and block.tight and not label.plain and not block.lines[0].is_bold(0, 60):
        return True
    if label and legend and block.tight:
        number = phrases.number_of(label.figure)
        is_next = number.number in (1, legend.number.number + 1) and not number.panel
        if is_next and number != legend.number:
            return leads
        return leads or not after.leaves_room_for(block)
    if after.is_finished:
        return False
    if block.tight:
        return leads or (after.lines[-1].words > 3 and not after.leaves_room_for(block))
    return bool(legend) and leads and block.page is not after.page


def _one_sentence(first: Block, second: Block) -> bool:
    opens_one = second.text.partition(" ")[0].istitle() and second.text[:3].isalpha()
    return not opens_one or phrases.leads_to_reference(first.text)


def _reads_as_legend(block: Block) -> bool:
    if _CITES_FIGURE.search(block.text):
        return False
    return bool(_LEGEND_WORDS.search(block.text) or find_panels(block.text))


def _opening(block: Block) -> str:
    return " ".join(block.text.split()[:6]) + " …"
