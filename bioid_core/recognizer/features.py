"""What the recognizer is told about each token. A new feature is one more entry of FEATURES."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.lexicon import Lexicon
from bioid_core.networks.vocabulary import Vocabulary, spell
from bioid_core.recognizer.encoders import Encoder, Flags, Speller, Table
from bioid_core.recognizer.knowledge import NO_NAMES, PLACE_COUNT, Classes, Phrases
from bioid_core.recognizer.layout import lay_out
from bioid_core.recognizer.settings import Blueprint, RecognizerSettings
from bioid_core.recognizer.tokenizing import Numbers, Tokens
from bioid_core.support.numbering import number
from bioid_core.text.captions import Caption

Noise = Callable[[Phrases, Classes], Classes]
"""Changes what the knowledge base says of the phrases."""

# These are fixed by the trained weights, whatever classes a lexicon comes to have.
_GENE_CLASSES, _ENTITY_CLASSES, _REMEMBERED_CLASSES = 6, 3, 8


@dataclass(frozen=True)
class Features:
    tokens: Tokens
    tensors: dict[str, torch.Tensor]
    """Most have a row for each token."""


@dataclass(frozen=True)
class Reading:
    """Some captions, with the work on them that several features share."""

    model: "Featurizer"
    tokens: Tokens
    noise: Noise | None

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.tokens)

    @cached_property
    def gene_names(self) -> Classes:
        classes = self.phrases.classes_in(self.model.kb.lexicons["folded"])
        return self.noise(self.phrases, classes) if self.noise else classes


def _words(reading: Reading) -> Numbers:
    tokens = reading.tokens
    return reading.model.words.numbers(map(str.lower, tokens.spellings))[tokens.spelling_of]


def _whole_words(reading: Reading) -> Numbers:
    words = (word.lower() for _, word in reading.tokens.twins)
    return reading.model.whole_words.numbers(words)[reading.tokens.twin_of]


def _spellings(reading: Reading) -> Numbers:
    return spell(reading.tokens.spellings)


def _touches(reading: Reading) -> NDArray[np.bool_]:
    touches = reading.tokens.starts[1:] == reading.tokens.ends[:-1]
    return np.stack([np.r_[False, touches], np.r_[touches, False]], 1)


def _gene_names(reading: Reading) -> NDArray[np.uint8]:
    """Three ways to match: folded, with letter case, and as whole words."""
    phrases, folded = reading.phrases, reading.gene_names
    found, cased = np.flatnonzero(folded), np.zeros_like(folded)
    cased[found] = reading.model.kb.lexicons["cased"].look_up(phrases.cased[found])
    ways = folded, cased & folded, folded * phrases.whole
    return np.hstack([phrases.flags(classes, _GENE_CLASSES) for classes in ways])


def _entity_names(reading: Reading) -> NDArray[np.uint8]:
    """Cell lines, organisms, and families of genes."""
    phrases = reading.phrases
    classes = phrases.classes_in(reading.model.kb.lexicons.get("entities", NO_NAMES))
    return phrases.flags(classes * phrases.whole, _ENTITY_CLASSES)


def _remembered_names(reading: Reading) -> NDArray[np.uint8]:
    classes = reading.phrases.classes_in(reading.model.remembered)
    return reading.phrases.flags(classes, _REMEMBERED_CLASSES)


def _markup(reading: Reading) -> NDArray[np.bool_]:
    """Upright type says something only in an article that has italics."""
    tokens = reading.tokens
    italic = tokens.styled("italic")
    has_italics = np.bincount(tokens.article_of, italic)[tokens.article_of] > 0
    return np.stack([italic, has_italics, tokens.styled("sup"), tokens.styled("sub")], 1)


class Feature(NamedTuple):
    values: Callable[[Reading], NDArray[Any]]
    encoder: Callable[["Featurizer"], Encoder]


FEATURES = {
    "words": Feature(_words, lambda m: Table(len(m.words), m.settings.word_width)),
    "whole_words": Feature(
        _whole_words, lambda m: Table(len(m.whole_words), m.settings.whole_word_width)
    ),
    "character_cnn": Feature(_spellings, lambda m: Speller(m.settings.character_width)),
    "touches": Feature(_touches, lambda _: Flags(2)),
    "gene_names": Feature(_gene_names, lambda _: Flags(3 * PLACE_COUNT * _GENE_CLASSES)),
    "entity_names": Feature(_entity_names, lambda _: Flags(PLACE_COUNT * _ENTITY_CLASSES)),
    "remembered_names": Feature(
        _remembered_names, lambda _: Flags(PLACE_COUNT * _REMEMBERED_CLASSES)
    ),
    "markup": Feature(_markup, lambda _: Flags(4)),
}
"""A stored model depends on what each name does, so a changed feature needs a new name."""


@dataclass(frozen=True, kw_only=True)
class Featurizer:
    settings: RecognizerSettings
    blueprint: Blueprint
    words: Vocabulary
    whole_words: Vocabulary
    remembered: Lexicon
    """What the training captions' curators took each name for."""
    kb: KnowledgeBase

    catalogue: ClassVar[Mapping[str, Feature]] = FEATURES

    def __call__(
        self,
        articles: Sequence[Sequence[Caption]],
        noise: Noise | None = None,
        *,
        plain: Collection[str] = (),
        apart: bool = False,
    ) -> Features:
        tokens = Tokens(articles, self.blueprint.tokenizer, plain)
        reading = Reading(self, tokens, noise)
        pool_of = number(starmap(_pool, tokens.twins))[1]

        def within_articles(groups: Numbers) -> Numbers:
            return np.unique(tokens.article_of << 32 | groups, return_inverse=True)[1]

        arrays = {
            "grid": lay_out(tokens, apart=apart),
            "spelling_of": tokens.spelling_of,
            "pool_of": within_articles(pool_of[tokens.twin_of]),
            "twin_of": within_articles(tokens.twin_of),
        }
        arrays |= {name: self.catalogue[name].values(reading) for name in self.blueprint.features}
        return Features(tokens, {name: torch.from_numpy(each) for name, each in arrays.items()})


def _pool(text: str, word: str) -> str:
    """Tokens with one key share what the article says of them. Short ones need their word."""
    return text.lower() if len(text) > 2 else f"{text} {word}".lower()
