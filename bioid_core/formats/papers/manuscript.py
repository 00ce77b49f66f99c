"""A paper as a run of paragraphs, as Word, a web page and TEI give it: its title and sections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bioid_core.formats.cleaning import clean_lines
from bioid_core.formats.lists.plain_text import LEGENDS_HEADING, split_label
from bioid_core.text.article import Article, Passage
from bioid_core.text.markup import Styled

_NUMBER = r"\s*(?:(?:[0-9]+|[IVX]+)(?:\.|\s*\|)?\s*)?"
_ABSTRACT = re.compile(r"\s*(?:abstract|summary)\s*(?:[:.—–]\s*|$)", re.IGNORECASE)
_PROSE = re.compile(
    rf"{_NUMBER}(?:introduction|background|main(?: text)?|results(?: (?:and|&) discussion)?"
    r"|discussion|conclusions?|(?:materials? (?:and|&) |star.|online )?methods"
    r"|methods (?:and|&) materials|experimental (?:procedures|section))[\s:.]*",
    re.IGNORECASE,
)
_OTHER = re.compile(
    rf"{_NUMBER}(?:references(?: and notes)?|bibliography|literature cited|acknowledge?ments?"
    r"|tables?(?: legends)?|funding|grants?(?: information)?|disclosures?|abbreviations|key ?words"
    r"|authors?[’'s]* contributions|data availability(?: statement)?"
    r"|(?:competing|conflicts? of|declaration of) interests?"
    r"|(?:supplement(?:ary|al)|supporting) (?:information|materials?|tables?|data|methods))[\s:.]*",
    re.IGNORECASE,
)
_OTHER_LEGEND = re.compile(
    r"\s*(?:supplement(?:ary|al) )?(?:table|movie|video) (?:S|EV)?[0-9]+\s*(?:[.:|]|$)",
    re.IGNORECASE,
)
_END = re.compile("references|bibliography|literature", re.IGNORECASE)
_TITLE_LABEL = re.compile(r"\s*(?:full |manuscript |article )?title\s*:\s*", re.IGNORECASE)
_CITATION = re.compile(r"[0-9][0-9,–\s-]*")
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
    """`title`, `caption`, a lettered or bulleted `item` or a `cell`, where the file says so."""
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


def opens_legends(line: str) -> bool:
    return bool(LEGENDS_HEADING.fullmatch(re.sub(f"^{_NUMBER}", "", line[:100])))


def opens_section(line: str) -> bool:
    """Whether it is a usual heading, or the legend of a table or a movie."""
    line = line[:100]
    return bool(_PROSE.fullmatch(line) or _OTHER.fullmatch(line) or _OTHER_LEGEND.match(line))


def described_paper(blocks: Sequence[Block], top: int | None = None) -> Article:
    """From the paragraphs that are no figure's legend. `top` is the main headings' level."""
    blocks = [block for block in blocks if block.text.strip() and block.role != "cell"]
    title = _title(blocks)
    if top is None:
        top = min((b.level for b in blocks if b.level and _PROSE.fullmatch(b.text)), default=1)
    start = next((at for at, b in enumerate(blocks) if _ABSTRACT.match(b.text)), None)
    abstract, rest = _abstract(blocks[start:]) if start is not None else ("", blocks)
    body, section, is_prose, is_past_end = [], "", True, False
    for block in rest:
        text = unmarked(block.styled)
        if _OTHER.fullmatch(text[:100]) or opens_legends(text):
            is_prose, is_past_end = False, is_past_end or bool(_END.search(text))
        elif _PROSE.fullmatch(text[:100]) or (block.is_heading and block.level <= top):
            # Methods may follow the references; a page's comments and notices do too.
            if block is not title and (not is_past_end or _PROSE.fullmatch(text)):
                section, is_prose = text, True
        elif is_prose and not (block.is_heading or block is title or _OTHER_LEGEND.match(text)):
            body.append(Passage(section, text))
    named = _TITLE_LABEL.sub("", unmarked(title.styled), count=1) if title else ""
    return Article(title=named, abstract=abstract, passages=tuple(body))


def _title(blocks: Sequence[Block]) -> Block | None:
    opening = blocks[:8]
    for block in opening:
        if block.role == "title" or (_TITLE_LABEL.match(block.text) and len(block.text) > 20):
            return block
    for block in opening:
        text = block.text.strip()
        if _ABSTRACT.match(text) or opens_section(text) or opens_legends(text):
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
        is_heading = block.is_heading or opens_section(text)
        # A letter has no heading after its abstract.
        is_full = any(parts) and sum(map(len, parts)) + len(text) > _LONGEST_ABSTRACT
        if is_full or (is_heading and not is_part) or re.match("(?i)key ?words", text):
            return " ".join(parts).strip(), blocks[at:]
        parts.append(text)
    return " ".join(parts).strip(), []


def unmarked(styled: Styled) -> str:
    """The body has no markup, so there ATG1 with reference 3 would read as ATG13."""
    text = styled.text
    cuts = [
        m.start for m in styled.markup if m.style == "sup" and _CITATION.fullmatch(text, *m[:2])
    ]
    pieces = (text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True))
    return clean_lines([" ".join(pieces)])
