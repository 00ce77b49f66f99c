"""The set phrases in and around a printed legend."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from bioid_core.formats.figure_labels import FIGURE, is_in_contents, split_label
from bioid_core.formats.papers.sections import opens_section

# Letter-spaced labels come as "F I G U R E 1 2", and an arrow may point to the figure.
_SPELLED_OUT = re.compile(r"F ?I ?G(?: ?U ?R ?E)?(?= |\.|[0-9])(?P<number> ?[0-9] [0-9]\b)?")
_ARROW = re.compile(r"[^\w\s(\[,;.\"“]{1,2} ?|[a-z3] (?=Fig\. )")
_PREVIOUS_PAGE = r"\(see (?:figure|fig\.) on (?:the )?previous page\.?\)"
_LABEL = re.compile(
    rf"(?P<figure>{FIGURE})(?P<mark>\s*(?:[.:|│ǀ∣—–-]|[j\ufffd](?= [A-Z]))(?![0-9]))*\s*"
)
_OTHER_PAGE = (
    r"(?:on |in |to )?(?:the )?(?:next|following|facing|opposite) (?:page|column)|overleaf"
)
_CONTINUED = r"(?:continue[ds]|cont(?:['’]?d|\.))"
_GOES_ON = re.compile(
    rf"[(\[]?(?:{FIGURE}[.:]? )?\(?(?:(?:figure )?(?:legend|caption) )?{_CONTINUED} "
    rf"(?:{_OTHER_PAGE})[.)\]]*$|\((?:(?:legend|caption) )?{_CONTINUED}\)\.?$",
    re.IGNORECASE,
)
_ELSEWHERE = re.compile(
    rf"[(\[]?(?:(?:see |for )?(?:the )?(?:figure )?(?:legend|caption),? (?:see )?(?:{_OTHER_PAGE})"
    rf"|see (?:{_OTHER_PAGE}) for (?:legend|caption))[.)\]]*$|{_PREVIOUS_PAGE}$",
    re.IGNORECASE,
)
_RESUMED = re.compile(
    rf"[(\[]?(?:(?:legend|caption) )?(?:{_CONTINUED}|cont\b)(?: from (?:the )?previous page)?"
    r"(?:[.:)\]]+\s*|\s*$|\s+(?-i:(?=[A-Z(])))",
    re.IGNORECASE,
)
_POINTER = re.compile(r"\((?:on )?(?:next|previous|facing|opposite) page\)[.:]?\s*", re.IGNORECASE)
_ATTACHMENT = r"(?:source (?:data|code)|video|movie|animation|figure supplement)s? [0-9]"
_DOI_LINE = r"(?:found at:? |full-size\W*)?(?:doi:? ?|https?://(?:dx\.)?doi\.org/)+10\.[0-9]{4}"
_TRAILER = re.compile(
    rf"{_DOI_LINE}\S*(?: \(.*\))?$"
    r"|\((?:TIFF?|PDF|EPS|DOCX?|XLSX?|JPE?G|PNG|PPTX?)\)$"
    r"|the following (?:\w+ ){1,6}(?:is|are) available for"
    r"|the online version of this article includes"
    rf"|(?:{FIGURE} ?[-–—] ?(?!figure supp)|(?-i:(?=[A-Z]))){_ATTACHMENT}+\.",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?][)\]\"”’]*(?:[0-9]+(?:[,–-][0-9]+)*)?$")
_NO_SENTENCE_END = re.compile(r"(?:\b(?:[Ff]igs?|vs|cf|e\.g|i\.e|al)\.|[0-9]\.[0-9]+)$")
_NUMBER = re.compile(r"(?P<series>.*?)(?P<number>[0-9]+)(?P<panel>[a-z](?:[-–,][a-z])?)?")


class Label(NamedTuple):
    figure: str
    """As printed: `Fig. 2`, `Figure S1`."""
    end: int
    """Where the legend starts in the line."""
    kind: Literal["opens", "resumes", "marks"]
    """Whether a legend opens here, goes on from an earlier page, or stands elsewhere."""
    plain: bool
    """Whether the words alone show it to be a label: not "Figure 2 shows"."""


class Number(NamedTuple):
    """The same for `Fig. S1` and `Supplementary Figure 1`."""

    series: str
    number: int
    panel: str = ""


def read_label(line: str) -> Label | None:
    start = arrow.end() if (arrow := _ARROW.match(line)) else 0
    if pointer := re.match(rf"{_PREVIOUS_PAGE}\s*", line, re.IGNORECASE):
        start = pointer.end()
    text = re.sub(r"^(Figure)\.(?= ?[0-9])", r"\1", line[start:])
    if spelled := _SPELLED_OUT.match(text):
        word = spelled[0].replace(" ", "")
        text = re.sub("(?=[0-9])", " ", word, count=1) + text[spelled.end() :]
    match = _LABEL.match(text)
    if not match or _TRAILER.match(text) or is_in_contents(text, match.end("figure")):
        return None
    rest = text[match.end() :]
    figure = " ".join(match["figure"].split())
    if _ELSEWHERE.match(rest) or (_GOES_ON.match(f"{rest}") and not _RESUMED.fullmatch(rest)):
        return Label(figure, len(line), "marks", True)
    if resumed := _RESUMED.match(rest):
        return Label(figure, len(line) - len(rest) + resumed.end(), "resumes", True)
    if pointer := _POINTER.match(rest):
        rest = rest[pointer.end() :]
    if rest.startswith((")", "]", ",", ";")) or (
        rest and not match["mark"] and match[0][-1] != " "
    ):
        return None
    plain = bool(match["mark"] or pointer) or (split_label(text) or [""])[0] == figure
    return Label(figure, len(line) - len(rest), "opens", plain)


def number_of(figure: str) -> Number:
    name = re.sub(r"^s([0-9]+) fig.*", r"s\1", figure.lower())
    name = re.sub(r"fig(?:ure)?|[\s–—-]|\.(?![0-9])|(?<![0-9])\.", "", name)
    name = re.sub(r"^supp[a-z]*?s?(?=[0-9])", "s", name)
    match = _NUMBER.fullmatch(name)
    return (
        Number(match["series"], int(match["number"]), match["panel"] or "")
        if match
        else Number(name, 0)
    )


def promise(line: str) -> int | None:
    """Where a closing note such as "(legend continued on next page)" starts."""
    match = _GOES_ON.search(line) if "ont" in line.lower() else None
    return match.start() if match else None


@lru_cache(maxsize=256)
def is_note(line: str) -> bool:
    """A line by a legend that is none of its text."""
    return bool(_TRAILER.match(line) or _ELSEWHERE.match(line) or promise(line) == 0)


def is_heading(line: str) -> bool:
    """Of a section, a table or the like."""
    return opens_section(line) and not line[0].islower()


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-30:])) and not _NO_SENTENCE_END.search(line[-30:])


def leads_to_reference(line: str) -> bool:
    """As "... shown in" does."""
    return split_label("Figure 1.", line) is None
