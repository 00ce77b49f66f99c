"""How far a legend reaches: down its column, into the next, and over the page."""

import re
from collections.abc import Iterator
from itertools import product

from bioid_core.formats.papers.legends import CONTINUATION
from bioid_core.formats.pdf.legends import Legend, is_reference
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block, commonest_type, same_size
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import Box
from bioid_core.support.errors import InputError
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
_FOOTNOTE = re.compile(r"[0-9*†‡]|The abbreviations|This (?:work|article)")
_LOOK_BACK = 10_000
_BLOCKS_BACK = 200
_PAGES_AHEAD = 2
_MAX_BLOCKS = 300


class Follower:
    """Adds blocks to one legend for as long as they belong to it.

    Type that differs from the body's settles most cases. In the body's own type a legend goes on
    only where its words show it: a sentence is open, the next panel starts, or no body is left.
    """

    def __init__(self, legend: Legend, layout: Layout, taken: set[Block]) -> None:
        self._legend, self._layout, self._taken = legend, layout, taken
        first = legend.blocks[0]
        self._column = [legend.blocks[-1]]
        self._is_late = layout.is_late(first) or bool(legend.number.series)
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
            elif block := self._beside() or self._around() or self._further():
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
        self._has_heading = (short and not regular) or (self._is_title and not self._text)
        # Under "Figure legends", after the references and in a supplement, no body text follows.
        is_in_body_type = any(map(self._layout.in_body_type, blocks[:3]))
        self._listed = self._layout.in_legend_list(blocks[0]) or (self._is_late and is_in_body_type)
        own = (block.pitch for block in reversed(blocks) if block.pitch)
        self._pitch = next(own, self._layout.usual_pitch(self._size))
        notes = [last.lines[-1].text, last.below.text if last.below else ""]
        self._legend.promised = any(phrases.promise(note) is not None for note in notes)

    def _under(self) -> Block | None:
        last, block = self._last, self._last.below
        if not block or not self._is_free(block, after=last):
            return None
        in_body = self._layout.in_body_type
        step = self._step(block)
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

    def _around(self) -> Block | None:
        """The rest of a legend that starts beside its figure, and goes on under it."""
        last = self._last
        for block in self._layout.on_page[last.page]:
            is_wider = block.box.left < last.lines[-1].left - 7 * self._size
            if not (is_wider and 0.5 < self._step(block) < 5 and self._could_be(block)):
                continue
            level = (
                b for b in self._layout.on_page[last.page] if b.box.shared_height(last.box) > 0
            )
            if any(
                b.is_prose and b.size >= self._size and b.box.right < last.box.left for b in level
            ):
                return None
            goes_on = self._reads_on(block)
            is_next = self._step(block) < 2 and not self._is_running_text(block)
            if (goes_on or is_next) and not self._has_lead(block):
                return block
        return None

    def _further(self) -> Block | None:
        """The rest, at the top of the next column or page, or at the foot of the next page."""
        last, promised = self._last, self._legend.promised
        if not promised and not self._closes_column():
            return None
        passed_text, is_first, likely = False, True, None
        last_page = last.page.number + _PAGES_AHEAD
        for block in self._ahead():
            if block.page.number > last_page:
                break
            if block.label and phrases.number_of(block.label.figure) == self._legend.number:
                return None
            if block.label and block.label.kind == "opens" and block.label.plain:
                # What goes on after that page may be the other legend's.
                last_page = block.page.number
            if not self._is_free(block, after=last):
                is_first &= phrases.is_note(block.text)
            elif self._matches(block) and self._is_text(block):
                fits = self._reads_on(block)
                if is_first and (
                    self._runs_into(block, passed_text) or (promised and (fits or not passed_text))
                ):
                    return block
                if self._stands_at_foot(block) and (promised or fits or self._may_resume_in(block)):
                    return block
                if promised and not likely and (is_first or not self._has_lead(block)):
                    likely = block
                is_first = False
            elif block.is_prose and block.size >= self._size:
                passed_text = True
        return likely

    def _stands_at_foot(self, block: Block) -> bool:
        """Apart from the text of its page, as no part of a section, a table or another legend."""
        if block.page is self._last.page or block.box.top < 0.5 * block.page.height:
            return False
        above = block.above
        if above and not above.is_prose and block.box.top - above.box.bottom < 2 * self._pitch:
            return False
        others = [b for b in self._layout.on_page[block.page] if b.is_prose and b is not block]
        alike = [b for b in others if same_size(b.size, block.size)]
        is_later = any(
            b.box.right < block.box.left and b.box.shared_height(block.box) > 0 for b in alike
        )
        is_covering = any(
            b.size > 1.04 * block.size
            and b.box.top > block.box.top
            and b.box.shared_width(block.box) > 0
            for b in others
        )
        return not (
            is_later or is_covering or self._has_lead(block) or self._is_running_text(block)
        )

    def _may_resume_in(self, block: Block) -> bool:
        """Where a sentence ends with the page, and nothing says that the legend goes on."""
        last = self._last
        is_full = last.box.bottom > 0.8 * last.page.height and not last.leaves_room_for(block)
        is_next = block.page.number == last.page.number + 1 and block.font == last.font
        return is_full and is_next and not _FOOTNOTE.match(block.text)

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
            next_column = block.box.left > last.box.right and not self._legend.promised
            if block.page is not last.page or next_column:
                yield block

    def _step(self, block: Block) -> float:
        """How many lines under the legend's last one it starts."""
        return (block.lines[0].baseline - self._last.lines[-1].baseline) / self._pitch

    def _reads_on(self, block: Block) -> bool:
        """Whether its words alone show it to be the legend's next part."""
        is_mid_sentence = self._breaks_off(block) and _one_sentence(self._last, block)
        return is_mid_sentence or self._opens_part(block)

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
            # PMC's author manuscripts set the text larger than its title, in the body's own type.
            step = self._step(block) if block is self._last.below else 2
            may_be_larger = self._is_late or step < (1.5 if self._opens_part(block) else 1.2)
            return 0.7 < share < (1.3 if may_be_larger else 1.04 if in_body else 1.15)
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
        starts = product(
            (block.box.left, block.lines[0].left), (box.left, self._last.lines[-1].left)
        )
        return centred or any(abs(theirs - ours) < 7 * self._size for theirs, ours in starts)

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


def _one_sentence(first: Block, second: Block) -> bool:
    opens_one = second.text.partition(" ")[0].istitle() and second.text[:3].isalpha()
    return not opens_one or phrases.leads_to_reference(first.text)


def _reads_as_legend(block: Block) -> bool:
    if _CITES_FIGURE.search(block.text):
        return False
    return bool(_LEGEND_WORDS.search(block.text) or find_panels(block.text))


def _opening(block: Block) -> str:
    return " ".join(block.text.split()[:6]) + " …"
