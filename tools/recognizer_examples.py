"""Generates annotated captions that teach the recognizer each organism's nomenclature."""

import random
import re
import tomllib
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.names.nomenclature.organisms import systematic
from bioid_core.recognizer.training.name_swaps import rewrite
from bioid_core.text.captions import Annotation, Caption, Kind
from bioid_core.text.markup import Markup, Style

GENERATED = "\0generated"
"""How their articles' names begin."""

_CHOICES = {
    section: {word: re.split(r" \|\s", text.strip("\n")) for word, text in words.items()}
    for section, words in tomllib.loads(
        Path(__file__).with_suffix(".toml").read_text("utf-8")
    ).items()
}
_PART = re.compile(r"\[(=?\w+):(\w+)\]|[_^]\{|.")
_SYMBOL = re.compile(r"[A-Za-z][\w().-]{1,10}")
_FULL_NAME = re.compile(r"(?!.*(?:unchar|predicted|putative|RIKEN|pseudo))[\w -]{12,60}")
_CAPTIONS_AN_ARTICLE = 4
_WORM, _PLANT = 6239, 3702


class Names:
    """An organism's genes, in each way that a template can ask for."""

    def __init__(self, tax_id: int, entries: Sequence[Entry], words: Container[str]) -> None:
        genes = [e for e in entries if e.swissprot and _SYMBOL.fullmatch(e.symbol)]
        genes = [e for e in genes if e.symbol.lower() not in words and not systematic(e.symbol)]
        symbols = [entry.symbol for entry in genes]
        is_upper = tax_id in (_WORM, _PLANT, 9606)
        self.of = {
            "gene": symbols,
            "mutant": [each.lower() for each in symbols],
            "protein": [
                each.upper()
                if is_upper
                else each[0].upper() + each[1:].lower()
                if each.isupper()
                else each[0].upper() + each[1:]
                for each in symbols
            ],
            "locus": [n for e in entries for n in (e.symbol, *e.synonyms) if systematic(n)]
            or symbols,
            "full": [e.name for e in genes if _FULL_NAME.fullmatch(e.name)] or symbols,
        }


def generated_captions(
    kb: KnowledgeBase, real: Sequence[Caption], words: Container[str], count: int, seed: int
) -> Iterator[Caption]:
    """About `count`: three in four from templates, and the rest real ones with other names.

    A symbol among the common `words`, as the fly's `not` is, would only mislead.
    """
    chance = random.Random(seed)
    organisms = [section for section in _CHOICES if section != "all"]
    linked = [
        c for c in real if c.complete is not False and any(a.identifiers for a in c.annotations)
    ]
    for organism in organisms:
        names = Names(int(organism), list(kb.entries([int(organism)])), words)
        choices = _CHOICES["all"] | _CHOICES[organism]
        choices["Animals"] = [each[0].upper() + each[1:] for each in choices["animals"]]
        for number in range(count // len(organisms)):
            if number % _CAPTIONS_AN_ARTICLE:
                caption = _filled(_expanded("<legend>", choices, chance), names, chance)
            else:
                caption = _renamed(chance.choice(linked), names, chance)
            article = f"{GENERATED} {organism} {number // _CAPTIONS_AN_ARTICLE}"
            yield replace(caption, article=article, other_entities=(), complete=True)


def _expanded(template: str, choices: dict[str, list[str]], chance: random.Random) -> str:
    def chosen(match: re.Match[str]) -> str:
        return _expanded(chance.choice(choices[match[1]]), choices, chance)

    return re.sub(r"<(\w+)>", chosen, template)


def _filled(template: str, names: Names, chance: random.Random) -> Caption:
    text, annotations, markup = "", [], []
    opened: list[tuple[int, Style]] = []
    for part in _PART.finditer(template.strip("| ")):
        if way := part[1]:
            name = way[1:] if way[0] == "=" else chance.choice(names.of[way])
            kind: Kind = "gene" if way in ("gene", "mutant", "locus") else "protein"
            annotations.append(Annotation(len(text), len(text + name), kind, (), {"role": part[2]}))
            text += name
        elif part[0] in ("_{", "^{"):
            opened.append((len(text), "italic" if part[0] == "_{" else "sup"))
        elif part[0] == "}":
            start, style = opened.pop()
            markup.append(Markup(start, len(text), style))
        else:
            text += {"#": chance.choice("123456789"), "⟦": "[", "⟧": "]"}.get(part[0], part[0])
    return Caption(
        id="", article="", text=text, annotations=tuple(annotations), markup=tuple(sorted(markup))
    )


def _renamed(caption: Caption, names: Names, chance: random.Random) -> Caption:
    chosen = {}
    for each in caption.annotations:
        stands_alone = not (caption.text[each.start - 1 : each.start] + " ")[0].isalnum()
        ways = [each.kind] * 8 + ["locus", "full" if stands_alone else each.kind]
        if each.identifiers:
            chosen[caption.text[each.start : each.end]] = chance.choice(
                names.of[chance.choice(ways)]
            )
    return rewrite(caption, chosen)
