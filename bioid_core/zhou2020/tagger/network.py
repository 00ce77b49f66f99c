"""The BiLSTM-CRF as published: each LSTM reads all of its input."""

from typing import Self, cast

import torch
from torch import nn

from bioid_core.recognizer.encoders import Inputs
from bioid_core.recognizer.network import Network
from bioid_core.zhou2020.tagger.low_rank import LowRankLstm, narrowed


class PlainNetwork(Network):
    def _add_layers(self, widths: list[int]) -> None:
        hidden = self.settings.hidden_width
        self.lstms = self._lstms(widths)
        self.dense = nn.Linear(2 * hidden, hidden)
        self.spreads: list[torch.Tensor] = []
        """Of each LSTM's input in training, where the model's file has that."""
        self._stand_ins: dict[int, LowRankLstm] = {}

    def train(self, mode: bool = True) -> Self:
        self._stand_ins = {}
        return super().train(mode)

    def _read(self, states: torch.Tensor, inputs: Inputs) -> torch.Tensor:
        for layer, lstm in enumerate(self.lstms):
            if self._pools_before(layer):
                states = self._with_pools(states, self.to_pool(states).float().tanh(), inputs)
            if thin := self._narrowed(layer):
                states, lstm = states @ thin.projection, thin.lstm
            states = self._along_rows(lstm, states, inputs)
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


ARCHITECTURES = {"plain": PlainNetwork, "projected": Network}
