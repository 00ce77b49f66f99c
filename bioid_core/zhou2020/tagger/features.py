"""What the published recognizer is told about each token, beyond the shipped one's features."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import ClassVar, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from bioid_core.networks.vocabulary import ALPHABET_SIZE, PADDING
from bioid_core.recognizer.encoders import CHARACTER_WIDTH, Encoder, Inputs, Table
from bioid_core.recognizer.features import FEATURES, Feature, Featurizer, Reading
from bioid_core.recognizer.knowledge import Classes, Phrases
from bioid_core.recognizer.tokenizing import Numbers, Tokens
from bioid_core.text.tokens import tokenize
from bioid_core.zhou2020.embeddings.context import Context, LayerMix
from bioid_core.zhou2020.tagger.linguistic import CHUNKS, PARTS_OF_SPEECH, linguistic_tags


class MixedLayers(Encoder):
    def __init__(self, context: Context) -> None:
        super().__init__(context.encoder.width)
        self.mix = LayerMix(context.encoder.layer_count)

    def forward(self, values: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        return cast(torch.Tensor, self.mix(values))


class RecurrentSpeller(Encoder):
    def __init__(self, width: int) -> None:
        super().__init__(width // 2 * 2)
        self.characters = nn.Embedding(ALPHABET_SIZE, CHARACTER_WIDTH, padding_idx=PADDING)
        self.reader = nn.LSTM(CHARACTER_WIDTH, width // 2, batch_first=True, bidirectional=True)

    def forward(self, values: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        forward, backward = self.reader(self.characters(values))[0].chunk(2, 2)
        lasts = (values != PADDING).sum(1) - 1
        spelled = torch.cat([forward[torch.arange(len(lasts)), lasts], backward[:, 0]], 1)
        return spelled.float().index_select(0, inputs["spelling_of"])


def longest_names(phrases: Phrases, classes: Classes) -> Numbers:
    """0, 1 and 2 for outside, beginning and inside the longest names, left to right."""
    found = np.flatnonzero(classes)
    ends = dict(zip(phrases.firsts[found].tolist(), phrases.lasts[found].tolist(), strict=True))
    tags = np.zeros(phrases.token_count, dtype=np.int64)
    for first, last in sorted(ends.items()):
        if not tags[first]:
            tags[first], tags[first + 1 : last + 1] = 1, 2
    return tags


def _starts_by_caption(tokens: Tokens) -> list[tuple[str, Numbers]]:
    return [
        (caption.text, tokens.starts[first:after])
        for caption, (first, after) in zip(tokens.captions, pairwise(tokens.firsts), strict=True)
    ]


def _linguistic(reading: Reading) -> Numbers:
    tags = starmap(linguistic_tags, _starts_by_caption(reading.tokens))
    return np.array([tag for each in tags for tag in each])


def _context_of(model: Featurizer) -> Context:
    assert isinstance(model, TaggerFeaturizer)
    assert model.context
    return model.context


def _layers(reading: Reading) -> NDArray[np.float16]:
    """A language model knows only the flat tokens; a finer one gets the state of its own."""
    rows = []
    for text, starts in _starts_by_caption(reading.tokens):
        own = np.searchsorted([token.start for token in tokenize(text)], starts, "right") - 1
        rows.append(_context_of(reading.model).layers(text).numpy()[own])
    return np.concatenate(rows)


@dataclass(frozen=True, kw_only=True)
class TaggerFeaturizer(Featurizer):
    context: Context | None

    catalogue: ClassVar[Mapping[str, Feature]] = FEATURES | {
        "parts_of_speech": Feature(
            lambda r: _linguistic(r)[:, 0], lambda _: Table(len(PARTS_OF_SPEECH), 25)
        ),
        "chunks": Feature(lambda r: _linguistic(r)[:, 1], lambda _: Table(len(CHUNKS), 10)),
        "longest_names": Feature(
            lambda r: longest_names(r.phrases, r.gene_names), lambda _: Table(3, 15)
        ),
        "character_bilstm": Feature(
            FEATURES["character_cnn"].values, lambda m: RecurrentSpeller(m.settings.character_width)
        ),
        "context": Feature(_layers, lambda m: MixedLayers(_context_of(m))),
    }
