"""A legend as it is printed, and a label that only refers to one."""

from dataclasses import dataclass, field

from bioid_core.formats.cleaning import clean_styled
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.blocks import Block, same_size
from bioid_core.formats.pdf.typeset.hyphens import Vocabulary
from bioid_core.formats.pdf.typeset.lines import Line
from bioid_core.text.markup import Styled


@dataclass(slots=True, eq=False)
class Legend:
    figure: str
    blocks: list[Block]
    vocabulary: Vocabulary
    doubts: list[str] = field(default_factory=list)
    promised: bool = False
    """Whether it says that it goes on, and the rest has not been found."""
    _text: tuple[int, Styled] = (0, Styled())
    """As it was last read, with the number of blocks that it had then."""

    @property
    def number(self) -> phrases.Number:
        return phrases.number_of(self.figure)

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    def styled(self) -> Styled:
        if self._text[0] != len(self.blocks):
            self._text = len(self.blocks), self._read()
        return self._text[1]

    def _read(self) -> Styled:
        parts = []
        for block in self.blocks:
            own = block is self.blocks[0] or (block.label and block.label.kind == "resumes")
            for line in block.lines:
                start = block.label.end if own and block.label and line is block.lines[0] else 0
                parts.append(line.styled().cut(start, phrases.promise(line.text)))
        return clean_styled(self.vocabulary.with_compounds_joined(parts))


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
