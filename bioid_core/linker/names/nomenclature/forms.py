"""Ways of writing that mark a gene by themselves, whatever the recognizer made of them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from bioid_core.kb.organisms import HUMAN
from bioid_core.linker.names.nomenclature.known import BACTERIA, FLY, WORM, ZEBRAFISH, KnownNames
from bioid_core.linker.names.nomenclature.organisms import SPECIES_PREFIX, systematic_names
from bioid_core.linker.names.nomenclature.uses import DRIVEN
from bioid_core.linker.names.nomenclature.variants import HISTONE, MUTATION
from bioid_core.linker.names.nomenclature.words import END, LISTS, START, TAG, WORDS, WORM_NAME
from bioid_core.text.captions import Kind

_LONGEST_WORD, _LONGEST_NAME = 200, 10

_UNUSUAL = re.compile(r"[A-Za-zΔ][-+.(:>/_]?[A-Z\d]|[-:>)/Δ][a-z]|\w\(|[-+]/|\dΔ")
_FACTOR = re.compile(rf"{START}b(?:HLH|ZIP)\d+{END}")
_HISTONE_MARK = re.compile(rf"(?<![A-Z\d])({HISTONE})-?[KRST]\d{{1,3}}(?!\d)")
_SUBUNIT = re.compile(
    rf"{START}{WORDS['complexes']}(?:[-(]?((?:β-?|[A-Z])[A-Za-z]+\d*[A-Za-zα-ω]?\d?))?"
)
_BRACKETED = re.compile(
    rf"{START}(?:(?:[Ss]u|[Ee]|l|[fm]s|mod)\(\w{{1,5}}\)|mt:(?=\w))[A-Za-z0-9α-ω-]*"
)
_WORM = re.compile(rf"{START}(?:{SPECIES_PREFIX.pattern}|[Pp])??({WORM_NAME})(?:p?{END}|(?=[AB]))")
_SPACED_WORM = re.compile(
    rf"\b(?:[a-z]{{3,4}}(?: - ?|- | )|[A-Z]{{3,4}}(?: - ?|- ))"
    rf"\d{{1,3}}{END}(?![.,]\d|[ -]{WORDS['units']}{END})"
)
_OF_WORMS = LISTS["of_worms"]
_WORM_CONTEXT = re.compile(r"p?::|\([a-z]{1,3}\d+\w*\)|\(RNAi\)")
_NAME = r"[A-Za-z][A-Za-z0-9]+(?:[.-]\d+[a-z]?)?"
_PART = re.compile(rf"(?<![A-Za-z0-9.]){_NAME}")
_RESPONDER = re.compile(rf"{START}{WORDS['responders']}[-_.:]{{1,2}}$")
_TRANSGENE = re.compile(r"Tg(?:BAC)?\((?:-?[\d.]+)?$")
_MUTANT = re.compile(
    rf"(?<![A-Za-z0-9])(?:([a-z]{{3}}\d{{1,3}})(?:-\d{{1,4}}{END}|Δ)"
    rf"|(?<=Δ)([a-z]{{3}}(?:\d+|[A-Z]){END})"
    r"|([A-Za-z][A-Za-z0-9]{2,}?)(?:-/-|\+/-|fl/fl|flox/flox"
    rf"|[-(](?:{MUTATION}|{WORDS['domains']}){END}))"
)
_NO_NAME = re.compile(rf"{WORDS['no_genes']}|{TAG}|{WORDS['linkers']}|{WORDS['drivers']}")
_BACTERIAL = re.compile(
    rf"\b(?:[A-Za-z][a-z]{{2}}[A-Z]|(?<=[a-z,] )(?!{WORDS['not_bacterial']})[A-Z][a-z]{{2}}){END}"
)
_MORPHANT = re.compile(r"\b([a-z][a-z0-9.]{3,})[ -](?:morph(?:olino|ant)|MO\b)")
_NUMBER = re.compile(rf"[ -](?<=[a-z]{{4}}.)\d{{1,2}}[A-Z]?{END}(?![.,]\d)")
_NAME_ENDING = re.compile(rf"[ -]{WORDS['name_endings']}$")
_WORD_START = re.compile(r"(?<![^ (])\w")


class Form(NamedTuple):
    start: int
    end: int
    name: tuple[int, int] | None
    """The gene's part of it, if it has one."""
    kind: Kind = "gene"
    needs: Literal["", "a span", "no span", "worms"] = ""
    """A span there from the recognizer, none there, or a caption that is about worms."""


def forms_in(text: str, known: KnownNames) -> Iterator[Form]:
    """In plain text. Where two overlap, the later one counts."""
    forms: list[Form] = []
    at = 0
    for word in text.split(" "):
        if found := _in_word(word, known):
            forms += (_moved(each, at) for each in found)
        at += len(word) + 1
    # Two names such as `lin-4` speak of worms; one alone might be `day-1`.
    names = {text[each.start : each.end] for each in forms if each.needs == "worms"}
    if any(word in text for word in _OF_WORMS):
        spaced = (m for m in _SPACED_WORM.finditer(text) if known.is_symbol(m[0], WORM))
        yield from (Form(*match.span(), match.span()) for match in spaced)
    elif sum(map(str.islower, names)) < 2:
        forms = [each for each in forms if each.needs != "worms"]
    if any(word in text for word in LISTS["of_bacteria"]):
        yield from _bacterial_names(text, known)
    if "morph" in text or "MO" in text:
        fish = (m for m in _MORPHANT.finditer(text) if known.is_symbol(m[1], ZEBRAFISH))
        yield from (Form(*match.span(1), match.span(1), needs="no span") for match in fish)
    yield from _full_names(text, known)
    yield from forms


def _moved(form: Form, by: int) -> Form:
    name = form.name and (form.name[0] + by, form.name[1] + by)
    return form._replace(start=form.start + by, end=form.end + by, name=name)


@lru_cache(maxsize=20_000)
def _in_word(word: str, known: KnownNames) -> tuple[Form, ...]:
    if len(word) > _LONGEST_WORD or not _UNUSUAL.search(word):
        return ()
    forms = list(_subunits(word, known))
    if not word.isalnum() or "Δ" in word:
        rules = _in_genotypes, _in_constructs, _worm_names, _fly_symbols
        forms[:0] = (form for rule in rules for form in rule(word, known))
    forms += (Form(*m.span(), m.span()) for m in _FACTOR.finditer(word) if known(m[0]))
    forms += (Form(*m.span(), m.span(1), "protein") for m in _HISTONE_MARK.finditer(word))
    for start, end, is_sure in systematic_names(word) if len(word) > 4 else ():
        forms.append(Form(start, end, (start, end), needs="" if is_sure else "a span"))
    return tuple(forms)


def _in_genotypes(word: str, known: KnownNames) -> Iterator[Form]:
    """`cdc15-2`, `rad52Δ`, `ΔrecA`, `Atg7fl/fl` and `tau-P301L`."""
    for match in _MUTANT.finditer(word):
        gene, name = match[match.lastindex or 0], match.span(match.lastindex or 0)
        if not _NO_NAME.fullmatch(gene) and (known.is_symbol(gene) or known(gene, HUMAN)):
            yield Form(*name, name, needs="no span")


def _in_constructs(word: str, known: KnownNames) -> Iterator[Form]:
    """`elav-Gal4`, `UAS-yki`, `Alb-Cre` and `Tg(fli1a:EGFP)`."""
    for match in _PART.finditer(word):
        before = word[: match.start()]
        is_part = (
            (DRIVEN.match(word, match.end()) and (match[0].islower() or ">" not in word))
            or _RESPONDER.search(before)
            or (word.startswith(":", match.end()) and _TRANSGENE.search(before))
        )
        if is_part and not _NO_NAME.fullmatch(match[0]) and known(match[0]):
            yield Form(*match.span(), match.span(), needs="no span")


def _worm_names(word: str, known: KnownNames) -> Iterator[Form]:
    """Without the `P` of a promoter, but with the prefix of a species."""
    for match in _WORM.finditer(word):
        if SPECIES_PREFIX.match(match[0]):
            yield Form(*match.span(), (match.start(), match.end(1)))
        elif _WORM_CONTEXT.match(word, match.end(1)):
            yield Form(*match.span(), match.span(1))
        elif known.is_symbol(match[1], WORM):
            yield Form(*match.span(), match.span(1), needs="worms")


def _subunits(word: str, known: KnownNames) -> Iterator[Form]:
    """In `SCFCdc4` the gene is Cdc4. `SCF` alone is a growth factor, and `APC/C` is not APC."""
    for match in _SUBUNIT.finditer(word):
        if match[1] and known(match[1]) and not known(match[0]):
            yield Form(*match.span(), match.span(1), "protein")
        elif match[0] == "APC/C":
            yield Form(*match.span(), None)


def _fly_symbols(word: str, known: KnownNames) -> Iterator[Form]:
    """`Su(H)`, `l(2)gl` and `mt:ND2`: the longest that is known, since an allele may follow."""
    for match in _BRACKETED.finditer(word):
        start, shortest = match.start(), match.start() + match[0].find(")")
        ends = range(match.end(), max(shortest, start + 3), -1)
        end = next((e for e in ends if word[e - 1] != "-" and known(word[start:e], FLY)), None)
        if end and not word[end : end + 1].islower():
            yield Form(start, end, (start, end))
        else:
            yield Form(*match.span(), match.span(), needs="a span")


def _bacterial_names(text: str, known: KnownNames) -> Iterator[Form]:
    """`spoT` and `SpoT`, and within a sentence a protein of three letters, such as `Hfq`."""
    for match in _BACTERIAL.finditer(text):
        if any(known.is_symbol(match[0], tax_id) for tax_id in BACTERIA):
            kind: Kind = "gene" if match[0][0].islower() else "protein"
            yield Form(*match.span(), match.span(), kind, needs="no span")


def _full_names(text: str, known: KnownNames) -> Iterator[Form]:
    """A name of three words or more with its number, which may begin with another gene's name."""
    for match in _NUMBER.finditer(text):
        if not _NAME_ENDING.search(text, max(0, match.start() - 15), match.start()):
            continue
        words = _WORD_START.finditer(text, max(0, match.start() - 100), match.start())
        for start in [word.start() for word in words][-_LONGEST_NAME:]:
            name = text[start : match.end()]
            if name.count(" ") + name.count("-") > 2 and "(" not in name and known(name):
                yield Form(start, match.end(), (start, match.end()), "protein")
                break
