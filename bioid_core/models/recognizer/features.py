"""Turns captions into the recognizer's input."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap
from operator import itemgetter
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from bioid_core.kb.base import KnowledgeBase
from bioid_core.models.embeddings.context import Context
from bioid_core.models.embeddings.vocabulary import Vocabulary, spell
from bioid_core.models.recognizer.knowledge import NameMatches
from bioid_core.models.recognizer.layout import lay_out
from bioid_core.models.recognizer.linguistic import linguistic_tags
from bioid_core.models.recognizer.settings import RecognizerSettings
from bioid_core.text.tokens import Token, tokenize

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Features:
    tokens: list[list[Token]]
    """For each caption."""
    tensors: dict[str, torch.Tensor]
    """Most have a row for each token, counted through all captions."""


def number(keys: Iterable[Key]) -> tuple[list[Key], NDArray[np.int64]]:
    """The distinct keys in order of appearance, and each key's place among them."""
    keys = list(keys)
    places = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    return list(places), np.fromiter(map(places.__getitem__, keys), np.int64, len(keys))


@dataclass(frozen=True)
class Featurizer:
    settings: RecognizerSettings
    words: Vocabulary
    whole_words: Vocabulary
    kb: KnowledgeBase
    context: Context | None

    def __call__(self, articles: Sequence[Sequence[str]]) -> Features:
        texts = [text for article in articles for text in article]
        captions = [tokenize(text) for text in texts]
        tokens = [token for caption in captions for token in caption]
        owners = [owner for owner, article in enumerate(articles) for _ in article]
        # Twins have the same text and are cut from the same word; each is described once.
        twins, twin_of = number(map(itemgetter(2, 3), tokens))
        spellings, spelling_of = number(text for text, _ in twins)
        spelling_of = spelling_of[twin_of]
        pools, pool_of = number(starmap(_pool, twins))
        pool_of = pool_of[twin_of] + len(pools) * np.repeat(owners, list(map(len, captions)))
        starts = np.array([token.start for token in tokens])
        touches = starts[1:] == np.array([token.end for token in tokens[:-1]])
        arrays = {
            "grid": lay_out(captions),
            "spellings": spell(spellings),
            "spelling_of": spelling_of,
            "words": self.words.numbers(text.lower() for text in spellings)[spelling_of],
            "whole_words": self.whole_words.numbers(word.lower() for _, word in twins)[twin_of],
            "touches": np.stack([np.r_[False, touches], np.r_[touches, False]], 1),
            "pool_of": number(pool_of.tolist())[1],
            "twin_of": twin_of,
        }
        if self.settings.knowledge != "none":
            matches = NameMatches(captions, self.kb.lexicons)
            longest = self.settings.knowledge == "longest"
            arrays["knowledge"] = matches.longest() if longest else matches.flags()
        if self.settings.linguistic:
            pairs = zip(texts, captions, strict=True)
            arrays["linguistic"] = np.array([t for pair in pairs for t in linguistic_tags(*pair)])
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        if self.context:
            tensors["context"] = torch.cat([self.context.layers(text) for text in texts])
        return Features(captions, tensors)


def _pool(text: str, word: str) -> str:
    """Tokens with one key share what the article says of them. Short ones need their word."""
    return text.lower() if len(text) > 2 else f"{text} {word}".lower()
