import gzip
import random

import numpy as np
import pytest
import torch
from torch import nn

from bioid_core import InputError
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.text.tokens import tokenize
from bioid_core.zhou2020.embeddings import word_vectors
from bioid_core.zhou2020.embeddings.context import LayerMix, open_context
from bioid_core.zhou2020.embeddings.language_model import LanguageModel, train_language_model
from bioid_core.zhou2020.tagger.tagger import train_tagger

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TEXT_FILE = b"3 2\nCell 1 2\ncell 3 4\nkinase -1 0.5\n"
BINARY_FILE = b"3 2\n" + b"".join(
    word + np.array(vector, "<f4").tobytes() + b"\n"
    for word, vector in ((b"Cell ", (1, 2)), (b"cell ", (3, 4)), (b"kinase ", (-1, 0.5)))
)


def written(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [("v.txt", TEXT_FILE), ("v.bin", BINARY_FILE), ("v.bin.gz", gzip.compress(BINARY_FILE))],
    ids=["text", "binary", "gzip"],
)
def test_word2vec_files_are_read(tmp_path, name, content):
    found = word_vectors.read_word2vec(written(tmp_path / name, content), {"cell", "kinase"})
    assert {word: list(v) for word, v in found.items()} == {"cell": [1, 2], "kinase": [-1, 0.5]}


@pytest.mark.parametrize("content", [b"", b"no header", TEXT_FILE[:-5], BINARY_FILE[:-4]])
def test_a_damaged_word2vec_file_is_named(tmp_path, content):
    with pytest.raises(InputError, match=r"v\.txt as a word2vec file"):
        word_vectors.read_word2vec(written(tmp_path / "v.txt", content), {"cell"})


def test_a_word_that_only_the_file_knows_gets_its_vector(tmp_path):
    path = str(written(tmp_path / "v.txt", TEXT_FILE))
    words = word_vectors.widened(Vocabulary({"cell": 7}), path)
    word_vectors.start_from(table := nn.Embedding(len(words), 2), words, path)
    cell, kinase = table.weight[words.numbers(["cell", "kinase"])]
    assert torch.cosine_similarity(cell - kinase, torch.tensor([2, 1.5]), 0) > 0.9999
    with pytest.raises(InputError, match="Set word_width to 2"):
        word_vectors.start_from(nn.Embedding(len(words), 3), words, path)


def test_trained_vectors_are_close_for_words_in_the_same_company(tmp_path):
    chance = random.Random(0)
    topics = [["blot", "gel", "band", "lane"], ["mouse", "liver", "brain", "heart"]]
    texts = [" ".join(chance.choices(topics[at % 2], k=40)) for at in range(20)]
    path = tmp_path / "v.txt"
    word_vectors.train_word_vectors(
        texts, path, width=8, epochs=150, seed=1, monitor=TrainingMonitor()
    )
    v = word_vectors.read_word2vec(path, {"blot", "gel", "mouse"})
    assert np.linalg.norm(v["blot"] - v["gel"]) < np.linalg.norm(v["blot"] - v["mouse"]) / 2


def test_the_layer_mix_is_equation_6_and_is_learned():
    mix, layers = LayerMix(3), torch.randn(4, 2, 3, 5).half()
    mix.load_state_dict({"weights": torch.tensor([1.0, 2, 5]).log(), "scale": torch.tensor(3.0)})
    first, second, third = layers.float().unbind(2)
    torch.testing.assert_close(mix(layers), 3 * (first + 2 * second + 5 * third) / 8)
    mix(layers).square().sum().backward()
    assert mix.weights.grad.abs().min() > 0
    assert mix.scale.grad > 0


def test_each_direction_of_the_language_model_sees_only_its_own_side(language_model):
    model = LanguageModel.load(language_model)
    one, other = (model.layers(t, tokenize(t))[1] for t in ("blot of Parkin", "blot of actin"))
    assert one.shape == (3, 16)
    torch.testing.assert_close(one[0], other[0])
    torch.testing.assert_close(one[1:, :8], other[1:, :8])
    assert not torch.allclose(one[1:, 8:], other[1:, 8:])


def test_the_language_model_learns_its_text(corpus, tmp_path):
    losses, texts = [], [caption.text for caption in corpus]
    monitor = TrainingMonitor(loss=lambda part, loss: losses.append(loss))
    train_language_model(texts, tmp_path / "m", side_width=32, epochs=40, seed=1, monitor=monitor)
    assert losses[-1] < 0.6 * losses[0]


def test_a_missing_language_model_is_not_looked_for_online(tmp_path):
    with pytest.raises(InputError, match="is missing"):
        open_context("language_model.safetensors", tmp_path)


def test_a_folder_without_an_encoder_is_explained(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(InputError, match="nor a Hugging Face encoder"):
        open_context(str(tmp_path))


@pytest.fixture(scope="module")
def encoder():
    pytest.importorskip("transformers")
    try:
        return open_context(ENCODER)
    except InputError:
        pytest.skip(f"{ENCODER} cannot be downloaded")


def test_a_hugging_face_encoder_covers_a_text_beyond_its_window(encoder):
    text = "Blot of siATG5 in β cells. " * 60
    layers = encoder.layers(text)
    assert layers.shape == (len(tokenize(text)), 7, 384)
    blot, of = layers[-9:-7, 0].float()
    assert torch.cosine_similarity(blot, layers[0, 0].float(), 0) > 0.5
    assert torch.cosine_similarity(of, layers[0, 0].float(), 0) < 0.3
    assert encoder.layers("\u200b").shape == (1, 7, 384)


def test_a_recognizer_learns_from_a_hugging_face_encoder_alone(encoder, corpus, kb, small_paper):
    off = ("word_width=0", "whole_word_width=0", "characters=none", "knowledge=none")
    settings = small_paper.changed(f"recognizer.{each}" for each in (*off, f"context={ENCODER}"))
    recognizer = train_tagger(corpus, kb, settings.recognizer, TrainingMonitor())
    assert [span[:2] for span in recognizer.find(corpus[:1])[0].spans] == [(14, 17), (22, 26)]
    assert recognizer.network.encoders["context"].mix.weights.any()
