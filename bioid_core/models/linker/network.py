"""The linker's network: shortlist each name's candidates, then judge them in each context."""

from typing import NamedTuple

import torch
from torch import nn

from bioid_core.models.embeddings.context import LayerMix
from bioid_core.models.embeddings.vocabulary import ALPHABET_SIZE, PADDING, UNKNOWN
from bioid_core.models.linker import shortlist
from bioid_core.models.linker.disambiguator import ContextReader
from bioid_core.models.linker.id_embeddings import IdEmbeddings, Tuning
from bioid_core.models.linker.inputs import (
    NAME_FEATURES,
    SURROUNDING_FEATURES,
    InputBuilder,
    LinkerInput,
)
from bioid_core.models.linker.organism_evidence import MENTION_FEATURES
from bioid_core.models.linker.shortlist import IMPOSSIBLE, Shortlist, sum_votes

SHORTLIST_LENGTH = 10

_NEIGHBOUR_WIDTH = 4
_CLASSIFIER_WIDTH = 64
_WORD_DROPOUT = 0.5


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
    def __init__(self, builder: InputBuilder) -> None:
        super().__init__()
        self.settings = settings = builder.settings
        self.words = nn.Embedding(len(builder.words), settings.word_width, padding_idx=PADDING)
        nn.init.normal_(self.words.weight, std=0.3)
        self.id_embeddings = IdEmbeddings(builder.kb, builder.words, settings.word_width)
        if settings.tune_embeddings:
            self.tuning = Tuning(settings.word_width)
        input_width = settings.word_width
        if builder.context:
            self.mix = LayerMix(builder.context.encoder.layer_count)
            input_width += builder.context.encoder.width
        self.reader = ContextReader(settings, input_width)
        width = self.reader.width + settings.word_width
        if settings.evidence:
            self.shortlist = Shortlist(settings.dropout)
            self.neighbours = nn.Embedding(ALPHABET_SIZE, _NEIGHBOUR_WIDTH)
            mention_width = SURROUNDING_FEATURES + 4 * _NEIGHBOUR_WIDTH + NAME_FEATURES + 1
            self.no_id = _classifier(self.reader.width + mention_width, settings.dropout)
            width += shortlist.WIDTH + MENTION_FEATURES + 3
        self.classifier = _classifier(width, settings.dropout)

    def forward(self, case: LinkerInput, pinned: torch.Tensor | None = None) -> Output:
        """`pinned` marks hits that must reach the shortlist."""
        device = self.words.weight.device
        inputs = {name: tensor.to(device) for name, tensor in case.tensors.items()}
        present, name_of = inputs["present"], inputs["name_of"]
        ranking = self.shortlist(inputs) if self.settings.evidence else None
        if ranking:
            order = ranking.rounds[-1][:, :-1].detach()
            order = order if pinned is None else order + 100 * pinned.to(device)
            listed = order.topk(min(SHORTLIST_LENGTH, present.shape[1])).indices
        else:
            listed = torch.arange(present.shape[1], device=device).expand_as(present)
        real = present.gather(1, listed)
        entries = [
            each.hits[at].entry
            for each, row in zip(case.evidence, listed.tolist(), strict=True)
            for at in row
            if at < len(each.hits)
        ]
        embeddings = self.words.weight.new_zeros(*listed.shape, self.settings.word_width)
        known = nn.functional.normalize(self.id_embeddings.look_up(entries))
        embeddings[real] = known + self.tuning(entries) if self.settings.tune_embeddings else known
        embeddings = embeddings[name_of]
        z, attention = self.reader(self._embed(inputs), inputs["words"] != PADDING, embeddings)

        if ranking:
            scores, no_id = self._with_evidence(inputs, ranking, listed, z, embeddings)
        else:
            # The paper's two-way softmax; "no ID" wins where every candidate is under one half.
            scores = self.classifier(torch.cat([z, embeddings], 2))[..., 0]
            no_id = torch.zeros_like(scores[:, :1])
        scores = torch.cat([scores.masked_fill(~real[name_of], IMPOSSIBLE), no_id], 1)
        return Output(listed, scores, attention, ranking.rounds if ranking else [])

    def _embed(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        numbers = inputs["words"]
        if self.training and self.settings.evidence:
            hidden = (torch.rand_like(numbers, dtype=torch.float) < _WORD_DROPOUT) & (numbers > 0)
            numbers = numbers.masked_fill(hidden, UNKNOWN)
        vectors = self.words(numbers)
        return (
            torch.cat([vectors, self.mix(inputs["context"])], 3) if "context" in inputs else vectors
        )

    def _with_evidence(
        self,
        inputs: dict[str, torch.Tensor],
        ranking: shortlist.Ranking,
        listed: torch.Tensor,
        z: torch.Tensor,
        embeddings: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Each mention starts from its name's scores, and its context moves them."""
        name_of, caption_of, local = inputs["name_of"], inputs["caption_of"], inputs["local"]
        by_name = ranking.rounds[-1].log_softmax(1)
        prior, prior_no_id = by_name.gather(1, listed)[name_of], by_name[name_of, -1:]
        organism_of = inputs["organism_of"].gather(1, listed)[name_of]
        votes = sum_votes(prior.detach().exp(), organism_of, local.shape[1])
        in_caption = torch.zeros_like(votes).index_add(0, caption_of, votes)[caption_of] - votes
        mentions = torch.arange(len(name_of), device=z.device)[:, None]
        evidence = [
            ranking.states[name_of[:, None], listed[name_of]],
            local[mentions, organism_of],
            torch.stack(
                [
                    in_caption.gather(1, organism_of) / (in_caption.sum(1, keepdim=True) + 0.5),
                    prior.detach().exp(),
                    inputs["surroundings"][:, :2].amax(1, keepdim=True).expand_as(prior),
                ],
                2,
            ),
        ]
        scores = prior + self.classifier(torch.cat([z, embeddings, *evidence], 2))[..., 0]
        about_mention = [
            z[:, 0],
            inputs["surroundings"],
            self.neighbours(inputs["neighbours"]).flatten(1),
            inputs["names"][name_of],
            prior_no_id.detach().exp(),
        ]
        return scores, prior_no_id + self.no_id(torch.cat(about_mention, 1))
