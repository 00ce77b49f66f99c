"""Swaps a training text's names for others of the same shape, so that context must be learned."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from string import ascii_lowercase, ascii_uppercase
from typing import TypeVar

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.markup import Markup

Labelled = TypeVar("Labelled", Annotation, Entity)

_SYMBOL = re.compile(r"[A-Za-z][A-Za-z0-9-]{1,11}")
# Real articles have names that the knowledge base lacks, so some replacements are misspelled.
_INVENTED_SHARE = 0.15


def _shape(name: str) -> str:
    """`Atg5` and `Rab7a` are alike, and differ from `ATG5`, `atg-5` and `Parkin`."""
    classes = re.sub("[0-9]", "0", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", name)))
    return f"{classes[:2]} {'0' in classes} {'-' in classes} {len(name) > 6}"


def _swappable(caption: Caption) -> Iterator[tuple[str, str]]:
    """Names with their types. Tags, reporters and loading controls are known by name alone."""
    genes = (
        ("gene", each.start, each.end)
        for each in caption.annotations
        if each.identifiers and each.details.get("role") not in ("reporter", "normalizing")
    )
    others = ((each.type, each.start, each.end) for each in caption.other_entities)
    for kind, start, end in chain(genes, others):
        name = caption.text[start:end]
        # Codes such as MG132 and U2OS look like genes, so they too must be told by context.
        is_code = kind in ("cell", "molecule") and name[1:] != name[1:].lower()
        if (kind == "gene" or is_code) and _SYMBOL.fullmatch(name):
            yield kind, name


class NameSwapper:
    def __init__(self, kb: KnowledgeBase, captions: Iterable[Caption]) -> None:
        names = {("gene", name) for name in kb.studied_names() if _SYMBOL.fullmatch(name)}
        names.update(*map(_swappable, captions))
        self._names: dict[tuple[str, str], list[str]] = defaultdict(list)
        for kind, name in sorted(names):
            self._names[kind, _shape(name)].append(name)

    def swap(
        self, captions: Sequence[Caption], share: float, chance: random.Random
    ) -> list[Caption]:
        """A name gets one replacement in all the captions."""
        chosen = {
            name: self._other(kind, name, chance)
            for kind, name in sorted({each for caption in captions for each in _swappable(caption)})
            if chance.random() < share
        }
        return [rewrite(caption, chosen) for caption in captions]

    def _other(self, kind: str, name: str, chance: random.Random) -> str:
        other = chance.choice(self._names.get((kind, _shape(name))) or [name])
        if chance.random() < _INVENTED_SHARE:
            at = chance.randrange(min(3, len(other)))
            if other[at].isalpha():
                letter = chance.choice(ascii_uppercase if other[at].isupper() else ascii_lowercase)
                other = other[:at] + letter + other[at + 1 :]
        return other


def rewrite(caption: Caption, chosen: dict[str, str]) -> Caption:
    """With other names in its labelled spans. Spans and markup move along."""
    parts, changes, done = [], [], 0
    spans = [(each.start, each.end) for each in caption.annotations]
    spans += [(each.start, each.end) for each in caption.other_entities]
    for start, end in sorted(spans):
        name = caption.text[start:end]
        if name in chosen and start >= done:
            parts += [caption.text[done:start], chosen[name]]
            changes.append((start, end, len(chosen[name]) - len(name)))
            done = end
    if not parts:
        return caption

    def moved(place: int) -> int:
        """A place inside a name goes to its end."""
        place = next((end for start, end, _ in changes if start < place < end), place)
        return place + sum(shift for _, end, shift in changes if end <= place)

    def shifted(span: Labelled) -> Labelled:
        return replace(span, start=moved(span.start), end=moved(span.end))

    markup = (Markup(moved(start), moved(end), style) for start, end, style in caption.markup)
    return replace(
        caption,
        text="".join(parts) + caption.text[done:],
        annotations=tuple(map(shifted, caption.annotations)),
        other_entities=tuple(map(shifted, caption.other_entities)),
        markup=tuple(each for each in markup if each.start < each.end),
    )
