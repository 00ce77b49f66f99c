"""The usual headings of a paper, and the labels of its tables, movies and files."""

import re
from typing import Literal

from bioid_core.formats.figure_labels import LEGENDS_HEADING

SectionKind = Literal["main", "extra", "legends", "formalities", "references"]
"""The text of the last two names no genes of the paper's own, and is not kept."""

_NUMBER = re.compile(r"\s*(?:(?:[0-9]+|[IVX]+(?![A-Za-z]))(?:\.|\s*\|)?\s*)?")
_ADDED = r"(?:supplement(?:ary|al)|supporting|SI|extended|appendix|online)(?: online)?"
_HEADINGS: dict[SectionKind, str] = {
    "main": r"introduction|background|main(?: text)?|results(?: (?:and|&) discussion)?"
    rf"|discussion|conclusions?|(?:{_ADDED} )?(?:(?:(?:materials?|patients|subjects) (?:and|&) "
    r"|star\W{0,3}|star.)?methods(?: summary| (?:and|&) materials)?"
    r"|experimental (?:procedures|section))|methods? details"
    r"|experimental models? and (?:subject|study participant) details",
    "extra": r"tables?(?: legends)?|(?:list of )?abbreviations|key resources? table"
    r"|reagents and tools table|appendix(?: [A-Z0-9]{1,2})?"
    rf"|{_ADDED} (?:information|materials?|tables?|data|text|notes?|results|discussion)"
    r"(?: for)?",
    "legends": LEGENDS_HEADING.pattern,
    "formalities": r"acknowledge?ments?|funding(?: statement)?|grants?(?: information)?"
    r"|disclosures?|key ?words|authors?[’'s]* contributions|data availability(?: statement)?"
    r"|(?:competing|conflicts? of|declaration of)(?: financial| competing)? interests?"
    r"(?: statement)?",
    "references": rf"(?:{_ADDED} |methods )?references?(?: and notes| list| cited)?|bibliography"
    r"|literature cited",
}
_PATTERNS = {kind: re.compile(rf"(?:{each})[\s:.]*", re.I) for kind, each in _HEADINGS.items()}
_ITEM = re.compile(
    r"\s*(?P<label>(?:(?:supplement(?:ary|al)|extended data|appendix) )?"
    r"(?:t ?a ?b ?l ?e|movie|video|scheme|box|text|data ?(?:set|file)?|file|note|protocol) "
    r"(?:S|EV)?(?:[0-9]+|[IVX]+)(?=\s*[.:|]|\s*$|\s+(?-i:[A-Z]))"
    r"|S[0-9]+ (?:table|movie|video|text|data|dataset|file|appendix)\b)",
    re.IGNORECASE,
)


def unnumbered(heading: str) -> str:
    return _NUMBER.sub("", heading, count=1)


def section_kind(line: str) -> SectionKind | None:
    """None where the line is no usual heading."""
    if len(line) > 100:
        return None
    words = unnumbered(line)
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(words)), None)


def is_kept(heading: str) -> bool:
    return section_kind(heading) not in ("formalities", "references")


def item_label(line: str) -> str:
    """The `Table S1` or `Movie 2` that opens a line, or nothing."""
    match = _ITEM.match(line)
    return re.sub("(?i)t a b l e", "Table", match["label"]) if match else ""


def opens_section(line: str) -> bool:
    """Whether it is a usual heading, or the legend of a table or a movie."""
    return bool(section_kind(line) or item_label(line))
