"""A PDF's paragraphs and the rows of its tables, in reading order."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from bioid_core.formats.papers.sections import is_kept, item_label, section_kind
from bioid_core.formats.papers.tables import row_passages
from bioid_core.formats.pdf.tables import Table
from bioid_core.formats.pdf.typeset.blocks import Block
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import Line, running_text
from bioid_core.text.article import Passage

_LONGEST_FORMALITY = 2500


@dataclass(slots=True)
class _Paragraph:
    section: str
    label: str
    lines: list[Line]


def read_body(
    layout: Layout, blocks: list[Block], tables: list[Table], lettering: Set[Line]
) -> Iterator[Passage]:
    """`blocks` are those after the abstract that are no legend."""
    elsewhere = {line for table in tables for line in (*table.title, *table.lines)} | set(lettering)
    own = [block for block in blocks if not elsewhere.issuperset(block.lines)]
    places: list[tuple[int, list[Passage]]] = []
    for table in tables:
        section = layout.section[table.block] if is_kept(layout.section[table.block]) else ""
        title = (
            [Passage(section, running_text(table.title), label=table.label)] if table.title else []
        )
        rows = row_passages(table.rows, section, table.label)
        places.append((layout.place[table.block], [*title, *rows]))
    for block, paragraph in _paragraphs(layout, own):
        text = running_text(line for line in paragraph.lines if line not in elsewhere)
        places.append(
            (layout.place[block], [Passage(paragraph.section, text, label=paragraph.label)])
        )
    for _, passages in sorted(places, key=lambda each: each[0]):
        yield from passages


def _paragraphs(layout: Layout, blocks: list[Block]) -> list[tuple[Block, _Paragraph]]:
    """One goes on after a column's end, past whatever stands there in another size."""
    paragraphs: list[tuple[Block, _Paragraph]] = []
    unfinished: dict[float, _Paragraph] = {}
    for block, section in _kept(layout, blocks):
        paragraph, label = unfinished.pop(round(block.size), None), item_label(block.text)
        if not paragraph or paragraph.section != section or label:
            paragraph = _Paragraph(section, label, [])
            paragraphs.append((block, paragraph))
        paragraph.lines += block.lines
        if not (block.is_finished or block.is_bold):
            unfinished[round(block.size)] = paragraph
    return paragraphs


def _kept(layout: Layout, blocks: list[Block]) -> Iterator[tuple[Block, str]]:
    """The running text, with its section. Where no heading ends the references, their look does."""
    section, skipped = "", 0
    for block in blocks:
        on_first_page = block.page is layout.blocks[0].page
        if block in layout.headings:
            # The first page has its funding and keywords beside the text, not between sections.
            if not on_first_page or section_kind(block.text) != "formalities" or section:
                section, skipped = layout.section[block], 0
            continue
        in_body = layout.in_body_type(block)
        if not (block.is_prose or (block.is_finished and (in_body or block.tight))):
            continue
        if not is_kept(section):
            is_past = layout.in_references(block) or skipped > _LONGEST_FORMALITY or on_first_page
            skipped += len(block.text)
            if item_label(block.text) or (is_past and _is_no_reference(block)):
                yield block, ""
        elif in_body or not on_first_page or "method" in section.lower():
            yield block, section


def _is_no_reference(block: Block) -> bool:
    words = block.text.split()
    return len(words) > 40 and sum(word.islower() for word in words) > 0.72 * len(words)
