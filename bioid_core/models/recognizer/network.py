"""The BiLSTM-CRF."""

from collections.abc import Mapping
from typing import NamedTuple, Self, cast

import torch
from torch import nn
from torchcrf import CRF

from bioid_core.models.embeddings.context import LayerMix
from bioid_core.models.embeddings.vocabulary import ALPHABET_SIZE, PADDING
from bioid_core.models.recognizer.decoding import ALLOWED, OUTSIDE, TAG_COUNT
from bioid_core.models.recognizer.features import Featurizer
from bioid_core.models.recognizer.knowledge import FLAG_COUNT
from bioid_core.models.recognizer.linguistic import CHUNKS, PARTS_OF_SPEECH
from bioid_core.models.recognizer.low_rank import LowRankLstm, narrowed

OTHER_CLASSES = ("none", "organism", "cell", "tissue", "compartment", "molecule", "other")

_CHARACTER_WIDTH = 32
_POS_WIDTH, _CHUNK_WIDTH, _KNOWLEDGE_WIDTH = 25, 10, 15
_POOLED_WIDTH = 63
_NOTHING_ODDS = 4.0


class Scores(NamedTuple):
    """A row for each token."""

    tags: torch.Tensor
    gene: torch.Tensor
    """The log-odds of gene against protein."""
    others: torch.Tensor


def pool(values: torch.Tensor, groups: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each row, the mean of its group's rows and their count."""
    counts = torch.bincount(groups)[:, None].float()
    sums = values.new_zeros(len(counts), values.shape[1]).index_add(0, groups, values)
    return (sums / counts).index_select(0, groups), counts[groups]


class Network(nn.Module):
    def __init__(self, featurizer: Featurizer) -> None:
        super().__init__()
        self.settings = settings = featurizer.settings
        self.tables = nn.ModuleDict()
        tables = {
            "words": (len(featurizer.words), settings.word_width),
            "whole_words": (len(featurizer.whole_words), settings.whole_word_width),
            "pos": (len(PARTS_OF_SPEECH), _POS_WIDTH * settings.linguistic),
            "chunks": (len(CHUNKS), _CHUNK_WIDTH * settings.linguistic),
            "knowledge": (3, _KNOWLEDGE_WIDTH * (settings.knowledge == "longest")),
        }
        for name, (size, width) in tables.items():
            if width:
                self.tables[name] = table = nn.Embedding(size, width)
                nn.init.normal_(table.weight, std=0.15)
        width = sum(width for _, width in tables.values()) + 2
        width += FLAG_COUNT * (settings.knowledge == "all")
        if settings.characters != "none":
            self.speller = _Speller(settings.characters, settings.character_width // 2 * 2)
            width += settings.character_width // 2 * 2
        if featurizer.context:
            self.mix = LayerMix(featurizer.context.encoder.layer_count)
            width += featurizer.context.encoder.width

        # CPU kernels are much faster on multiples of 32, so the input is filled up to one.
        self.filling = -width % 32
        hidden = settings.hidden_width
        widths = [width + self.filling] + [2 * hidden] * (settings.layers - 1)
        if settings.article_pooling:
            self.to_pool = nn.Linear(widths[-1], _POOLED_WIDTH)
            widths[-1] += _POOLED_WIDTH + 1
        self.lstms = nn.ModuleList(
            nn.LSTM(each, hidden, batch_first=True, bidirectional=True) for each in widths
        )
        self.spreads: list[torch.Tensor] = []
        """Of each LSTM's input in training, once that is known."""
        self._stand_ins: dict[int, LowRankLstm] = {}
        self.dense = nn.Linear(2 * hidden, hidden)
        self.output = nn.Linear(hidden, TAG_COUNT + 1 + len(OTHER_CLASSES))
        self.crf = CRF(TAG_COUNT, batch_first=True)
        with torch.no_grad():
            self.crf.transitions.copy_(torch.where(torch.from_numpy(ALLOWED), 0.0, -10.0))
            # Most tokens are nothing. Left to learn that, the first steps saturate the layers,
            # and a short run never finds a name.
            self.output.bias[[OUTSIDE, TAG_COUNT + 1]] = _NOTHING_ODDS

    def forward(self, inputs: Mapping[str, torch.Tensor]) -> Scores:
        # Between layers there is a row for each token; blanks exist only inside the LSTMs.
        grid = inputs["grid"].flatten()
        places = torch.argsort(grid)[int((grid < 0).sum()) :]
        states = self._embed(inputs)
        for layer, lstm in enumerate(self.lstms, 1):
            if self.settings.article_pooling and layer == len(self.lstms):
                means, counts = pool(self.to_pool(states).float().tanh(), inputs["pool_of"])
                states = torch.cat([states, means, 1 - 1 / counts], 1)
            if thin := self._narrowed(layer - 1):
                states, lstm = states.to(thin.projection.dtype) @ thin.projection, thin.lstm
            rows = states.new_zeros(len(grid), states.shape[1]).index_copy(0, places, states)
            read = lstm(rows.view(*inputs["grid"].shape, -1))[0]
            states = self._drop(read.flatten(0, 1).index_select(0, places))
            states = states.float() if thin else states
        scores = self.output(self.dense(states).tanh()).float()
        return Scores(scores[:, :TAG_COUNT], scores[:, TAG_COUNT], scores[:, TAG_COUNT + 1 :])

    def train(self, mode: bool = True) -> Self:
        self._stand_ins = {}
        return super().train(mode)

    def _narrowed(self, layer: int) -> LowRankLstm | None:
        lstm, rank = cast(nn.LSTM, self.lstms[layer]), self.settings.rank
        if not (
            torch.is_inference_mode_enabled() and self.spreads and 0 < 2 * rank <= lstm.input_size
        ):
            return None
        if layer not in self._stand_ins:
            self._stand_ins[layer] = narrowed(lstm, self.spreads[layer], rank)
        return self._stand_ins[layer]

    def _embed(self, inputs: Mapping[str, torch.Tensor]) -> torch.Tensor:
        numbers = dict(inputs)
        if self.settings.linguistic:
            numbers["pos"], numbers["chunks"] = inputs["linguistic"].T
        learned = [table(numbers[name]) for name, table in self.tables.items()]
        if self.settings.characters != "none":
            spelled = self.speller(inputs["spellings"]).float()
            learned.append(spelled.index_select(0, inputs["spelling_of"]))
        if "context" in inputs:
            learned.append(self.mix(inputs["context"]))
        touches = inputs["touches"].float()
        flags = [touches, touches.new_ones(len(touches), self.filling)]
        if self.settings.knowledge == "all":
            flags.append(inputs["knowledge"].float())
        return torch.cat([self._drop(torch.cat(learned, 1)), *flags] if learned else flags, 1)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training or not self.settings.dropout:
            return values
        # Drawing a mask costs a CPU nearly as much as the LSTM, so a few hundred rows are reused.
        masks = nn.functional.dropout(values.new_ones(256, values.shape[1]), self.settings.dropout)
        return values * masks[torch.randint(256, values.shape[:1])]


class _Speller(nn.Module):
    """A vector for each distinct token, from its characters."""

    def __init__(self, kind: str, width: int) -> None:
        super().__init__()
        self.characters = nn.Embedding(ALPHABET_SIZE, _CHARACTER_WIDTH, padding_idx=PADDING)
        self.reader = (
            nn.Conv1d(_CHARACTER_WIDTH, width, 4, padding=1)
            if kind == "cnn"
            else nn.LSTM(_CHARACTER_WIDTH, width // 2, batch_first=True, bidirectional=True)
        )

    def forward(self, spellings: torch.Tensor) -> torch.Tensor:
        if isinstance(self.reader, nn.Conv1d):
            if self.training:
                return self.reader(self.characters(spellings).mT).amax(2).tanh()
            return self._look_up(self.reader, spellings).amax(1).tanh()
        forward, backward = self.reader(self.characters(spellings))[0].chunk(2, 2)
        lasts = (spellings != PADDING).sum(1) - 1
        return torch.cat([forward[torch.arange(len(lasts)), lasts], backward[:, 0]], 1)

    def _look_up(self, reader: nn.Conv1d, spellings: torch.Tensor) -> torch.Tensor:
        """The same convolution, quicker: sums from a table of each character in each place."""
        table = torch.einsum("ac,wcp->paw", self.characters.weight, reader.weight).contiguous()
        table[0] += cast(torch.Tensor, reader.bias)
        windows = nn.functional.pad(spellings, (1, 1), value=PADDING).unfold(1, len(table), 1)
        rows = (windows + ALPHABET_SIZE * torch.arange(len(table))).flatten(0, 1)
        sums = nn.functional.embedding_bag(rows, table.flatten(0, 1), mode="sum")
        return sums.view(*windows.shape[:2], -1)
