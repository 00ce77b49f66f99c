"""Completes the recognizer's spans by the rules of nomenclature."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.names.nomenclature.forms import Form, forms_in
from bioid_core.linker.names.nomenclature.known import ZEBRAFISH, KnownNames, known_names
from bioid_core.linker.names.nomenclature.lists import SLASHED, later_members
from bioid_core.linker.names.nomenclature.organisms import systematic
from bioid_core.linker.names.nomenclature.variants import MARK, MUTATION
from bioid_core.linker.names.nomenclature.words import END, TAG, WORDS, Place, plain
from bioid_core.recognizer.spans import FoundSpan, add_free
from bioid_core.text.captions import Caption

_FORM_CONFIDENCE = 0.97
_NUMERALS = "I II III IV V VI VII VIII IX X XI XII XIII XIV".split()

_LIST_GOES_ON = re.compile(
    r"(?: ?[/&] ?|,? (?:and|or|and/or|to) |, ?|-)-?[^\W_]{1,4}(?![A-Za-z0-9])"
)
_LIST_INSIDE = re.compile(rf"{SLASHED.pattern}$|(?<=[A-Za-z]\d)-\d\d?$")
_BROKEN_OFF = re.compile(rf"(?: - ?|- )(?:\d{{1,3}}[A-Za-zα-ω]?|[α-ω]\d?){END}(?![.,]\d)")
_NUMERAL = re.compile(rf"[ -]({'|'.join(_NUMERALS)})([α-ω]?){END}")
_NAME_GOES_ON = re.compile(
    rf"(?:[ -][a-z]+){{1,3}}[ -]{WORDS['name_endings']}{END}|[ -](?:receptor|ligand){END}"
)
_GLUED_VARIANT = re.compile(rf"(?<=\w{{3}})(?:{MUTATION}|{MARK}|(?<=\b[a-z]{{3}}[A-Z])\d+)$")
_FISH_ALLELE, _MUTANT = re.compile(r"(?<=\w{3})([a-z]{1,3})\d+$"), re.compile(r"/| mutant")
_PROMOTER = re.compile(
    rf"(?:[Pp]ro|p|P(?=[a-z]{{3}}[-\dA-Z]|{WORDS['yeast_promoters']}))(\w.+)|(.+[A-Z\d])(?:pro|p)"
)
_DOMAIN, _OF_PLANTS = re.compile(WORDS["domains"]), re.compile(WORDS["of_plants"])
_WITH_DOMAIN = re.compile(rf"(?<=\w\w)[ -]{WORDS['domains']}$")
_CALLED_DOMAIN = re.compile(r" domain| of [A-Z]|\) of [A-Z]")
_NO_GENE, _TAG = re.compile(WORDS["no_genes"]), re.compile(TAG)
_NEVER_GENE = re.compile(rf"{WORDS['never_genes']}|(?=.\d\d){MUTATION}")
_SILENCER = re.compile(r"(?:amiR-|ami|s[ihg])(?=[A-Z])")
_STRAIN, _OF_WORMS = re.compile(r"[A-Z]{2}\d{3,4}"), re.compile(WORDS["of_worms"] + "|strain")
_PARALOG = re.compile(rf"(?<=[A-Z\d]);\d{{1,2}}{END}")
_IN_CONSTRUCT = re.compile(r"[:>]|-(?![a-z]{5})")


def mend_spans(caption: Caption, spans: Sequence[FoundSpan], kb: KnowledgeBase) -> list[FoundSpan]:
    """The spans in reading order, none overlapping. Those that are added have no role yet."""
    text, known = plain(caption.text), known_names(kb)
    spans = _with_forms(spans, [_before_superscript(caption, f) for f in forms_in(text, known)])
    mended: list[FoundSpan] = []
    listed: list[FoundSpan] = []
    for span in spans:
        if (listed and span.start < listed[-1].end) or _is_no_gene(text, span, mended[-1:], known):
            continue
        span = _completed(text, _trimmed(text, span, known), known)
        first, *later = _as_list(caption, text, span, known) or [span]
        mended.append(first)
        listed += later
    return add_free([], sorted(mended + listed))


def _before_superscript(caption: Caption, form: Form) -> Form:
    """`D112` with a raised `3.32` only looks like a worm's gene."""
    if form.name:
        start, end = form.name
        if (raised := Place.of(caption, start, end).raised) and start + raised[0] < end:
            return form._replace(name=(start, start + raised[0]), needs="a span")
    return form


def _with_forms(spans: Sequence[FoundSpan], forms: Sequence[Form]) -> list[FoundSpan]:
    """A form takes the place of the spans that it overlaps."""
    kept = sorted(spans)
    for form in forms:
        first = bisect_right(kept, form.start, key=lambda span: span.end)
        after = bisect_left(kept, form.end, key=lambda span: span.start)
        inside = kept[first:after]
        if (form.needs == "a span" and not inside) or (form.needs == "no span" and inside):
            continue
        del kept[first:after]
        if form.name:
            confidence = max([_FORM_CONFIDENCE, *(span.confidence for span in inside)])
            like = inside[-1] if inside else FoundSpan(0, 0, form.kind)
            kept.insert(first, FoundSpan(*form.name, like.kind, confidence, like.role))
    return kept


def _is_no_gene(
    text: str, span: FoundSpan, previous: Sequence[FoundSpan], known: KnownNames
) -> bool:
    """A strain, a bare mutation, a domain of the gene before it, or a part such as `35S::`."""
    name = text[span.start : span.end]
    if _NEVER_GENE.fullmatch(name):
        return not known(name)
    if _STRAIN.fullmatch(name) and not known(name) and not systematic(name):
        return _OF_WORMS.search(text) is not None
    if _DOMAIN.fullmatch(name):
        return _CALLED_DOMAIN.match(text, span.end) is not None or any(
            text[each.end : span.start] in ("", "-", " ", "(", " (")
            and not _TAG.fullmatch(text, each.start, each.end)
            for each in previous
        )
    return bool(_IN_CONSTRUCT.match(text, span.end) and _NO_GENE.fullmatch(name))


def _trimmed(text: str, span: FoundSpan, known: KnownNames) -> FoundSpan:
    """Down to the gene, where the span has more and is no gene's name as it stands."""
    name = text[span.start : span.end]
    is_promoter = text.startswith(":", span.end) or (
        name[0] == "P" and text.startswith("-", span.end)
    )
    if (reagent := _SILENCER.match(name)) and not known(name) and known(name[reagent.end() :]):
        return span._replace(start=span.start + reagent.end())
    if name.isalpha() and not is_promoter:
        return span
    gene, _, number = name.rpartition("-")
    if number.isdigit() and known.is_plant_allele(name) and _OF_PLANTS.search(text):
        return span._replace(end=span.start + len(gene))
    parts = [(0, m.start()) for m in (_WITH_DOMAIN.search(name), _GLUED_VARIANT.search(name)) if m]
    if is_promoter and (promoter := _PROMOTER.fullmatch(name)):
        parts.append(promoter.span(promoter.lastindex or 0))
    if name.islower() and (allele := _FISH_ALLELE.search(name)) and _MUTANT.match(text, span.end):
        genes = (name[:end] for end in range(allele.end(1) - 1, allele.start() - 1, -1))
        parts += ((0, len(gene)) for gene in genes if known.is_symbol(gene, ZEBRAFISH))
    for start, end in parts:
        if not known(name) and known(name[start:end]):
            return span._replace(start=span.start + start, end=span.start + end)
    return span


def _completed(text: str, span: FoundSpan, known: KnownNames) -> FoundSpan:
    """With the rest of a known name, as in `IL - 6`, `lamin A/C`, `EGF receptor` and `COX IV`."""
    name = text[span.start : span.end]
    if (rest := _BROKEN_OFF.match(text, span.end)) and known(name + rest[0]):
        return span._replace(end=rest.end())
    if rest := _PARALOG.match(text, span.end):  # Plants have CYCD3;1.
        return span._replace(end=rest.end())
    if (rest := SLASHED.match(text, span.end)) and known.is_written(name + rest[0]):
        return span._replace(end=rest.end())
    if (rest := _NAME_GOES_ON.match(text, span.end)) and known(name + rest[0]):
        return span._replace(end=rest.end())
    if name[-3:].isalpha() and (rest := _NUMERAL.match(text, span.end)):
        arabic = f"{name}{_NUMERALS.index(rest[1]) + 1}{rest[2]}"
        # Behind a short symbol, one letter is more often something else.
        if len(name + rest[1]) > 4 and (known(name + rest[0]) or known(arabic)):
            return span._replace(end=rest.end())
    return span


def _as_list(caption: Caption, text: str, span: FoundSpan, known: KnownNames) -> list[FoundSpan]:
    """A span for each member, if a list begins with the span or inside it."""
    inside = _LIST_INSIDE.search(text, span.start + 2, span.end)
    end = inside.start() if inside else span.end
    if not _LIST_GOES_ON.match(text, end):
        return []
    place = Place.of(caption, span.start, end)
    if place.raised or (inside and known.is_written(text[span.start : span.end])):
        return []
    later = later_members(place, caption.text[end] in "–‒−", known)
    members = [span._replace(start=end + first, end=end + after) for first, after in later]
    return [span._replace(end=end), *members] if members else []
