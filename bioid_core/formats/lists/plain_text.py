"""Pasted or plain text, split into captions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from bioid_core.formats import limits
from bioid_core.formats.cleaning import clean_lines
from bioid_core.formats.spans import Notice
from bioid_core.text.captions import Caption

FIGURE = (
    r"(?i:(?:(?:supplement(?:ary|al)|suppl?\.?|extended\s+data|expanded\s+view|appendix)\s+)?"
    r"(?:f|ﬁ(?=g))i?g(?:ure|\.)?\s*(?:S|EV|E|A)?[0-9]{1,7}(?:\.[0-9]{1,2}(?![0-9]))?"
    r"(?:[a-z](?:[-–,][a-z])?\b)?(?:\s*[-–—]\s*figure\s+supplement\s+[0-9]+)?"
    r"|S[0-9]{1,3}\s+Fig(?:ure)?\b)"
)
# Without punctuation, a capital or a name tells "Figure 2 p53 binds" from "Figure 2 shows".
_LABEL = re.compile(
    rf"\s*(?P<figure>{FIGURE})(?:\s*(?:\.(?![0-9])|[:|│—]|[-–](?=\s))\s*|\s*$|\t"
    r"|\s+(?=[A-Z(α-ω]|[a-z]+[A-Z0-9]))"
)
_MORE_FIGURES = re.compile(
    r"\s*(?:to|through|and|[-–—~&,])\s*(?:Fig\S*\s*)?(?:S|EV)?[0-9]+\s*(?:$|[.,;(]\s*(?:$|[A-Z])"
    r"|and\b|Tables?\b|[Ll]egends)"
)
_LEADS_TO_REFERENCE = re.compile(
    r"(?:\b(?:in|see|also|of|to|from|and|with|for|as|cf\.)|[(,])\s*$", re.IGNORECASE
)
LEGENDS_HEADING = re.compile(
    r"\s*(?:(?:main|supplement(?:ary|al)|extended data|expanded view)\s+)?"
    r"(?:(?:figures?\s+)?(?:titles and )?(?:legends?|captions?)(?: to figures)?|figures)[\s:.]*",
    re.IGNORECASE,
)
_PANEL = re.compile(r"\s*(\([A-Za-z]\b|[A-Za-z][).,]\s)")
_SAMPLE_LINES = 200
_LONGER_THAN_A_PRINTED_LINE = 200


@dataclass(slots=True)
class Draft:
    """A caption's lines so far."""

    place: str
    figure: str = ""
    lines: list[str] = field(default_factory=list)
    length: int = 0

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.length += len(line.strip())
        limits.check_caption_length(self.length, self.place)

    def caption(self) -> Caption:
        return Caption(id=self.figure, article="", figure=self.figure, text=clean_lines(self.lines))


def split_label(line: str, previous: str = "") -> tuple[str, str] | None:
    """The figure label that opens a line and the rest, unless it ends "as shown in"."""
    match = _LABEL.match(line)
    if not match or is_in_contents(line, match.end("figure")):
        return None
    if _LEADS_TO_REFERENCE.search(previous.rstrip()[-12:]):
        return None
    return " ".join(match["figure"].replace("ﬁ", "fi").split()), line[match.end() :]


def is_in_contents(line: str, label_end: int) -> bool:
    """As "Figure S1 to S6" is, and a title with dots that lead to its page."""
    return (
        bool(_MORE_FIGURES.match(line, label_end)) or line[-40:].replace(" ", "").count("....") > 1
    )


def label_key(label: str) -> str:
    """The same for `Figure 1`, `FIG. 1` and `fig_1`."""
    return re.sub(r"(?<=fig)ure|(?<![0-9])\.|[^\w.]|_|\.$", "", label.lower())


def read_plain_text(lines: Iterable[str], report: Notice) -> Iterator[Caption]:
    """A label starts a caption. Where there is none, a paragraph or a whole line is one."""
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    line_by_line = _has_a_caption_a_line(sample)
    draft, previous = None, ""
    for number, line in enumerate(chain(sample, lines), 1):
        if not line.strip():
            previous = ""
            continue
        if not previous and LEGENDS_HEADING.fullmatch(line[:100]):
            report(f'line {number}: left out the heading "{line.strip()}".')
            continue
        label = split_label(line, previous)
        apart = (line_by_line or not previous) and not _PANEL.match(line)
        if label or draft is None or (apart and not draft.figure):
            if draft:
                yield draft.caption()
            draft = Draft(f"line {number}", label[0] if label else "")
        draft.add(label[1] if label else line)
        previous = line
    if draft:
        yield draft.caption()


def _has_a_caption_a_line(sample: list[str]) -> bool:
    """Lines that were wrapped to fit a page seldom all end a sentence."""
    lines = "".join(sample).strip().splitlines()
    if not all(map(str.strip, lines)):
        return False
    whole = sum(
        line.rstrip().endswith((".", "!", "?")) or len(line) > _LONGER_THAN_A_PRINTED_LINE
        for line in lines
    )
    return whole >= 0.8 * len(lines)
