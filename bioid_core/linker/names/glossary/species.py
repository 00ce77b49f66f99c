"""The species of a construct or a purified protein."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bioid_core.kb.organisms import Organisms
from bioid_core.linker.names.glossary.statements import NAME, Statement
from bioid_core.text.article import CELL_BREAK
from bioid_core.text.sentences import sentence_around

_CONSTRUCT = re.compile(
    r"cDNA|[Pp]lasmid|[Cc]onstruct|cloned|cloning|vector|\bORF|reading frame|coding (?:seq|reg)"
    r"|[Rr]ecombinant|[Pp]urified|[Cc]odon-optimi"
)
# These are aimed at the host's gene, whatever species they were made for or in.
_REAGENT = re.compile(r"anti|[ms]i?RNA|s[hg]RNA|guide RNA|qPCR|qRT")
_QUALITIES = r"(?:(?:full[- ]length|wild[- ]?type|recombinant|WT|mutant) ){0,2}"
_NAMES = re.compile(
    rf"(?: (?:and|or) [a-z]+)? {_QUALITIES}"
    rf"((?:{NAME}(?: \([^()]{{1,40}}\))?(?:,? and |, | or )){{0,8}}{NAME})"
)
_SOURCE_OF = re.compile(rf"({NAME})(?: (?:cDNA|gene|ORF|protein))? (?:from |\()$")
_GENE_ROW = re.compile(r"(?:gene|peptide, recombinant protein) \(([^()]+)\)", re.IGNORECASE)
_ADJECTIVES = ("murine", "bovine", "yeast", "fly")


def in_prose(text: str, organisms: Organisms) -> Iterator[Statement]:
    sentences = {sentence_around(text, *match.span()) for match in _CONSTRUCT.finditer(text)}
    for start, end in sorted(sentences):
        if _REAGENT.search(text, start, end):
            continue
        for species in _species(organisms).finditer(text, start, end):
            names = []
            if after := _NAMES.match(text, species.end(), end):
                names = re.findall(NAME, re.sub(r"\([^()]*\)", "", after[1]))
            if before := _SOURCE_OF.search(text, max(start, species.start() - 60), species.start()):
                names.append(before[1])
            # A tag is joined to the name with a hyphen: "human FLAG-IP3R3".
            for name in sorted({part for each in names for part in (each, *each.split("-"))}):
                yield Statement(name, "species", species[0], *species.span())


def in_row(text: str, organisms: Organisms) -> Iterator[Statement]:
    """A key resources table says "Gene (D. melanogaster)", and then the name."""
    kind, name, *_ = [*text.split(CELL_BREAK), ""]
    if match := _GENE_ROW.fullmatch(kind):
        yield Statement(name, "species", match[1], 0, len(text))
    else:
        yield from in_prose(text, organisms)


@lru_cache(maxsize=2)
def _species(organisms: Organisms) -> re.Pattern[str]:
    names = {name for each in organisms for name in each.names() if not name.isdigit()}
    names.update(_ADJECTIVES)
    names |= {name.capitalize() for name in names if name.islower()}
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
