"""Undoing what a PDF does to text: hard line breaks, split words and ligatures."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

from bioid_core.text.markup import Markup, Styled

_SOFT_HYPHEN = "\u00ad"
_REPLACEMENTS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("\u200b\u2060\ufeff", "")
    | dict.fromkeys(map(chr, [*range(0x09), *range(0x0E, 0x1C)]), " ")
)
_BROKEN_END = re.compile(r"(\w*)(?<=[\w)\]])[-‐‑]$")
_WITHIN_PHRASE = re.compile("-(to|of|and|by)-")
_CITATION = re.compile(r"[0-9][0-9,–\s-]*")
_WORD = re.compile(r"\w+")
_WORD_OR_COMPOUND = re.compile(r"\w+(?:-\w+)?")

# A hyphen after or before one of these belongs to the text, not to the line break.
_FIRST_PARTS = re.compile(
    "anti|non|wild|phospho|alpha|beta|gamma|delta|kappa|self|cross|half|full|long|short|high|low"
    "|one|two|three|four|double|single|triple|time|dose|cell|live|real|well|pan|pull|knock"
)
_SECOND_PARTS = re.compile(
    "(in)?dependent|induced|mediated|treated|tagged|labell?ed|specific|positive|negative|deficient"
    "|binding|bound|expressing|containing|associated|related|like|type|null|free|fold|derived"
    "|based|stained|depleted|transfected|infected|conjugated|activated|stimulated|terminal|linked"
    "|tailed|sided|resistant|sensitive|rich|actin|tubulin|catenin|cadherin|old|knockout|coded"
)
_CLOSED_WORDS = re.compile(
    "anti(bod|gen|biot|sen|ser|vir|oxid|mycin).*|phospho(ryl|lip|inos|prot|pept|rus).*|cellul.*"
    "|(geno|pheno|sub|iso|sero|haplo|karyo|proto)type|un[a-z]+|inde.*|(scaf|un)fold|nonsense"
    "|lower|lowest|higher|highest|highl.*|liver"
    "|longer|shorter|longi.*|knock(out|down)s?|fourth"
)


def clean_lines(lines: Iterable[str]) -> str:
    """Join a caption's lines into one, mending the words that a line end split."""
    tidy = [" ".join(line.translate(_REPLACEMENTS).split()) for line in lines]
    tidy = [line for line in tidy if line]
    if len(tidy) < 2:
        return "".join(tidy).replace(_SOFT_HYPHEN, "")
    words = set(_WORD_OR_COMPOUND.findall(" ".join(tidy).lower()))
    joined = [_with_joint(line, following, words) for line, following in pairwise(tidy)]
    return "".join([*joined, tidy[-1]]).replace(_SOFT_HYPHEN, "")


def clean_styled(lines: Iterable[Styled]) -> Styled:
    """As `clean_lines`, with the markup kept on its characters."""
    text, markup = Styled.joined(lines, "\n")
    if markup:
        widths = (len(character.translate(_REPLACEMENTS)) for character in text)
        offsets = [0, *accumulate(widths)]
        markup = tuple(Markup(offsets[m.start], offsets[m.end], m.style) for m in markup)
    return Styled(text.translate(_REPLACEMENTS), markup).tidied(clean_lines(text.splitlines()))


def unmarked(styled: Styled) -> str:
    """The body has no markup, so there ATG1 with reference 3 would read as ATG13."""
    text = styled.text
    cuts = [
        m.start for m in styled.markup if m.style == "sup" and _CITATION.fullmatch(text, *m[:2])
    ]
    pieces = (text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True))
    return clean_lines([" ".join(pieces)])


def _with_joint(line: str, following: str, words: set[str]) -> str:
    if line.endswith(_SOFT_HYPHEN):
        return line
    broken = line.endswith(("-", "‐", "‑")) and _BROKEN_END.search(line[-80:])
    rest = _WORD.match(following)
    if not broken:
        return line if re.search(r"\w[/–—]$", line[-2:]) else f"{line} "
    if following.startswith(("and ", "or ", "to ")):
        return f"{line} "
    if _WITHIN_PHRASE.search(line[-6:] + following[:5]):
        return line
    return line[:-1] if rest and _is_one_word(broken[1], rest[0], words) else line


def _is_one_word(left: str, right: str, words: set[str]) -> bool:
    whole = left + right
    plain = whole.isascii() and whole.isalpha() and whole[1:].islower()
    if not plain or len(left) < 2 or f"{left}-{right}".lower() in words:
        return False
    if whole.lower() in words or _CLOSED_WORDS.fullmatch(whole.lower()):
        return True
    return not (_FIRST_PARTS.fullmatch(left.lower()) or _SECOND_PARTS.fullmatch(right))
