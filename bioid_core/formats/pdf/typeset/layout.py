"""A whole PDF as blocks in reading order, and what is usual in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bioid_core.formats.papers.sections import SectionKind, item_label, section_kind, unnumbered
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block, commonest_type, find_blocks, same_size
from bioid_core.formats.pdf.typeset.document import Document
from bioid_core.formats.pdf.typeset.furniture import remove_furniture
from bioid_core.formats.pdf.typeset.hyphens import Vocabulary
from bioid_core.formats.pdf.typeset.pages import Page, read_pages

_BLOCKS_TO_A_LEGEND = 300


class Layout:
    def __init__(self, document: Document) -> None:
        self.pages = read_pages(document)
        self.without_text = [page.number for page in self.pages if not page.lines]
        remove_furniture(self.pages)
        self.blocks = find_blocks(self.pages)
        self.vocabulary = Vocabulary(line.text for block in self.blocks for line in block.lines)
        self.place = {block: index for index, block in enumerate(self.blocks)}
        self.on_page: dict[Page, list[Block]] = defaultdict(list)
        for block in self.blocks:
            self.on_page[block.page].append(block)
        self.headings = set(self._find_headings())
        """Those of the usual sections."""
        self.section: dict[Block, str] = {}
        """The heading that each block stands under."""
        self._kind: dict[Block, SectionKind | None] = {}
        self._late: set[Block] = set()
        section, kind, is_past_references = "", None, False
        for block in self.blocks:
            if block in self.headings:
                section, kind = unnumbered(block.text).rstrip(":. "), section_kind(block.text)
                is_past_references |= kind == "references"
            self.section[block], self._kind[block] = section, kind
            if is_past_references and kind != "main":
                self._late.add(block)
        prose = [b for b in self.blocks if b.is_prose and not b.label and not self._after_body(b)]
        self.body_size, self.body_font = commonest_type(
            line for block in prose or self.blocks for line in block.lines
        )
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

    def usual_pitch(self, size: float) -> float:
        return (self._body_pitch if same_size(size, self.body_size) else None) or 1.4 * size

    def in_text(self, block: Block) -> bool:
        """Whether it stands under a heading such as Results or Supplementary Methods."""
        return self._kind[block] in ("main", "extra")

    def in_references(self, block: Block) -> bool:
        return self._kind[block] == "references"

    def in_legend_list(self, block: Block) -> bool:
        return self._kind[block] == "legends"

    def is_late(self, block: Block) -> bool:
        """Whether it follows the references, where a manuscript has its figures and tables."""
        return block in self._late

    def _after_body(self, block: Block) -> bool:
        return self.in_references(block) or self.in_legend_list(block)

    def _find_headings(self) -> Iterator[Block]:
        """Without the "References" over a table's column, or the "Legend" in a map."""
        usual, _ = commonest_type(line for page in self.pages for line in page.lines)
        for index, block in enumerate(self.blocks):
            text = block.text
            if len(text) > 60 or block.size < 0.7 * usual or item_label(text):
                continue
            if section_kind(text) == "legends":
                ahead = self.blocks[index + 1 : index + _BLOCKS_TO_A_LEGEND]
                if any(b.label for b in [b for b in ahead if b.label or len(b.lines) > 3][:1]):
                    yield block
            elif phrases.is_heading(text) and not self._heads_a_column(block):
                yield block

    def _heads_a_column(self, block: Block) -> bool:
        """Whether a table's other headers stand beside it, and no running text under it."""
        below = block.below
        is_subheading = below and len(below.lines) < 3 and below.box.left < block.box.left + 5
        under = [below, below.below if below and is_subheading else None]
        if any(b and b.is_prose and b.box.width > 0.28 * block.page.width for b in under):
            return False
        own = block.lines[0]
        return any(
            line is not own
            and 0 < line.words < 5
            and abs(line.baseline - own.baseline) < 0.7 * own.size
            and not phrases.ends_sentence(line.text)
            and section_kind(line.text) not in ("formalities", "extra")
            for line in block.page.lines
        )
