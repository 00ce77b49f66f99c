"""A paper as a run of paragraphs, as Word, a web page and TEI give it: its title and sections."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, zip_longest

from bioid_core.formats.cleaning import unmarked
from bioid_core.formats.figure_labels import split_label
from bioid_core.formats.files.xml_parsing import Element
from bioid_core.formats.papers.sections import is_kept, item_label, opens_section, section_kind
from bioid_core.formats.papers.tables import ROWS, grid, row_passages
from bioid_core.text.article import Article, Passage
from bioid_core.text.markup import Styled

_ABSTRACT = re.compile(r"\s*(?:abstract|summary)\s*(?:[:.—–]\s*|$)", re.IGNORECASE)
_TITLE_LABEL = re.compile(r"\s*(?:full |manuscript |article )?title\s*:\s*", re.IGNORECASE)
_LONGEST_HEADING = 200
_LONGEST_TITLE = 300
_LONGEST_ABSTRACT = 2500


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    """A paragraph. A line feed in its text is a break that the author typed."""

    place: str
    styled: Styled
    level: int = 0
    """Of a heading, from 1."""
    role: str = ""
    """`title`, `caption`, or a lettered or bulleted `item`, where the file says so."""
    cell: Element | None = None
    """The cell of a table that it stands in."""
    look: object = None
    """Equal for paragraphs that are set alike."""
    images: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.styled.text

    @property
    def is_heading(self) -> bool:
        # Authors leave a heading's style on the paragraph below it.
        return bool(self.level) and len(self.text) <= _LONGEST_HEADING


def described_paper(blocks: Sequence[Block], top: int | None = None) -> Article:
    """From the paragraphs that are no figure's legend. `top` is the main headings' level."""
    blocks = [block for block in blocks if block.text.strip()]
    mains = [at for at, block in enumerate(blocks) if section_kind(block.text) == "main"]
    top = top or min((blocks[at].level for at in mains if blocks[at].level), default=1)
    title = _title([block for block in blocks if block.cell is None])
    # A "Summary" that follows the results is no abstract.
    front = blocks[: mains[0]] if mains else blocks
    start = next((at for at, block in enumerate(front) if _ABSTRACT.match(block.text)), None)
    abstract, rest = _abstract(blocks[start:]) if start is not None else ("", blocks)
    named = _TITLE_LABEL.sub("", unmarked(title.styled), count=1) if title else ""
    passages = _passages([block for block in rest if block is not title], top)
    return Article(title=named, abstract=abstract, passages=tuple(passages))


def _passages(blocks: Sequence[Block], top: int) -> Iterator[Passage]:
    section, table, is_past_end = "", "", False
    runs = [list(run) for _, run in groupby(blocks, _table_of)]
    for run, following in zip_longest(runs, runs[1:]):
        if run[0].cell is not None:
            # Few authors put a table's legend under it.
            label = table or item_label(following[0].text if following else "")
            yield from row_passages(_rows(run), section if is_kept(section) else "", label)
            table = ""
            continue
        for block in run:
            text = unmarked(block.styled)
            kind, item = section_kind(text), item_label(text)
            if item or block.is_heading or kind:
                table = item or (text if re.search("(?i)table$", text) else "")
            if item:
                yield Passage(section if is_kept(section) else "", text, label=item)
            # Methods may follow the references; a page's comments and notices do too.
            elif kind or (block.is_heading and block.level <= top and not is_past_end):
                section, is_past_end = text, is_past_end or kind == "references"
            elif is_kept(section) and not block.is_heading:
                yield Passage(section, text)


def _table_of(block: Block) -> Element | None:
    return (
        None if block.cell is None else next(block.cell.iterancestors("{*}tbl", "{*}table"), None)
    )


def _rows(blocks: Sequence[Block]) -> Iterator[list[str]]:
    texts: dict[Element, list[str]] = defaultdict(list)
    for block in blocks:
        if block.cell is not None:
            texts[block.cell].append(unmarked(block.styled))
    rows = dict.fromkeys(row for cell in texts for row in islice(cell.iterancestors(*ROWS), 1))
    return grid(rows, lambda cell: " ".join(texts.get(cell, ())))


def _title(blocks: Sequence[Block]) -> Block | None:
    opening = blocks[:8]
    for block in opening:
        if block.role == "title" or (_TITLE_LABEL.match(block.text) and len(block.text) > 20):
            return block
    for block in opening:
        text = block.text.strip()
        if _ABSTRACT.match(text) or opens_section(text):
            break
        # Above the title there may be a few words, such as "Research Article".
        if len(text.split()) > 3:
            is_prose = len(text) > _LONGEST_TITLE or re.search(r"[a-z]{2}\. [A-Z]", text)
            return None if is_prose or split_label(text) else block
    return None


def _abstract(blocks: Sequence[Block]) -> tuple[str, Sequence[Block]]:
    """The abstract that the first block opens, and the blocks after it."""
    heading = blocks[0]
    parts = [_ABSTRACT.sub("", unmarked(heading.styled), count=1)]
    for at, block in enumerate(blocks[1:], 1):
        text = unmarked(block.styled)
        # A structured abstract has its own "Methods", below its level or before any text.
        is_part = 0 < heading.level < block.level or not any(parts)
        is_heading = block.is_heading or opens_section(text) or block.cell is not None
        # A letter has no heading after its abstract.
        is_full = any(parts) and sum(map(len, parts)) + len(text) > _LONGEST_ABSTRACT
        if is_full or (is_heading and not is_part) or re.match("(?i)key ?words", text):
            return " ".join(parts).strip(), blocks[at:]
        parts.append(text)
    return " ".join(parts).strip(), []
