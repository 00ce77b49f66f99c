"""The paper's own DOI among those that it prints. A wrong one would make two papers one."""

import re
from collections import Counter
from collections.abc import Iterable, Set

from bioid_core.formats.pdf.typeset.blocks import Block, same_size
from bioid_core.formats.pdf.typeset.glyphs import UNREADABLE
from bioid_core.formats.pdf.typeset.layout import Layout

_DOI = re.compile(r"10\.[0-9]{4,9}/[^\s\"<>,;]+")
_AT_LINE_END = re.compile(r"(?<![0-9])10\.(?:[0-9]{0,9}|[0-9]{4,9}/(?P<suffix>[^\s,;]*))$")
_TAIL = re.compile(r"(?![0-9]?[A-Z][a-z]{2})[\w./()-]*[0-9][\w./()-]*")
# Dryad, Zenodo, figshare, OSF, protocols.io, Mendeley Data, the PDB and the funder registry.
_NOT_PAPERS = re.compile(r"10\.(?:5061|5281|6084|17605|17504|17632|2210|13039)/")
_HOW_TO_CITE = re.compile(
    r"(?:cite (?:this|the) (?:article|paper)(?: as| in press as)?|how to cite|^citation):"
    r"|with (?:this|the) article (?:online|can be found)|in the online version",
    re.IGNORECASE,
)
_HISTORY = re.compile(
    r"(?i)\b(?:accepted|published(?: online)?)\b\D{0,25}[0-9]\D{0,15}.{0,9}[0-9]{4}"
)
_ALONE = re.compile(r"(?i)(?:doi:? ?|https?://(?:dx\.)?doi\.org/)?10\.\S+")
_SHORT = 700


def find_doi(layout: Layout, stated: str, prose: Set[Block]) -> str:
    """None is taken from the running text or the references. `stated` is the file's subject."""
    heads = [stated, *(line.text for page in layout.pages for line in page.furniture)]
    opening, closing, cited, last = [], [], [], []
    for block in layout.blocks:
        if "10." not in block.text or block in prose:
            continue
        text = _unbroken(block)
        lead, rest = (_near(block, other) for other in (block.above, block.below))
        in_text = layout.in_body_type(block) and len(block.lines) > 3
        if history := _HISTORY.search(f"{lead[-200:]}\n{text}"[-_SHORT:]):
            # Science's first page may hold the end of the paper before, with its dates and DOI.
            closing.append(history.string[history.start() :])
        elif block.page.number == 1 and not (in_text or layout.in_references(block)):
            opening.append(text)
        elif len(text) < _SHORT and any(map(_HOW_TO_CITE.search, (text, lead[-200:], rest[:40]))):
            cited.append(text)
        elif _ALONE.fullmatch(text) and not lead and block.page is layout.blocks[-1].page:
            last.append(text)
    closing = [text for text in closing if _DOI.search(text)][-1:]
    choices = (heads + closing + opening + cited, last if len(last) == 1 else [])
    return next(filter(None, map(_best, choices)), "")


def _near(block: Block, other: Block | None) -> str:
    return other.text if other and other.box.shared_height(block.box) > -2 * block.size else ""


def _unbroken(block: Block) -> str:
    """Its lines, with the rest of a DOI that goes on in the next."""
    below = block.below
    is_next = (
        below
        and same_size(below.size, block.size)
        and below.box.top - block.box.bottom < block.size
    )
    text = block.lines[0].text
    for line in block.lines[1:] + (below.lines[:1] if below and is_next else []):
        is_rest = _goes_on(text[-100:], line.text)
        if is_rest or line in block.lines:
            text += ("" if is_rest else "\n") + line.text
    return text


def _goes_on(line: str, following: str) -> bool:
    if not (end := _AT_LINE_END.search(line)):
        return False
    suffix, word = end["suffix"] or "", following.partition(" ")[0]
    if not re.search("[0-9]", suffix) or suffix[-1] in "/-_(":
        return bool(re.search("[0-9]", word))
    # After a full stop there may as well be a date, or the number of an address.
    is_tail = word == following or word[0] in "./-" or (suffix[-1] == "." and not word.isdecimal())
    return bool(_TAIL.fullmatch(word.rstrip(",;"))) and (
        is_tail or (suffix[-1] == "." and len(word) > 4)
    )


def _best(texts: Iterable[str]) -> str:
    counts = Counter(
        re.sub(r"/-/DC.*", "", doi).rstrip(".)]|")
        for text in texts
        for doi in _DOI.findall(text)
        if not _NOT_PAPERS.match(doi) and UNREADABLE not in doi
    )

    def votes(doi: str) -> int:
        # The abstract, figures and supplement have DOIs that extend the paper's.
        extended = (f"{doi}.", f"{doi}/", f"{doi}-")
        return sum(n for other, n in counts.items() if other == doi or other.startswith(extended))

    return max((doi for doi, _ in counts.most_common(20)), key=votes, default="")
