"""Tokens fine enough for the names inside `siATG5`, `pAkt` and `Atg5fl/fl`."""

import re
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

WORD = re.compile(r"[A-Za-z0-9]+|\S")

# Superscripts and tags that are glued to a name in its own letter case.
_UPPER_SUFFIXES = "WT|KO|KI|KD|DN|IP|ChIP|FL|RNAi|GFP|YFP|CFP|RFP|FLAG|HA|ERT|CA"
_UPPER_PREFIXES = "HA|FLAG|E?GFP|YFP|RFP|GST"
_LOWER_SUFFIXES = "flox|fl|lox|mut|wt|tg|mice|cells|high|null|cre|gfp"
_LOWER_PREFIXES = "anti|poly|phospho|si(?=[a-z]{3}[0-9])|sh(?=[a-z]{3}[0-9])"
# Words that lost their leading space when the markup around a name was removed.
_GLUED = "immuno|pull|fluoresc|protein|lucifer|stain|express|level|signal|posit|neg|knock|hyp[eo]"
_PIECE = re.compile(
    "|".join(
        (
            rf"(?:{_UPPER_PREFIXES})(?=[A-Z]{{2}})",
            r"ChIP|(?:si|sh|m|sg|ds)(?=RNA)",
            rf"[A-Z]{{2,}}?(?=(?:{_UPPER_SUFFIXES})(?![a-z]|[A-Z])(?<=[A-Z]{{5}}|.ChIP|.RNAi))",
            r"[A-Z]{2,}?(?=[A-Z][0-9]+[A-Z](?![A-Za-z]))(?<=[A-Z]{3})",  # YAP|S127A
            rf"[A-Z]{{2,}}(?=(?:{_LOWER_SUFFIXES}|si|sh|ds|ts|ki|low)(?![a-z]))",  # GFP|mice
            rf"[A-Z]{{2,}}(?={_GLUED})|[A-Z](?=immuno|protein)|[A-Z]?[a-z]{{2,}}?(?=immuno)",
            r"[A-Z]+?(?=[A-Z][a-z]{2})",  # GFP|Rab
            r"[A-Z]{2,}",
            rf"(?:{_LOWER_PREFIXES})(?=[a-z]{{3}})",
            rf"[A-Z]?[a-z]{{2,}}?(?=(?:{_LOWER_SUFFIXES})(?![a-z]))",
            r"[A-Z]?[a-z]+|[A-Z]|[0-9]+|.",
        )
    ),
    re.DOTALL,
)
# Where a name that ends in one capital runs into what follows it, and the like.
_FINER_CUT = re.compile(
    "|".join(
        (
            rf"(?<=[a-z0-9][A-Z])(?=[A-Z][0-9]+[A-Z](?![a-z])|{_UPPER_SUFFIXES})",  # RagB|Q99L
            r"(?<=[0-9][A-Z])(?=(?:i|ac|ub|me|wt|fl)(?![a-z]))",  # PI3K|i
            r"(?<=[a-z0-9][A-Z])(?=cre|mut|flox)",  # LysM|cre
            r"(?<=\bs[ih])(?=p[0-9])|(?<=[0-9]x)(?=myc|flag|mC)",  # si|p53
            r"(?<=\band)(?=[a-z]{3}[0-9])|(?<=\bmouse|\bhuman)(?=[a-z]{3})",
        )
    )
)
# Letters and dashes that look alike, and are typed for each other.
_LOOKALIKES = str.maketrans("ß∆µ‐‑‒–−’′ɑɛϵ", "βΔμ-----''αεε")

Pieces = list[tuple[int, int, str]]
"""Start, end and text of each token of a word."""


class Token(NamedTuple):
    start: int
    end: int
    text: str
    word: str
    """The run of letters and digits that the token is cut from."""


def tokenize(text: str) -> list[Token]:
    # A named tuple's own constructor runs Python code, which doubles the time here.
    return [
        tuple.__new__(Token, (start + first, start + last, piece, word))
        for match in WORD.finditer(text)
        for start, word in [(match.start(), match[0])]
        for first, last, piece in pieces(word)
    ]


@lru_cache(maxsize=15_000)
def pieces(word: str) -> Pieces:
    # The lazy patterns are quadratic, and no name is this long.
    texts = _PIECE.findall(word) if len(word) <= 60 else [word]
    ends = accumulate(map(len, texts))
    return [(end - len(text), end, text) for text, end in zip(texts, ends, strict=True)]


@lru_cache(maxsize=15_000)
def finer_pieces(word: str) -> Pieces:
    """With a few more cuts than `pieces`, and one spelling for signs that look alike."""
    word = word.translate(_LOOKALIKES)
    cuts = {0, *(end for _, end, _ in pieces.__wrapped__(word))}
    cuts.update(match.start() for match in _FINER_CUT.finditer(word))
    return [(start, end, word[start:end]) for start, end in pairwise(sorted(cuts))]
