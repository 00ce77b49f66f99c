"""What a sentence or a table's row says of a name, before and after it is looked up."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bioid_core.kb.entry import Entry

NAME = r"[^\W_](?:[\w‐‑'′-]|\.(?=[0-9])){0,40}"
"""One word of a name: `p62`, `NRT1.1`, `unc-13`."""
NAMING = (
    r"(?:here(?:in)?after|henceforth|here)[, ]+(?:(?:re)?named|called|termed|designated"
    r"|referred to|abbreviated)?(?: as)? ?"
    r"|(?:re)?nam(?:ed?|ing)\b(?: (?:it|this \w+|the \w+))?(?: as)? "
    r"|(?:(?:(?<=we )|(?<=We ))term|termed|designated?|dub(?:bed)?|we (?:\w+ )?call(?:ed)?)"
    r"(?: (?:it|this \w+))?(?: as)? "
    r"|refer(?:red)? to (?:it |this \w+ |hereafter )?as "
)
"""The words by which a paper gives a name."""
ALSO = r"also (?:known as|called|named|termed|referred to as)|a\.?k\.?a\.?|formerly(?: known as)?"

_LONGEST_NAME = 6
_WORD = re.compile(NAME)
_LONG_AND_SHORT = re.compile(
    rf"[\"'“‘]?((?:{NAME} ){{0,7}}{NAME})[\"'”’]?(?:(?: \(|, | or )({NAME})[),;.])?"
)

GlossKind = Literal["identifier", "synonym", "abbreviation", "species", "coined"]
Support = Literal["nothing", "no rival", "agreement"]
"""What words that may mean something else need from the knowledge base: that the name is no other
gene's symbol in that organism, or that it is one of this gene's names."""


class Statement(NamedTuple):
    name: str
    kind: GlossKind
    value: str
    """The identifier, the other name or the species, as written."""
    start: int
    end: int
    needs: Support = "nothing"


class Gloss(NamedTuple):
    kind: GlossKind
    quote: str
    where: str
    value: str = ""
    """The identifier, the other name or the species, as written."""
    entries: tuple[Entry, ...] = ()
    """An identifier's own; for another name, those that bear it, in any organism."""
    tax_id: int = 0
    """The species of a construct, a purified protein or a table's gene."""

    @property
    def reason(self) -> str:
        return {
            "identifier": f"the paper gives {self.value} for it",
            "synonym": f"the paper also calls it {self.value}",
            "abbreviation": f"the legend says that it stands for {self.value}",
            "species": f"the paper says that it is from {self.value}",
            "coined": "the paper gives this name itself",
        }[self.kind]


def names_ending(text: str) -> Iterator[str]:
    """The last word, the last two, and so on, since nothing says where a long name begins."""
    words = text.split(" ")[-_LONGEST_NAME:]
    for count in range(1, len(words) + 1):
        word = words[-count].lstrip("([")
        if not _WORD.fullmatch(word):
            return
        yield " ".join([word, *words[len(words) - count + 1 :]])
        if word != words[-count]:
            return


def names_starting(text: str, at: int) -> Iterator[str]:
    """The first word, the first two, and so on, and a short form in brackets behind them."""
    if match := _LONG_AND_SHORT.match(text, at):
        words = match[1].split(" ")
        yield from (" ".join(words[:count]) for count in range(1, len(words) + 1))
        # In "named ABC1 because it binds tubulin (TUB1)", the brackets belong to another name.
        if match[2] and match[2][0].lower() == match[1][0].lower():
            yield match[2]
