"""A paper's title and abstract."""

import re

from bioid_core.formats.pdf.typeset.blocks import Block, same_size
from bioid_core.formats.pdf.typeset.layout import Layout
from bioid_core.formats.pdf.typeset.lines import running_text
from bioid_core.text.article import Article

_FRONT_PAGES = 3
# Nature's journals print it on the title's first line.
_BADGE = "OPEN "
_ABSTRACT = re.compile(r"(?i:a ?b ?s ?t ?r ?a ?c ?t|summary)(?:\s*[:.|—–]\s*|$|\s+(?=[A-Z(]))")
_AFTER_ABSTRACT = re.compile(r"key ?words?\b|citation:|copyright|©|[0-9. ]*introduction\b", re.I)
_NOT_ABSTRACT = re.compile(r"creative commons|©|@|et al\.|correspond(?:ence|ing author)", re.I)
_INSTITUTION = re.compile(r"Universi|Department|Institut|Laborator|School of|Cent(?:er|re) ")
_PART = re.compile(
    r"(?i)(?:background|objectives?|aims?|purpose|methods?|materials and methods|design|results"
    r"|(?:methodology/)?principal findings|conclusions?(?:/significance)?)[:.]?"
)
_SHORTEST_ABSTRACT, _LONGEST_ABSTRACT = 300, 5000


def front_matter(
    blocks: list[Block], layout: Layout, stated_title: str
) -> tuple[Article, list[Block]]:
    """The title and abstract, and the blocks that hold them."""
    front = [block for block in blocks if block.page.number <= _FRONT_PAGES]
    title = _title(front, layout, stated_title)
    abstract = _headed_abstract(front) or _first_paragraph(front, title, layout)
    text = _text(abstract)
    text = text[heading.end() :] if (heading := _ABSTRACT.match(text)) else text
    return Article(title=_text(title).removeprefix(_BADGE), abstract=text), title + abstract


def _text(blocks: list[Block]) -> str:
    return running_text(line for block in blocks for line in block.lines)


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def _title(front: list[Block], layout: Layout, stated: str) -> list[Block]:
    """The largest words on the first page, or those that the file's properties name."""
    worded = [b for b in front if b.lines[0].words and not b.label and b not in layout.headings]
    wanted = _letters(stated)
    named = [b for b in worded if len(own := _letters(b.text)) > 20 and wanted.startswith(own[:40])]
    first_page = [
        block
        for block in worded
        if block.page is worded[0].page
        and sum(line.words for line in block.lines) >= 4
        and len(block.text) < 400
    ]
    first = max(named or first_page, key=lambda b: (round(b.size), b.is_bold), default=None)
    if not first:
        return []
    if not named and first.size < 1.05 * layout.body_size and not first.is_bold:
        # A manuscript may set its title like all else, but then puts it first.
        return (
            [first]
            if first is front[0] and len(first.lines) <= 2 and ". " not in first.text
            else []
        )
    title = [first]
    while (
        (block := title[-1].below)
        and same_size(block.size, first.size)
        and block.font == first.font
    ):
        if block.box.top - title[-1].box.bottom > first.size or first.size < 1.2 * layout.body_size:
            break
        title.append(block)
    return title


def _headed_abstract(front: list[Block]) -> list[Block]:
    heads = [index for index, block in enumerate(front) if _ABSTRACT.match(block.lines[0].text)]
    if not heads:
        return []
    start = min(heads, key=lambda index: front[index].text[0] not in "Aa")
    found, text = [front[start]], front[start] if front[start].is_prose else None
    structured = False
    for block in front[start + 1 :]:
        last = found[-1]
        if _PART.fullmatch(block.text) and (structured or not text):
            # The body may open with a second "Background".
            if any(block.text == earlier.text for earlier in found):
                break
            structured = True
        elif not text:
            is_above = block.page is last.page and block.box.top < last.box.top - last.size
            if is_above or not block.is_prose or _NOT_ABSTRACT.search(block.text[:200]):
                continue
            text = block
        else:
            alike = block.is_prose and same_size(block.size, text.size) and block.fonts & text.fonts
            runs_on = block is last.below or not last.is_finished
            is_full = sum(len(each.text) for each in found) > _LONGEST_ABSTRACT
            if is_full or not (alike and runs_on) or _AFTER_ABSTRACT.match(block.text):
                break
        found.append(block)
    return found if text else []


def _first_paragraph(front: list[Block], title: list[Block], layout: Layout) -> list[Block]:
    """Many journals print the abstract without a heading, as the first prose under the title."""
    if not title:
        return []
    above = title[-1]
    under = (b for b in front if b.page is above.page and b.box.top > above.box.top)
    for block in sorted(under, key=lambda block: block.box.top):
        if block.box.shared_width(above.box) <= 0:
            continue
        if block in layout.headings:
            break
        words = block.text.split()
        lower = sum(word.islower() for word in words) > 0.6 * len(words)
        affiliations = len(_INSTITUTION.findall(block.text)) > 1
        if (
            len(block.text) > _SHORTEST_ABSTRACT
            and lower
            and not affiliations
            and not _NOT_ABSTRACT.search(block.text)
        ):
            later = front[front.index(block) + 1 :] if not block.is_finished else []
            return [block, *[b for b in later if (b.size, b.font) == (block.size, block.font)][:1]]
    return []
