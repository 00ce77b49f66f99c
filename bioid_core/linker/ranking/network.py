"""The linker's network: shortlist each name's candidates, then judge them in each context.

It takes tensors only. `Linker.score` reads the shortlisted entries between the two steps.
"""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import nn

from bioid_core.linker.inputs import TrainingExample
from bioid_core.linker.ranking import shortlist
from bioid_core.linker.ranking.descriptions import ORGANISM_CLASSES
from bioid_core.linker.ranking.disambiguator import ContextReader
from bioid_core.linker.ranking.features import Features
from bioid_core.linker.ranking.shortlist import IMPOSSIBLE, Ranking, Shortlist, sum_votes
from bioid_core.linker.settings import LinkerSettings
from bioid_core.networks.vocabulary import ALPHABET_SIZE, PADDING, UNKNOWN

SHORTLIST_LENGTH = 10

_NEIGHBOUR_WIDTH = 4
_CLASSIFIER_WIDTH = 64
_WORD_DROPOUT = 0.5

Tensors = Mapping[str, torch.Tensor]


class Output(NamedTuple):
    listed: torch.Tensor
    """Names × places: which of the name's entries were judged."""
    scores: torch.Tensor
    """Mentions × places and then "no ID"."""
    rounds: list[torch.Tensor]


def perceptron(width: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Dropout(dropout),
        nn.Linear(width, _CLASSIFIER_WIDTH),
        nn.ReLU(),
        nn.Linear(_CLASSIFIER_WIDTH, _CLASSIFIER_WIDTH),
        nn.ReLU(),
        nn.Linear(_CLASSIFIER_WIDTH, 1),
    )


class Network(nn.Module):
    def __init__(self, settings: LinkerSettings, word_count: int) -> None:
        super().__init__()
        features, dropout = Features(settings.features), settings.dropout
        self.words = nn.Embedding(word_count, settings.word_width, padding_idx=PADDING)
        nn.init.normal_(self.words.weight, std=0.3)
        self.organisms = nn.Embedding(len(ORGANISM_CLASSES), settings.word_width)
        nn.init.normal_(self.organisms.weight, std=0.2)
        self.reader = ContextReader(settings.word_width, settings.hidden_width)
        self.shortlist = Shortlist(features.candidate_width, features.name_width, dropout)
        self.neighbours = nn.Embedding(ALPHABET_SIZE, _NEIGHBOUR_WIDTH)
        about_mention = features.mention.width + 4 * _NEIGHBOUR_WIDTH + features.name_width + 1
        self.no_id = perceptron(self.reader.width + about_mention, dropout)
        evidence = shortlist.WIDTH + 2 * features.local.width + features.mention.width + 4
        self.classifier = perceptron(self.reader.width + settings.word_width + evidence, dropout)

    def load(self, stored: Tensors) -> None:
        """The first release's layers lack the last inputs of today's, which then weigh nothing."""
        weights, own = dict(stored), self.state_dict()
        for name in weights.keys() & {"shortlist.votes.weight", "classifier.1.weight"}:
            lacking = max(0, own[name].shape[1] - weights[name].shape[1])
            weights[name] = nn.functional.pad(weights[name], (0, lacking))
        self.load_state_dict(weights)
        self.eval()

    def rank(self, inputs: Tensors) -> tuple[Ranking, torch.Tensor]:
        """The ranking of each name's entries, and its shortlist."""
        ranking = self.shortlist(inputs)
        order = ranking.rounds[-1][:, :-1].detach()
        return ranking, order.topk(min(SHORTLIST_LENGTH, order.shape[1])).indices

    def forward(
        self, inputs: Tensors, ranking: Ranking, listed: torch.Tensor, entries: Tensors
    ) -> Output:
        """`entries` describe the shortlisted entries, name by name."""
        name_of, real = inputs["name_of"], inputs["present"].gather(1, listed)
        embeddings = self.words.weight.new_zeros(*listed.shape, self.words.embedding_dim)
        embeddings[real] = self.embed_entries(entries)
        embeddings = embeddings.index_select(0, name_of)
        z = self.reader(self.embed_words(inputs), inputs["words"] != PADDING, embeddings)
        scores, no_id = self.judge(inputs, ranking, listed, z, embeddings)
        scores = torch.cat([scores.masked_fill(~real[name_of], IMPOSSIBLE), no_id], 1)
        return Output(listed, scores, ranking.rounds)

    def loss(self, output: Output, example: TrainingExample) -> torch.Tensor:
        """Of the final scores, and of each round's."""
        device = output.scores.device
        name_of = example.tensors["name_of"].to(device)
        right, weights = example.right.to(device), example.weights.to(device)
        listed = torch.cat([right.gather(1, output.listed[name_of]), right[:, -1:]], 1)
        loss = _list_loss(output.scores, listed, weights)
        for scores in output.rounds:
            loss = loss + _list_loss(scores[name_of], right, weights) / len(output.rounds)
        return loss

    def embed_entries(self, entries: Tensors) -> torch.Tensor:
        words = nn.functional.normalize(self.words(entries["words"]).sum(1))
        return self.organisms(entries["organisms"]) + words / 2

    def embed_words(self, inputs: Tensors) -> torch.Tensor:
        numbers = inputs["words"]
        if self.training:
            hidden = (torch.rand_like(numbers, dtype=torch.float) < _WORD_DROPOUT) & (numbers > 0)
            numbers = numbers.masked_fill(hidden, UNKNOWN)
        return self.words(numbers)

    def judge(
        self,
        inputs: Tensors,
        ranking: Ranking,
        listed: torch.Tensor,
        z: torch.Tensor,
        embeddings: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Each mention starts from its name's scores, and its context moves them."""
        name_of, local, surroundings = inputs["name_of"], inputs["local"], inputs["surroundings"]
        by_name = ranking.rounds[-1].log_softmax(1)
        prior, prior_no_id = by_name.gather(1, listed)[name_of], by_name[name_of, -1:]
        organism_of = inputs["organism_of"].gather(1, listed)[name_of]
        chances = prior.detach().exp()
        votes = sum_votes(chances, organism_of, local.shape[1])

        def others_in(group_of: torch.Tensor) -> torch.Tensor:
            others = torch.zeros_like(votes).index_add(0, group_of, votes)[group_of] - votes
            return others.gather(1, organism_of) / (others.sum(1, keepdim=True) + 0.5)

        states = ranking.states.gather(1, listed[..., None].expand(-1, -1, shortlist.WIDTH))
        here = local[torch.arange(len(name_of), device=z.device)[:, None], organism_of]
        fused = surroundings[:, :2].amax(1, keepdim=True).expand_as(prior)
        evidence = [
            states.index_select(0, name_of),
            here,
            torch.stack([others_in(inputs["panel_of"]), chances, fused], 2),
            others_in(inputs["figure_of"])[..., None],
            surroundings[:, None].expand(-1, listed.shape[1], -1),
            # The name's scores already hold the mean, so the difference is what is new.
            here - _mean_by(here, name_of),
        ]
        scores = prior + self.classifier(torch.cat([z, embeddings, *evidence], 2))[..., 0]
        about_mention = [
            z[:, 0],
            surroundings,
            self.neighbours(inputs["neighbours"]).flatten(1),
            inputs["names"][name_of],
            prior_no_id.detach().exp(),
        ]
        return scores, prior_no_id + self.no_id(torch.cat(about_mention, 1))


def _list_loss(scores: torch.Tensor, right: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Any right answer will do; where none is listed, "no ID" is right."""
    right = torch.cat([right[:, :-1], right[:, -1:] | ~right.any(1, keepdim=True)], 1)
    losses = scores.logsumexp(1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1)
    return (losses * weights).sum()


def _mean_by(values: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
    counts = torch.bincount(groups)[:, None, None]
    sums = values.new_zeros(len(counts), *values.shape[1:]).index_add(0, groups, values)
    return (sums / counts)[groups]
