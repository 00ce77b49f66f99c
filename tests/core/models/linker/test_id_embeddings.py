"""The autoencoder against the constraints of the paper's eq. 12-16."""

import pytest
import torch

from bioid_core.kb.entry import SOURCES
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.zhou2020.linker.id_embeddings import IdEmbeddings
from bioid_core.zhou2020.linker.inputs import PaperInputBuilder
from bioid_core.zhou2020.linker.settings import PaperLinkerSettings
from bioid_core.zhou2020.linker.training import fit_id_embeddings

NAMES = ["p62", "vegf", "atg5"]


@pytest.fixture
def builder(pipeline):
    settings, shipped = PaperLinkerSettings(embedding_steps=30), pipeline.linker.builder
    words = Vocabulary({"p62": 3})
    return PaperInputBuilder(settings, shipped.kb, shipped.memory, shipped.classifier, words)


@pytest.fixture
def embeddings(builder):
    torch.manual_seed(0)
    return IdEmbeddings(len(builder.words), 8).requires_grad_(False)


@pytest.fixture
def entries(kb):
    matches = (match for name in NAMES for match in kb.named(name) if match.source in SOURCES[:2])
    return list({match.entry.key: match.entry for match in matches}.values())


def test_a_mention_is_shared_out_and_an_id_is_the_sum_of_its_variants(builder, embeddings, entries):
    embeddings.encoder.normal_()
    embeddings.decoder.normal_()
    graph = builder.variants.graph(entries)
    mentions, diagonals, ids = embeddings.encode(graph)
    decoding = embeddings.decoding_diagonals(graph, mentions)
    for name in NAMES:
        own = diagonals[graph.name_of == graph.names.index(name)]
        assert len(own) > 1
        torch.testing.assert_close(own.sum(0), torch.ones(8))
    for at, vector in enumerate(ids):
        own = graph.entry_of == at
        torch.testing.assert_close(vector, (diagonals * mentions[graph.name_of])[own].sum(0))
        torch.testing.assert_close(decoding[own].sum(0), torch.ones(8))


def test_an_embedding_does_not_depend_on_which_others_are_asked_for(builder, embeddings, entries):
    embeddings.encoder.normal_()
    together = embeddings.encode(builder.variants.graph(entries))[2]
    torch.testing.assert_close(
        builder.variants.embeddings(entries[:1], embeddings)["vectors"], together[:1]
    )
    assert together.norm(dim=1).min() > 0


def test_training_lowers_the_loss(builder, embeddings, entries):
    graph = builder.variants.graph(entries)
    whole = torch.tensor([name in NAMES for name in graph.names])
    before = embeddings.loss(graph, whole)
    fit_id_embeddings(embeddings, builder, NAMES, TrainingMonitor())
    assert embeddings.loss(graph, whole) < 0.9 * before
