"""The labels that open legends, such as `Figure 2.`"""

import re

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
