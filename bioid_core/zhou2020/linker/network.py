"""The linker's network with the encoders, attention, inputs and loss that the paper compares."""

import torch
from torch import nn

from bioid_core.linker.inputs import TrainingExample
from bioid_core.linker.ranking.disambiguator import ContextReader, SideEncoder
from bioid_core.linker.ranking.network import Network, Output, Tensors, perceptron
from bioid_core.linker.ranking.shortlist import IMPOSSIBLE, Ranking
from bioid_core.zhou2020.embeddings.context import Context, LayerMix
from bioid_core.zhou2020.linker.id_embeddings import IdEmbeddings, Tuning
from bioid_core.zhou2020.linker.settings import PaperLinkerSettings

_CONVNET_LEVELS = 4


class ConvNet(nn.Module):
    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        level = width // _CONVNET_LEVELS
        widths = [input_width] + [level] * (_CONVNET_LEVELS - 1)
        self.levels = nn.ModuleList(nn.Conv1d(each, level, 3, padding=1) for each in widths)

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        maps = [words.mT]
        for level in self.levels:
            maps.append(level(maps[-1]).relu())
        return torch.cat(maps[1:], 1).mT


def _encoder(kind: str, input_width: int, width: int) -> nn.Module:
    if kind == "convnet":
        return ConvNet(input_width, width)
    cell, ways = nn.LSTM if kind.endswith("lstm") else nn.GRU, 1 + kind.startswith("bi")
    return SideEncoder(cell(input_width, width // ways, batch_first=True, bidirectional=ways > 1))


class PaperReader(ContextReader):
    def __init__(self, settings: PaperLinkerSettings, input_width: int) -> None:
        super().__init__(settings.word_width, settings.hidden_width)
        self.settings = settings
        self.encoders = nn.ModuleList(
            _encoder(settings.encoder, input_width, self.width) for _ in range(2)
        )

    def summary(
        self, side: int, states: torch.Tensor, real: torch.Tensor, steering: torch.Tensor
    ) -> torch.Tensor:
        if (attention := self.settings.attention) != "none":
            return super().summary(side, states, real, steering * (attention == "knowledge"))
        whole = states.amax(1) if self.settings.encoder == "convnet" else states[:, -1]
        if self.settings.encoder.startswith("bi"):
            forward, backward = states.chunk(2, 2)
            whole = torch.cat([forward[:, -1], backward[:, 0]], 1)
        return whole[:, None].expand(-1, steering.shape[1], -1)

    def joined(self, left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
        return super().joined(left, right) if self.settings.gate else (left + right) / 2


class PaperNetwork(Network):
    def __init__(
        self, settings: PaperLinkerSettings, word_count: int, context: Context | None
    ) -> None:
        super().__init__(settings, word_count)
        self.settings, width = settings, settings.word_width
        if settings.entry_vectors == "autoencoder":
            del self.organisms
            self.id_embeddings = IdEmbeddings(word_count, width).requires_grad_(False)
            if settings.tune_embeddings:
                self.tuning = Tuning(width)
        if context:
            self.mix = LayerMix(context.encoder.layer_count)
        self.reader = PaperReader(settings, width + (context.encoder.width if context else 0))
        if not settings.evidence:
            del self.shortlist, self.neighbours, self.no_id
            self.classifier = perceptron(self.reader.width + width, settings.dropout)

    def rank(self, inputs: Tensors) -> tuple[Ranking, torch.Tensor]:
        if self.settings.evidence:
            return super().rank(inputs)
        present = inputs["present"]
        every = torch.arange(present.shape[1], device=present.device).expand_as(present)
        return Ranking([], torch.empty(0)), every

    def embed_entries(self, entries: Tensors) -> torch.Tensor:
        if self.settings.entry_vectors == "description":
            return super().embed_entries(entries)
        known = nn.functional.normalize(entries["vectors"])
        if self.settings.tune_embeddings:
            return known + self.tuning(entries["shifts"], entries["groups"])
        return known

    def embed_words(self, inputs: Tensors) -> torch.Tensor:
        evidence = self.settings.evidence
        vectors = super().embed_words(inputs) if evidence else self.words(inputs["words"])
        if "context" in inputs:
            return torch.cat([vectors, self.mix(inputs["context"])], 3)
        return vectors

    def judge(
        self,
        inputs: Tensors,
        ranking: Ranking,
        listed: torch.Tensor,
        z: torch.Tensor,
        embeddings: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if self.settings.evidence:
            return super().judge(inputs, ranking, listed, z, embeddings)
        # The paper's two-way softmax; "no ID" wins where every candidate is under one half.
        scores = self.classifier(torch.cat([z, embeddings], 2))[..., 0]
        return scores, torch.zeros_like(scores[:, :1])

    def loss(self, output: Output, example: TrainingExample) -> torch.Tensor:
        """The paper's takes one right candidate, and one wrong one drawn uniformly."""
        if self.settings.objective == "list":
            return super().loss(output, example)
        scores = output.scores[:, :-1] - output.scores[:, -1:]
        places = output.listed[example.tensors["name_of"].to(scores.device)]
        right = example.right.to(scores.device).gather(1, places)
        weights = example.weights.to(scores.device)
        if not self.settings.evidence:
            # As in the paper, wrong pairs are made from right ones. Blind to the name, the network
            # cannot tell which mentions have no ID, and those would only pull every score down.
            weights = weights * right.any(1)
        loss = scores.new_zeros(())
        for sign, pool in ((-1, right), (1, ~right & (scores > IMPOSSIBLE / 2))):
            drawn = (torch.rand_like(scores) + pool).argmax(1, keepdim=True)
            losses = nn.functional.softplus(sign * scores.gather(1, drawn))[:, 0]
            loss = loss + (losses * weights * pool.any(1)).sum()
        return loss
