from itertools import product

import pytest
import torch

from bioid_core.linker.evidence import Evidence
from bioid_core.linker.linker import Linker
from bioid_core.linker.organisms.cues import words_of
from bioid_core.linker.ranking.contexts import content_words, sides
from bioid_core.linker.ranking.disambiguator import ContextReader
from bioid_core.linker.settings import PAPER_LINKER, LinkerSettings
from bioid_core.linker.stretches import MentionPosition
from bioid_core.linker.training.fitting import fit_linker, prepare_linker
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.text.captions import article_of
from bioid_core.zhou2020.reproduction.experiments import ATTENTIONS, ENCODERS

PAPER = PAPER_LINKER.model_dump(
    include={"evidence", "objective", "candidates", "tune_embeddings", "entry_vectors", "routes"}
)


def read(**changes):
    """One mention with three candidates, two words on its left and four on its right."""
    torch.manual_seed(0)
    reader = ContextReader(LinkerSettings(word_width=6, hidden_width=16, **changes), 5)
    real = torch.tensor([[[False, False, True, True], [True] * 4]])
    with torch.no_grad():
        z, weights = reader(torch.randn(1, 2, 4, 5), real, torch.randn(1, 3, 6))
    return z[0], weights[0]


def test_the_context_is_the_nearest_content_words_read_towards_the_mention():
    text = "Blot of starved cells, with the p62 band in two upper lanes"
    left, right = sides(content_words(words_of(text)), 32, 35, 2)
    assert [word.text for word in left + right] == ["starved", "cells", "two", "band"]


@pytest.mark.parametrize(("encoder", "attention"), list(product(ENCODERS, ATTENTIONS)))
def test_only_knowledge_attention_reads_the_context_anew_for_each_candidate(encoder, attention):
    z, weights = read(encoder=encoder, attention=attention)
    assert z.shape == (3, 16)
    assert torch.allclose(z[0], z[1]) == (attention != "knowledge")
    assert weights.sum((1, 2)).tolist() == pytest.approx([float(attention != "none")] * 3)
    assert not weights[:, 0, :2].any()


def test_without_the_gate_both_sides_weigh_the_same():
    assert read(gate=False)[1].sum(2).flatten().tolist() == pytest.approx([0.5] * 6)
    assert read(gate=True)[1].sum(2)[0, 0] != pytest.approx(0.5)


@pytest.fixture(scope="module")
def prepared(corpus, kb, small, language_model):
    changes = PAPER | {"context": str(language_model), "epochs": 50, "learning_rate": 0.02}
    return prepare_linker(corpus, kb, small.linker.model_copy(update=changes), TrainingMonitor())


def trained(prepared, **changes):
    untrained, exercises = prepared
    builder = untrained.with_settings(untrained.settings.model_copy(update=changes)).builder
    torch.manual_seed(0)
    fit_linker(linker := Linker.untrained(builder), exercises, TrainingMonitor())
    return linker


@pytest.mark.parametrize(
    ("encoder", "attention"), list(zip(ENCODERS, ATTENTIONS[::-1] * 2, strict=False))
)
def test_sampled_negatives_teach_the_organism_from_context_alone(prepared, encoder, attention):
    linker = trained(prepared, encoder=encoder, attention=attention)
    right = [
        each.right.gather(
            1, linker.score(each.tensors, each.entries).scores[:, :-1].argmax(1, keepdim=True)
        )
        for each in prepared[1]
    ]
    # Human and mouse articles have the same names, so half would be right without the context.
    assert torch.cat(right).sum() >= 0.85 * 32


@pytest.mark.parametrize("generic_id", [True, False])
def test_the_generic_id_is_the_answer_when_nothing_fits(prepared, marked, generic_id):
    linker = trained(prepared, epochs=1, generic_id=generic_id)
    torch.nn.init.constant_(linker.network.classifier[-1].bias, -10)
    places = [MentionPosition(0, 0, 3), MentionPosition(0, 8, 15)]
    known, unknown = linker.link(article_of([marked("p62 and Qzxqzxq")]), places, Evidence()).links
    assert (known.no_id_score > known.candidates[0].score) == generic_id
    assert (unknown.candidates, unknown.no_id_score) == ((), 1)
