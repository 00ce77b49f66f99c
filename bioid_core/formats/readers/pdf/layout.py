"""A whole PDF as blocks in reading order, and what is usual in it."""

import re
from collections import Counter, defaultdict

from bioid_core.formats.readers.pdf import phrases
from bioid_core.formats.readers.pdf.blocks import Block, commonest_type, find_blocks, same_size
from bioid_core.formats.readers.pdf.document import Document
from bioid_core.formats.readers.pdf.furniture import remove_furniture
from bioid_core.formats.readers.pdf.pages import Page, read_page

REFERENCES = re.compile(
    r"[\d. ]*(references?( and notes| list)?|bibliography|literature cited)\W*$", re.I
)


class Layout:
    def __init__(self, document: Document) -> None:
        self.pages = [read_page(document, n) for n in range(1, document.length + 1)]
        self.without_text = [page.number for page in self.pages if not page.lines]
        remove_furniture(self.pages)
        self.blocks = find_blocks(self.pages)
        self.place = {block: index for index, block in enumerate(self.blocks)}
        self.on_page: dict[Page, list[Block]] = defaultdict(list)
        self.heading: dict[Block, str] = {}
        """The last heading before each block that names a usual section."""
        heading = ""
        for block in self.blocks:
            self.on_page[block.page].append(block)
            if opens_section(block):
                heading = block.text
            self.heading[block] = heading
        prose = [b for b in self.blocks if b.is_prose and not b.label and not self._after_body(b)]
        self.body_size, self.body_font = commonest_type(x for block in prose for x in block.lines)
        pitches: Counter[float] = Counter()
        for block in prose:
            if block.pitch and same_size(block.size, self.body_size):
                pitches[round(block.pitch, 1)] += len(block.lines)
        self._body_pitch = max(pitches, key=pitches.__getitem__, default=None)

    def in_body_type(self, block: Block) -> bool:
        pitch, usual = block.pitch, self._body_pitch
        if pitch and usual and abs(pitch - usual) > 0.12 * usual:
            return False
        fonts = {line.font for line in block.lines}
        return same_size(block.size, self.body_size) and self.body_font in fonts

    def in_references(self, block: Block) -> bool:
        return bool(REFERENCES.match(self.heading[block]))

    def in_legend_list(self, block: Block) -> bool:
        return phrases.is_legends_heading(self.heading[block])

    def _after_body(self, block: Block) -> bool:
        return self.in_references(block) or self.in_legend_list(block)


def opens_section(block: Block) -> bool:
    text = block.text
    if len(text) > 60 or text[0].islower() or phrases.is_item(text):
        return False
    return phrases.is_heading(text) or bool(REFERENCES.match(text))
