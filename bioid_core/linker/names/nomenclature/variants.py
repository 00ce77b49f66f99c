"""The alleles, mutations, deletions and marks that are written with a name."""

import re

from bioid_core.linker.names.nomenclature.lists import SLASHED
from bioid_core.linker.names.nomenclature.words import END, START, WORDS, WORM_NAME, Place

_RESIDUE = "[ACDEFGHIKLMNPQRSTVWY]"
_LONG_RESIDUE = (
    "(?:Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile|L(?:eu|ys)|Met|P(?:he|ro)|Ser|T(?:hr|rp|yr)|Val)"
)
_CHANGE = (
    rf"(?!{WORDS['no_mutations']}{END})(?:p\.)?(?:{_RESIDUE}\d{{1,4}}(?:[/,]\d{{1,4}})*"
    rf"(?:fs[*X]?\d*|del|[Ss]top|(?!WT){_RESIDUE}{{1,2}}|[X*])"
    rf"|{_LONG_RESIDUE}\d{{1,4}}(?:{_LONG_RESIDUE}|Ter|\*))"
    r"|c\.\d[\d_+-]*(?:[ACGT]>[ACGT]|(?:del|dup|ins)[ACGT]*)"
)
MUTATION = rf"(?:{_CHANGE})(?:[/,+;_ -]?(?:{_CHANGE}))*"
_MARKED = r"(?:me[1-3]?(?:/(?:me)?[23])*[as]?|Me[1-3]?|[Aa]c|[Uu]b1?|ph|[Pp]|cr|succ|la|cit)"
MARK = rf"(?:[KRSTY]\d{{1,4}}(?:/K?\d{{1,3}})*{_MARKED})+"
_SITE = r"(?:p-?[STY]|p?-?(?:Ser|Thr|Tyr)[ -]?|[STY](?=\d\d))\d{1,4}"
_SITES = rf"{_SITE}(?:/(?:{_SITE}|[STY]?\d{{1,4}}))*"
_RANGE = r"\d{1,4}-\d{2,4}"
# In `gga1Δgga2Δ`, what follows the sign is the next gene.
_DELETION = rf"Δ(?:\(?{_RANGE}\)?|(?![a-z]{{3}}\d|[a-z]{{3}}[A-Z])[A-Za-z0-9]+(?:-\d+)?)?"
_SIDE = (
    rf"(?:{MUTATION}|{_DELETION}|{WORDS['drivers']}|{WORDS['fluorescent']}"
    rf"|[a-z]{{1,3}}\d+|{WORDS['allele_words']}|[+-])"
)
_GENOTYPE = rf"(?!\+/\+|(?i:wt/wt)){_SIDE} ?/ ?{_SIDE}"
_EXPANSION = r"Q\d{2,3}|\d{2,3}Q"
_CHANGED = rf"{MUTATION}|{MARK}|(?:{_DELETION})+|{_SITES}|{_EXPANSION}"

_GENOTYPE_AFTER = re.compile(
    # Apart from the name, `+/-` mostly means with and without.
    r"(?: (?!(?:\+/-|-/\+)(?! ?(?:[,;.)]|mice|mouse|cells|embryos|animals|MEFs|fish|$))"
    r"|[a-z]+\d+/[a-z]))?"
    rf"\(?({_GENOTYPE})(?:(?<=[+-])|{END})"
)
_AFTER = re.compile(
    rf"[ -]?[(\[]({_CHANGED}|(?:aa ?)?{_RANGE})[)\]]"
    rf"|\[([^\W_]{{1,12}})\]"
    rf"|[_-]?({_CHANGED}|{WORDS['loss_words']}|{WORDS['domains']}(?<!-AD)(?<!-BD)|flox|ts\d*){END}"
    rf"| (?!Δ[a-z]{{3}})({_CHANGED}|{WORDS['loss_words']}){END}"
    rf"|([a-z]{{1,3}}\d{{2,5}}|{_RANGE}){END}"
    rf"|(Δ)"
)
_CASSETTE = re.compile(rf"Δ?::{WORDS['cassettes']}{END}")
_WORM_ALLELE = re.compile(r" ?\(((?:[a-z]{1,3}\d+[a-z]{0,3} ?)+|[lgr]f|null|ts)[)\[]|(\([0-]\))")
_WORM_GENE = re.compile(rf"(?i:{WORM_NAME})[AB]*|[A-Z\d]+\.\d+")
_ALLELE_NUMBER = re.compile(
    rf"-(?!2[Aa]|\dHA)(?:\d{{1,4}}[A-Za-z]{{0,2}}|as\d?|ts\d*|td|D){END}(?!\.\d)"
)
_MUTANT_NAME = re.compile(
    rf"(?!{WORDS['numbered_names']})(?:[a-z]{{2,5}}\d*[a-z]?|[a-z]{{3}}[A-Z])"
)
_BACTERIAL_NAME = re.compile(r"[a-z]{3}[A-Z]")
_BEFORE = re.compile(
    rf"(?:^|[ (\[;/])(?:(Δ|MZ|(?:Δ[A-Z]\w*|{_SITES})(?=-))-?|({MUTATION})-)$"
    rf"|(?:^|\b[a-z]+ )({MUTATION}) $"
)
_NO_ALLELE = re.compile(WORDS["no_alleles"])
_CITATION = re.compile(r"(\d+)(?:, ?\d+)*(?:-(\d+))?[\d, -]*")
_LONGEST_CITED_RUN = 15
_HISTONE_SITE = re.compile(rf"-?({MARK}|[KRSTY]\d{{1,3}}[A-Z]?|{_SITE}|ac|ub1?){END}")

HISTONE = r"H(?:2A(?:\.?[XZ])?|2B|3(?:\.[1-3])?|4|1(?:\.\d)?)"
_HISTONE = re.compile(rf"(?:[Hh]istone )?{HISTONE}")
# Where a variant begins inside a span. `KIF18A` and `PPP1R15A` only look as if one did.
_INSIDE = re.compile(
    rf"(?<=.\w)(?:[ _-]?\(?(?<![A-Z\d])(?:{MUTATION})\)?$|(?<=\d)(?=[A-Z]\d{{3}}){MUTATION}$|-?Δ"
    rf"|\([a-z]{{1,3}}\d{{2,}}\w*\)$|[+-]/[+-]$|(?:fl|flox|f)/(?:fl|flox|f|[+-])$)"
    rf"|(?:(?<=H[34])|(?<=H2[AB])|(?<=H3\.\d))-?[KRSTY]\d"
    rf"|(?<={START}[a-z]{{3}}\d)-\d+$|(?<={START}[a-z]{{3}}\d\d)-\d+$"
)
_LEADING = re.compile(r"Δ(?=[a-z]{3}|[A-Z][A-Za-z]{2})|MZ(?=[a-z]{2})")


def without_variant(place: Place) -> Place:
    """A span may have taken in the variant, as `H3K27me3` and `cdc15-2` do."""
    if place.raised and place.raised[0] < len(place.name) and _raised(place):
        return place.cut(0, place.raised[0])
    if place.name.isalpha() and place.name.isascii() and not place.name.startswith("MZ"):
        return place
    start = leading.end() if (leading := _LEADING.match(place.name)) else 0
    inside = _INSIDE.search(place.name, start)
    if inside and inside[0].lstrip("-").isdigit() and not _MUTANT_NAME.match(place.name, start):
        inside = None
    return place.cut(start, inside.start() if inside else len(place.name))


def variant_of(place: Place) -> str:
    """In plain characters. Several are joined by `|`."""
    before = _BEFORE.search(place.before[-24:]) if place.before[-2:-1].isupper() else None
    if place.before.endswith(("Δ", "-", "MZ")):
        before = _BEFORE.search(place.before[-24:])
    found = (before[before.lastindex or 0] if before else "", _behind(place))
    return "|".join(filter(None, found))


def _behind(place: Place) -> str:
    name, after = place.name, place.after
    if place.raised and place.raised[0] == len(name):
        return _raised(place)
    if listed := SLASHED.match(after):
        after = after[listed.end() :]
    if _MUTANT_NAME.fullmatch(name) and (number := _ALLELE_NUMBER.match(after)):
        return name + number[0]
    if _BACTERIAL_NAME.fullmatch(name) and (number := re.match(rf"\d{{1,4}}{END}", after)):
        return name + number[0]
    if cassette := _CASSETTE.match(after):
        return cassette[0]
    match = (
        (_HISTONE.fullmatch(name) and _HISTONE_SITE.match(after))
        or (_WORM_GENE.fullmatch(name) and _WORM_ALLELE.match(after))
        or ("/" in after[:24] and _GENOTYPE_AFTER.match(after))
        or _AFTER.match(after)
    )
    return match[match.lastindex or 0].strip() if match else ""


def _raised(place: Place) -> str:
    assert place.raised
    text = (place.name + place.after)[slice(*place.raised)].strip(" ,;.")
    if (cited := _CITATION.fullmatch(text)) and not place.is_italic:
        is_fragment = cited[2] and int(cited[2]) - int(cited[1]) > _LONGEST_CITED_RUN
        return text if is_fragment else ""
    return "" if _NO_ALLELE.fullmatch(text) else text
