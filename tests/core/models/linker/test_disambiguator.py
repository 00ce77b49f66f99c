from itertools import product

import pytest
import torch

from bioid_core.linker.evidence import Evidence
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.ranking.contexts import content_words, sides
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.text.captions import article_of
from bioid_core.zhou2020.linker.network import PaperReader
from bioid_core.zhou2020.linker.settings import PAPER_LINKER, PaperLinkerSettings
from bioid_core.zhou2020.linker.training import PreparedLinker

ENCODERS = ("lstm", "gru", "bilstm", "bigru", "convnet")
ATTENTIONS = ("none", "self", "knowledge")
PAPER = PAPER_LINKER.model_dump(
    include={"evidence", "objective", "candidates", "tune_embeddings", "entry_vectors", "routes"}
)


def reader_of(**changes):
    torch.manual_seed(0)
    settings = PaperLinkerSettings(word_width=6, hidden_width=16, **changes)
    return PaperReader(settings, 5).requires_grad_(False)


def test_the_context_is_the_nearest_content_words_read_towards_the_mention():
    text = "Blot of starved cells, with the p62 band in two upper lanes"
    left, right = sides(content_words(words_of(text)), 32, 35, 2)
    assert [word.text for word in left + right] == ["starved", "cells", "two", "band"]


@pytest.mark.parametrize(("encoder", "attention"), list(product(ENCODERS, ATTENTIONS)))
def test_only_knowledge_attention_reads_the_context_anew_for_each_candidate(encoder, attention):
    real = torch.tensor([[[False, False, True, True], [True] * 4]])
    reader = reader_of(encoder=encoder, attention=attention)
    (z,) = reader(torch.randn(1, 2, 4, 5), real, torch.randn(1, 3, 6))
    assert z.shape == (3, 16)
    assert torch.allclose(z[0], z[1]) == (attention != "knowledge")


def test_attention_shares_out_one_over_the_real_words():
    real, one_hot_states = torch.tensor([[[False, False, True, True]]]), torch.eye(4, 16)[None]
    (weights,) = reader_of().summary(0, one_hot_states, real, torch.randn(1, 3, 1))
    assert weights.sum(1).tolist() == pytest.approx([1] * 3)
    assert not weights[:, :2].any()


def test_without_the_gate_both_sides_weigh_the_same():
    sides = torch.ones(1, 1, 16), torch.zeros(1, 1, 16)
    assert reader_of(gate=False).joined(*sides).unique().tolist() == [0.5]
    assert reader_of(gate=True).joined(*sides)[0, 0, 0] != pytest.approx(0.5)


@pytest.fixture(scope="module")
def settings(language_model):
    sizes = {"word_width": 16, "hidden_width": 16, "batch_mentions": 16, "embedding_steps": 2}
    return PaperLinkerSettings(
        **PAPER, **sizes, context=str(language_model), dropout=0.1, epochs=50, learning_rate=0.02
    )


@pytest.fixture(scope="module")
def prepared(corpus, kb, settings):
    return PreparedLinker(corpus, kb, settings, TrainingMonitor())


@pytest.fixture
def trained(prepared, settings):
    return lambda **new: prepared.trained(settings.model_copy(update=new), TrainingMonitor())


@pytest.mark.parametrize(
    ("encoder", "attention"), list(zip(ENCODERS, ATTENTIONS[::-1] * 2, strict=False))
)
def test_sampled_negatives_teach_the_organism_from_context_alone(
    prepared, trained, encoder, attention
):
    linker = trained(encoder=encoder, attention=attention)
    right = [
        each.right.gather(
            1, linker.score(each.tensors, each.entries).scores[:, :-1].argmax(1, keepdim=True)
        )
        for each in prepared.examples
    ]
    # Human and mouse articles have the same names, so half would be right without the context.
    assert torch.cat(right).sum() >= 0.85 * 32


@pytest.mark.parametrize("generic_id", [True, False])
def test_the_generic_id_is_the_answer_when_nothing_fits(trained, marked, generic_id):
    linker = trained(epochs=1, generic_id=generic_id)
    torch.nn.init.constant_(linker.network.classifier[-1].bias, -10)
    places = [MentionPosition(0, 0, 3), MentionPosition(0, 8, 15)]
    known, unknown = linker.link(article_of([marked("Myc and Qzxqzxq")]), places, Evidence()).links
    assert (known.no_id_score > known.candidates[0].score) == generic_id
    assert (unknown.candidates, unknown.no_id_score) == ((), 1)
