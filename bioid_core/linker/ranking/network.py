"""The linker's network: shortlist each name's candidates, then judge them in each context.

It takes tensors only. `Linker.score` reads the shortlisted entries between the two steps.
"""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import nn

from bioid_core.linker.ranking import shortlist
from bioid_core.linker.ranking.disambiguator import ContextReader
from bioid_core.linker.ranking.entry_vectors import ORGANISM_CLASSES
from bioid_core.linker.ranking.features import Features
from bioid_core.linker.ranking.id_embeddings import IdEmbeddings, Tuning
from bioid_core.linker.ranking.shortlist import IMPOSSIBLE, Ranking, Shortlist, sum_votes
from bioid_core.linker.settings import LinkerSettings
from bioid_core.networks.vocabulary import ALPHABET_SIZE, PADDING, UNKNOWN
from bioid_core.zhou2020.embeddings.context import Context, LayerMix

SHORTLIST_LENGTH = 10

_NEIGHBOUR_WIDTH = 4
_CLASSIFIER_WIDTH = 64
_WORD_DROPOUT = 0.5

Tensors = Mapping[str, torch.Tensor]


class Output(NamedTuple):
    listed: torch.Tensor
    """Names × places: which of the name's hits were judged."""
    scores: torch.Tensor
    """Mentions × places and then "no ID"."""
    attention: torch.Tensor
    """Mentions × places × sides × words."""
    rounds: list[torch.Tensor]


def _classifier(width: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Dropout(dropout),
        nn.Linear(width, _CLASSIFIER_WIDTH),
        nn.ReLU(),
        nn.Linear(_CLASSIFIER_WIDTH, _CLASSIFIER_WIDTH),
        nn.ReLU(),
        nn.Linear(_CLASSIFIER_WIDTH, 1),
    )


class Network(nn.Module):
    def __init__(self, settings: LinkerSettings, word_count: int, context: Context | None) -> None:
        super().__init__()
        self.settings, features = settings, Features(settings.features)
        self.nearby = settings.architecture == "rounds-2"
        self.words = nn.Embedding(word_count, settings.word_width, padding_idx=PADDING)
        nn.init.normal_(self.words.weight, std=0.3)
        if settings.entry_vectors == "autoencoder":
            self.id_embeddings = IdEmbeddings(word_count, settings.word_width)
            if settings.tune_embeddings:
                self.tuning = Tuning(settings.word_width)
        else:
            self.organisms = nn.Embedding(len(ORGANISM_CLASSES), settings.word_width)
            nn.init.normal_(self.organisms.weight, std=0.2)
        input_width = settings.word_width
        if context:
            self.mix = LayerMix(context.encoder.layer_count)
            input_width += context.encoder.width
        self.reader = ContextReader(settings, input_width)
        width = self.reader.width + settings.word_width
        if settings.evidence:
            widths = features.candidate_width, features.name_width
            self.shortlist = Shortlist(*widths, settings.dropout, nearby=self.nearby)
            self.neighbours = nn.Embedding(ALPHABET_SIZE, _NEIGHBOUR_WIDTH)
            mention_width = features.mention.width + 4 * _NEIGHBOUR_WIDTH + features.name_width + 1
            self.no_id = _classifier(self.reader.width + mention_width, settings.dropout)
            width += shortlist.WIDTH + features.local.width + 3
            width += self.nearby * (1 + features.mention.width + features.local.width)
        self.classifier = _classifier(width, settings.dropout)

    def rank(
        self, inputs: Tensors, pinned: torch.Tensor | None
    ) -> tuple[Ranking | None, torch.Tensor]:
        """The ranking of each name's hits, and its shortlist, which `pinned` hits must reach."""
        present = inputs["present"]
        if not self.settings.evidence:
            return None, torch.arange(present.shape[1], device=present.device).expand_as(present)
        ranking = self.shortlist(inputs)
        order = ranking.rounds[-1][:, :-1].detach()
        order = order if pinned is None else order + 100 * pinned.to(present.device)
        return ranking, order.topk(min(SHORTLIST_LENGTH, present.shape[1])).indices

    def forward(
        self, inputs: Tensors, ranking: Ranking | None, listed: torch.Tensor, entries: Tensors
    ) -> Output:
        """`entries` describe the shortlisted hits, name by name."""
        name_of, real = inputs["name_of"], inputs["present"].gather(1, listed)
        embeddings = self.words.weight.new_zeros(*listed.shape, self.settings.word_width)
        embeddings[real] = self._embed_entries(entries)
        embeddings = embeddings.index_select(0, name_of)
        z, attention = self.reader(self._embed(inputs), inputs["words"] != PADDING, embeddings)
        if ranking:
            scores, no_id = self._with_evidence(inputs, ranking, listed, z, embeddings)
        else:
            # The paper's two-way softmax; "no ID" wins where every candidate is under one half.
            scores = self.classifier(torch.cat([z, embeddings], 2))[..., 0]
            no_id = torch.zeros_like(scores[:, :1])
        scores = torch.cat([scores.masked_fill(~real[name_of], IMPOSSIBLE), no_id], 1)
        return Output(listed, scores, attention, ranking.rounds if ranking else [])

    def _embed_entries(self, entries: Tensors) -> torch.Tensor:
        if self.settings.entry_vectors == "description":
            words = nn.functional.normalize(self.words(entries["words"]).sum(1))
            return self.organisms(entries["organisms"]) + words / 2
        known = nn.functional.normalize(entries["vectors"])
        if self.settings.tune_embeddings:
            return known + self.tuning(entries["shifts"], entries["groups"])
        return known

    def _embed(self, inputs: Tensors) -> torch.Tensor:
        numbers = inputs["words"]
        if self.training and self.settings.evidence:
            hidden = (torch.rand_like(numbers, dtype=torch.float) < _WORD_DROPOUT) & (numbers > 0)
            numbers = numbers.masked_fill(hidden, UNKNOWN)
        vectors = self.words(numbers)
        if "context" in inputs:
            return torch.cat([vectors, self.mix(inputs["context"])], 3)
        return vectors

    def _with_evidence(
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
            torch.stack([others_in(inputs["passage_of"]), chances, fused], 2),
        ]
        if self.nearby:
            evidence += [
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


def _mean_by(values: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
    counts = torch.bincount(groups)[:, None, None]
    sums = values.new_zeros(len(counts), *values.shape[1:]).index_add(0, groups, values)
    return (sums / counts)[groups]
