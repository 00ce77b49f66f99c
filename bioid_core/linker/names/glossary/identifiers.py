"""A name beside a locus code or a database's identifier."""

import re
from collections.abc import Iterator

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import identified_by
from bioid_core.linker.names.glossary.statements import (
    ALSO,
    NAME,
    NAMING,
    Statement,
    Support,
    names_ending,
    names_starting,
)
from bioid_core.text.article import CELL_BREAK
from bioid_core.text.identifiers import GENE

_LOCUS = (
    r"A[Tt][1-5CcMm][Gg][0-9]{5}|CG[0-9]{4,5}|Y[A-P][LR][0-9]{3}[WCwc](?:-[A-G])?"
    r"|SP[ABC][CP][0-9A-Z]+\.[0-9]{2}c?|(?:LOC_)?Os[0-9]{2}g[0-9]{5,7}|Solyc[0-9]{2}g[0-9]{6}"
    r"|PF3D7_[0-9]{7}|PBANKA_[0-9]{6,7}|TG(?:ME49|GT1)_[0-9]{6}|DDB_G[0-9]{7}|Rv[0-9]{4}c?"
    r"|Tb927\.[0-9]+\.[0-9]+|C[0-9XY]{1,2}orf[0-9]+|KIAA[0-9]{4}|[0-9A-Z][0-9]{6}[A-Z][0-9]{2}Rik"
    r"|(?:[CFHKMRTWY][0-9]{2,3}[A-H][0-9]{1,2}[A-Z]?|Z[CK][0-9]{2,4}|B0[0-9]{3})\.[0-9]{1,2}"
)
IDENTIFIER = re.compile(
    # Few words begin so, and asking that first saves two thirds of the time.
    rf"\b(?=[A-Z0-9g])(?:(?P<locus>{_LOCUS})(?:\.[0-9]\b)?"
    r"|(?P<reference>FBgn[0-9]{7}|WBGene[0-9]{8}|ZDB-GENE-[0-9]{6}-[0-9]+|XB-GENE-[0-9]+"
    r"|S000[0-9]{6}|(?:MGI|RGD|HGNC): ?[0-9]+)"
    r"|(?:[Gg]ene[ _]?ID|Entrez(?: [Gg]ene)?(?: ID)?|NCBI [Gg]ene)[:# ]{1,3}"
    r"(?P<gene>[1-9][0-9]{0,11})"
    r"|(?P<accession>[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})"
    r"(?:-[0-9])?)\b"
)

_REACH = 200
_LABEL = (
    r"(?:(?:UniProt\w*|Swiss-?Prot|NCBI|TAIR|AGI|Fly[Bb]ase|FLYB|Worm[Bb]ase|WB|ZFIN|SGD|PlasmoDB"
    r"|ToxoDB|[Aa]ccession|[Ll]ocus|[Gg]ene|ORF|entry|code|ID|identifier|number|[Nn]o\.|encoded by"
    rf"|{ALSO})[ :#/]{{0,3}}){{0,5}}"
)
_NOUN = r"(?: (?:gene|protein|locus|cDNA|ORF|transcript|sequence))?"
# Each joint stands between the name and the identifier that follows it. The surest come first.
_SURE_JOINTS = re.compile(
    rf"{_NOUN}(?: ?[(\[](?:(?:residues|aa|amino acids) [0-9–-]+[,;] )?|/| ?= ?"
    r"| (?:corresponds to|is identical to) |(?<= gene) "
    rf"|,? (?:is )?(?=encoded by)|, (?={ALSO})){_LABEL}$"
)
_LIST_JOINT = re.compile(rf"[,;:] {_LABEL}$")
_OPENS_PAIR = re.compile(r"(?:[;:(]|[0-9]{4}, )[^,;:]{2,60}$")
_PAIRED = re.compile(rf"[,:] ({NAME})(?:;|\.(?: |$))")
_SHORT_FORM = re.compile(rf" \(({NAME})\)$| \(({NAME})$")
_ITS_NAME = re.compile(
    rf" ?\((?:{NAMING}|(?:{ALSO}) )?(?=[^()]{{2,60}}[),;])|/|,? (?:for|encod\w+) "
)
# The name may also be given in the next sentence, if that speaks of "it" or "this gene".
_NAMED_LATER = re.compile(
    r"(?:[^.;]|(?<=Fig)\.|\.(?=[0-9])){0,140}?"
    r"(?:\. (?=[^.;]{0,60}\b(?:[Tt]his (?:gene|locus|protein)|it)\b)[^.;]{0,80}?)??"
    rf"\b(?:{NAMING}|(?:{ALSO}) )"
)
_OPEN_BRACKET = re.compile(r" \([^()]{2,80}[,;] $")
_OF_ANOTHER = re.compile(r"logu?e?s? (?:of|to) (?:the )?(?:\w+ )?\S+$")
_RESPECTIVELY = re.compile(
    rf"((?:{NAME}, ){{0,8}}{NAME},? and {NAME})(?: genes| proteins)? \(([^()]*respectively)\)"
)
_DATABASE = re.compile("uniprot|swiss-?prot|accession", re.IGNORECASE)
_LISTED = re.compile("^[,;] |/")
_LONGEST_CELL = 60


def entries_of(written: str, kb: KnowledgeBase) -> list[Entry]:
    if not (match := IDENTIFIER.fullmatch(written)):
        return []
    found = identified_by(kb, GENE + match["gene"] if match["gene"] else written)
    # Codes such as C9orf72 and Rv3875 are names in the knowledge base.
    named = kb.named(match["locus"]) if match["locus"] and not found else ()
    return found or list(dict.fromkeys(each.entry for each in named))


def in_prose(text: str) -> Iterator[Statement]:
    found = list(IDENTIFIER.finditer(text))
    paired = dict(_respectively(text)) if len(found) > 1 and "respectively" in text else {}
    for match, following in zip(found, [*found[1:], None], strict=False):
        limit = following.start() if following else len(text)
        names = [paired[match.start()]] if match.start() in paired else _beside(text, match, limit)
        around = text[max(0, match.start() - _REACH) : match.end()]
        # Brackets say "that is", while a comma or a slash may only list two genes.
        is_listed = bool(_LISTED.search(text[max(0, match.start() - 2) : match.end() + 1]))
        for name in names:
            if not IDENTIFIER.fullmatch(name):
                yield _statement(name, match, around, "no rival" if is_listed else "nothing")


def in_row(text: str) -> Iterator[Statement]:
    """A row with one gene's identifier is about that gene, whatever its columns are called."""
    found = list(IDENTIFIER.finditer(text))
    kinds = [match.lastgroup for match in found]
    if len(kinds) != len(set(kinds)):
        yield from in_prose(text)
        return
    for match in found:
        for cell in text.split(CELL_BREAK):
            if len(cell) <= _LONGEST_CELL:
                names = {cell, *re.split(r" ?[/()] ?", cell)}
                yield from (_statement(name, match, text, "no rival") for name in sorted(names))


def _statement(name: str, match: re.Match[str], around: str, needs: Support) -> Statement:
    # A catalogue number or a mutation may look like an accession.
    if match["accession"] and not _DATABASE.search(around):
        needs = "agreement"
    return Statement(name, "identifier", match[0], *match.span(), needs)


def _beside(text: str, match: re.Match[str], limit: int) -> list[str]:
    before, end = text[max(0, match.start() - _REACH) : match.start()], match.end()
    later = _NAMED_LATER.match(text, end, limit)
    given = list(names_starting(text, later.end())) if later else []
    if joint := _SURE_JOINTS.search(before):
        return given + _names_before(before[: joint.start()])
    if joint := _ITS_NAME.match(text, end):
        return [*names_starting(text, joint.end()), *(() if joint[0] == "/" else given)]
    # As in "RSP4 (ROOT SHAPING PROTEIN 4; At2g40280)".
    bracket = _OPEN_BRACKET.search(before)
    if bracket and text[end : end + 1] == ")" and not IDENTIFIER.search(bracket[0]):
        given += _names_before(before[: bracket.start()])
    # In a list, semicolons part the pairs, and a comma or a colon joins each.
    joint, is_closed = _LIST_JOINT.search(before), text[end : end + 1] in ("", *";.)]")
    if joint and (is_closed or joint[0][0] == ":") and _OPENS_PAIR.search(before, 0, joint.start()):
        return given + _names_before(before[: joint.start()])
    return [*given, paired[1]] if (paired := _PAIRED.match(text, end)) else given


def _names_before(text: str) -> list[str]:
    if _OF_ANOTHER.search(text):
        return []
    if short := _SHORT_FORM.search(text):
        return [short[1] or short[2], *names_ending(text[: short.start()])]
    last = text.rpartition(" ")[2]
    return [*names_ending(text), *(last.split("/") if "/" in last else ())]


def _respectively(text: str) -> Iterator[tuple[int, str]]:
    for match in _RESPECTIVELY.finditer(text):
        names = re.split(",? and |, ", match[1])
        places = [each.start() for each in IDENTIFIER.finditer(text, *match.span(2))]
        if 1 < len(places) <= len(names):
            yield from zip(places, names[-len(places) :], strict=True)
