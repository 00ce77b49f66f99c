"""The BiLSTM-CRF."""

from typing import cast

import torch
from torch import nn

from bioid_core.recognizer.decoding import ALLOWED, OUTSIDE, TAG_COUNT
from bioid_core.recognizer.encoders import Encoder, Inputs
from bioid_core.recognizer.features import Featurizer
from bioid_core.text.captions import ROLES

ENTITY_TYPES = ("none", "organism", "cell", "tissue", "subcellular", "molecule", "other")
OUTPUTS = {"entities": TAG_COUNT, "roles": len(ROLES)}
"""What a network may give besides what all give, with the number of scores for a token."""

_COMMON_OUTPUTS = {"genes": TAG_COUNT, "kind": 1, "types": len(ENTITY_TYPES)}
_POOLED_WIDTH = 63
_NOTHING_ODDS = 4.0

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
        encoders = {
            name: featurizer.catalogue[name].encoder(featurizer) for name in blueprint.features
        }
        self.encoders = nn.ModuleDict(encoders)
        width = sum(encoder.width for encoder in encoders.values())

        # CPU kernels are much faster on multiples of 32, so the input is filled up to one.
        self.filling = -width % 32
        hidden = settings.hidden_width
        widths = [width + self.filling] + [2 * hidden] * (settings.layers - 1)
        if settings.article_pooling:
            self.to_pool = nn.Linear(widths[-1], _POOLED_WIDTH)
            widths[-1] += _POOLED_WIDTH + 1
        self._add_layers(widths)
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

    def _add_layers(self, widths: list[int]) -> None:
        """`widths` are those of each layer's input, which a projection narrows."""
        hidden = self.settings.hidden_width
        thin = [self.settings.rank or each for each in widths]
        self.projections = nn.ModuleList(
            nn.Sequential(nn.Linear(wide, narrow), nn.LayerNorm(narrow))
            for wide, narrow in zip(widths, thin, strict=True)
        )
        self.lstms = self._lstms(thin)
        self.dense = nn.Linear(2 * hidden + thin[-1], hidden)

    def _lstms(self, widths: list[int]) -> nn.ModuleList:
        hidden = self.settings.hidden_width
        return nn.ModuleList(
            nn.LSTM(each, hidden, batch_first=True, bidirectional=True) for each in widths
        )

    def forward(self, inputs: Inputs) -> Scores:
        # Between layers there is a row for each token; blanks exist only inside the LSTMs.
        count, cells = len(inputs["pool_of"]), inputs["grid"].numel()
        blanks, places = torch.argsort(inputs["grid"].flatten()).split([cells - count, count])
        states = self._read(self._embed(inputs), {**inputs, "blanks": blanks, "places": places})
        return self._named(self.output(states).float())

    def _named(self, scores: torch.Tensor) -> Scores:
        return dict(zip(self._widths, scores.split([*self._widths.values()], -1), strict=True))

    def _read(self, states: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        for layer, lstm in enumerate(self.lstms):
            if self._pools_before(layer):
                # The sigmoid does the job of tanh in a sixth of the time.
                shared = 2 * self.to_pool(states).float().sigmoid() - 1
                states = self._with_pools(states, shared, inputs)
            given = self.projections[layer](states)
            states = self._along_rows(lstm, given, inputs)
        return cast(torch.Tensor, self.dense(torch.cat([states, given], 1))).relu()

    def _pools_before(self, layer: int) -> bool:
        return self.settings.article_pooling and layer == len(self.lstms) - 1

    def _with_pools(
        self, states: torch.Tensor, shared: torch.Tensor, inputs: Inputs
    ) -> torch.Tensor:
        means, counts = pool(shared, inputs["pool_of"])
        return torch.cat([each.to(states.dtype) for each in (states, means, 1 - 1 / counts)], 1)

    def _along_rows(self, lstm: nn.Module, states: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        grid = inputs["grid"]
        rows = states.index_select(0, grid.flatten().clamp(min=0))
        read = lstm(rows.index_fill_(0, inputs["blanks"], 0).view(*grid.shape, -1))[0]
        return self._drop(read.flatten(0, 1).index_select(0, inputs["places"]))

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
