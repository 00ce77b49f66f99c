"""The BiLSTM-CRF."""

from contextlib import nullcontext
from typing import Self, cast

import torch
from torch import nn

from bioid_core.networks.fitting import half_precision, has_bfloat16
from bioid_core.recognizer.decoding import ALLOWED, OUTSIDE, TAG_COUNT
from bioid_core.recognizer.encoders import Encoder, Inputs
from bioid_core.recognizer.features import FEATURES, Featurizer
from bioid_core.recognizer.low_rank import LowRankLstm, narrowed
from bioid_core.recognizer.quick import read_quickly
from bioid_core.text.captions import ROLES

ARCHITECTURES = ("plain", "projected")
ENTITY_TYPES = ("none", "organism", "cell", "tissue", "subcellular", "molecule", "other")
OUTPUTS = {"entities": TAG_COUNT, "roles": len(ROLES)}
"""What a network may give besides what all give, with the number of scores for a token."""

_COMMON_OUTPUTS = {"genes": TAG_COUNT, "kind": 1, "types": len(ENTITY_TYPES)}
_POOLED_WIDTH = 63
_NOTHING_ODDS = 4.0
_ROW_STEP = 256

Scores = dict[str, torch.Tensor]
"""A row for each token. `genes` and `entities` score its tags, `kind` is the log-odds of gene
against protein, `types` scores ENTITY_TYPES and `roles` scores ROLES."""


def pool(values: torch.Tensor, groups: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each row, the mean of its group's rows and their count."""
    counts = torch.bincount(groups)[:, None].float()
    sums = values.new_zeros(len(counts), values.shape[1]).index_add(0, groups, values)
    return (sums / counts).index_select(0, groups), counts[groups]


class Network(nn.Module):
    def __init__(self, featurizer: Featurizer) -> None:
        super().__init__()
        self.settings = settings = featurizer.settings
        blueprint = featurizer.blueprint
        self.projected = blueprint.architecture == "projected"
        encoders = {name: FEATURES[name].encoder(featurizer) for name in blueprint.features}
        self.encoders = nn.ModuleDict(encoders)
        width = sum(encoder.width for encoder in encoders.values())

        # CPU kernels are much faster on multiples of 32, so the input is filled up to one.
        self.filling = -width % 32
        hidden = settings.hidden_width
        widths = [width + self.filling] + [2 * hidden] * (settings.layers - 1)
        if settings.article_pooling:
            self.to_pool = nn.Linear(widths[-1], _POOLED_WIDTH)
            widths[-1] += _POOLED_WIDTH + 1
        last_width = 2 * hidden
        if self.projected:
            thin = [settings.rank or each for each in widths]
            self.projections = nn.ModuleList(
                nn.Sequential(nn.Linear(wide, narrow), nn.LayerNorm(narrow))
                for wide, narrow in zip(widths, thin, strict=True)
            )
            widths, last_width = thin, last_width + thin[-1]
        self.lstms = nn.ModuleList(
            nn.LSTM(each, hidden, batch_first=True, bidirectional=True) for each in widths
        )
        self.spreads: list[torch.Tensor] = []
        """Of each plain LSTM's input in training, where that is known."""
        self._stand_ins: dict[int, LowRankLstm] = {}
        self.dense = nn.Linear(last_width, hidden)
        self._widths = _COMMON_OUTPUTS | {name: OUTPUTS[name] for name in blueprint.outputs}
        self.output = nn.Linear(hidden, sum(self._widths.values()))
        chains = [name for name in ("genes", "entities") if name in self._widths]
        self.transitions = nn.ParameterDict(
            {name: torch.where(torch.from_numpy(ALLOWED), 0.0, -10.0) for name in chains}
        )
        with torch.no_grad():
            # Most tokens are nothing. Left to learn that, the first steps saturate the layers,
            # and a short run never finds a name.
            biases = self._named(self.output.bias)
            for name in (*chains, "types"):
                biases[name][OUTSIDE] = _NOTHING_ODDS

    def forward(self, inputs: Inputs) -> Scores:
        if self._reads_quickly():
            return self._named(self.output(read_quickly(self, inputs)))
        halved = self.training or self.projected
        with half_precision(self.dense.weight.device) if halved else nullcontext():
            scores = self.output(self._read(inputs))
        return self._named(scores[: len(inputs["pool_of"])].float())

    def train(self, mode: bool = True) -> Self:
        self._stand_ins = {}
        return super().train(mode)

    def _reads_quickly(self) -> bool:
        in_use = torch.is_inference_mode_enabled() and not self.training
        on_cpu = self.dense.weight.device.type == "cpu"
        pools_input = self.settings.article_pooling and len(self.lstms) == 1
        return in_use and on_cpu and self.projected and not (pools_input or has_bfloat16())

    def _named(self, scores: torch.Tensor) -> Scores:
        return dict(zip(self._widths, scores.split([*self._widths.values()], -1), strict=True))

    def _read(self, inputs: Inputs) -> torch.Tensor:
        # Between layers there is a row for each token; blanks exist only inside the LSTMs.
        grid, groups = inputs["grid"].flatten(), inputs["pool_of"]
        blanks, places = torch.argsort(grid).split([len(grid) - len(groups), len(groups)])
        states = given = self._embed(inputs)
        if self.projected and not self.training:
            # Half-precision kernels are compiled for each number of rows, so few are used.
            spare = (0, -len(groups) % _ROW_STEP)
            states = nn.functional.pad(states, (0, 0, *spare))
            places = nn.functional.pad(places, spare)
            groups = nn.functional.pad(groups, spare, value=len(groups))
        for layer, lstm in enumerate(self.lstms):
            if self.settings.article_pooling and layer == len(self.lstms) - 1:
                shared = self.to_pool(states).float()
                # The sigmoid does the same job in a sixth of the time.
                shared = 2 * shared.sigmoid() - 1 if self.projected else shared.tanh()
                means, counts = pool(shared, groups)
                states = torch.cat([x.to(states.dtype) for x in (states, means, 1 - 1 / counts)], 1)
            if self.projected:
                states = given = self.projections[layer](states)
            if thin := self._narrowed(layer):
                states, lstm = states.to(thin.projection.dtype) @ thin.projection, thin.lstm
            rows = states.index_select(0, grid.clamp(min=0)).index_fill_(0, blanks, 0)
            read = lstm(rows.view(*inputs["grid"].shape, -1))[0]
            states = self._drop(read.flatten(0, 1).index_select(0, places))
            states = states.float() if thin else states
        if self.projected:
            return cast(torch.Tensor, self.dense(torch.cat([states, given], 1))).relu()
        return cast(torch.Tensor, self.dense(states)).tanh()

    def _narrowed(self, layer: int) -> LowRankLstm | None:
        lstm, rank = cast(nn.LSTM, self.lstms[layer]), self.settings.rank
        if not (
            torch.is_inference_mode_enabled() and self.spreads and 0 < 2 * rank <= lstm.input_size
        ):
            return None
        if layer not in self._stand_ins:
            self._stand_ins[layer] = narrowed(lstm, self.spreads[layer], rank)
        return self._stand_ins[layer]

    def _embed(self, inputs: Inputs) -> torch.Tensor:
        halved = torch.is_autocast_enabled(self.dense.weight.device.type)
        vectors = []
        for name, encoder in self.encoders.items():
            vector = encoder(inputs[name], inputs).to(torch.bfloat16 if halved else torch.float32)
            vectors.append(self._drop(vector) if cast(Encoder, encoder).learned else vector)
            if name == "touches":
                vectors.append(vector.new_ones(len(vector), self.filling))
        return torch.cat(vectors, 1)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training or not self.settings.dropout:
            return values
        # Drawing a mask costs a CPU nearly as much as the LSTM, so a few rows are reused.
        masks = nn.functional.dropout(values.new_ones(64, values.shape[1]), self.settings.dropout)
        rows = torch.randint(len(masks), values.shape[:1], device=values.device)
        return values * masks.index_select(0, rows)
