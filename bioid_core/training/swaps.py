"""Swaps a training text's names for others of the same shape, so that context must be learned."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase
from typing import TypeVar

from bioid_core.kb.base import KnowledgeBase
from bioid_core.text.captions import Annotation, Caption, Entity

Labelled = TypeVar("Labelled", Annotation, Entity)

_SYMBOL = re.compile(r"[A-Za-z][A-Za-z0-9-]{1,11}")
# Real articles have names that the knowledge base lacks, so some replacements are misspelled.
_INVENTED_SHARE = 0.15


def _shape(name: str) -> str:
    """`Atg5` and `Rab7a` are alike, and differ from `ATG5`, `atg-5` and `Parkin`."""
    classes = re.sub("[0-9]", "0", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", name)))
    return f"{classes[:2]} {'0' in classes} {'-' in classes} {len(name) > 6}"


class NameSwapper:
    def __init__(self, kb: KnowledgeBase, seen: Iterable[str]) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)
        for name in sorted({*seen, *kb.studied_names()}):
            if _SYMBOL.fullmatch(name):
                self._names[_shape(name)].append(name)

    def swap(
        self, captions: Sequence[Caption], share: float, chance: random.Random
    ) -> list[Caption]:
        """A name gets one replacement in all the captions. Tags and reporters are kept."""
        names = {c.text[a.start : a.end] for c in captions for a in c.annotations if a.identifiers}
        chosen = {
            name: self._other(name, chance)
            for name in sorted(names)
            if _SYMBOL.fullmatch(name) and chance.random() < share
        }
        return [rewrite(caption, chosen) for caption in captions]

    def _other(self, name: str, chance: random.Random) -> str:
        other = chance.choice(self._names.get(_shape(name)) or [name])
        if chance.random() < _INVENTED_SHARE:
            at = chance.randrange(min(3, len(other)))
            if other[at].isalpha():
                letter = chance.choice(ascii_uppercase if other[at].isupper() else ascii_lowercase)
                other = other[:at] + letter + other[at + 1 :]
        return other


def rewrite(caption: Caption, chosen: dict[str, str]) -> Caption:
    parts, shifts, done = [], [], 0
    for annotation in sorted(caption.annotations, key=lambda each: each.start):
        name = caption.text[annotation.start : annotation.end]
        if name in chosen and annotation.start >= done:
            parts += [caption.text[done : annotation.start], chosen[name]]
            shifts.append((annotation.end, len(chosen[name]) - len(name)))
            done = annotation.end
    if not parts:
        return caption

    def moved(span: Labelled) -> Labelled:
        start, end = (
            place + sum(shift for at, shift in shifts if at <= place)
            for place in (span.start, span.end)
        )
        return replace(span, start=start, end=end)

    return replace(
        caption,
        text="".join(parts) + caption.text[done:],
        annotations=tuple(map(moved, caption.annotations)),
        other_entities=tuple(map(moved, caption.other_entities)),
    )
