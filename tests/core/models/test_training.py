import json
import shutil

import pytest
import torch

import bioid_core
from bioid_core import InputError
from bioid_core.linker.training.fitting import train_linker
from bioid_core.models.versions import SHIPPED_FOLDER
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.recognizer.training.fitting import train_recognizer
from bioid_core.zhou2020.tagger.tagger import train_tagger

TRAINERS = {"recognizer": train_recognizer, "linker": train_linker}


class InterruptionError(Exception):
    pass


def same_weights(one, other):
    first, second = one.network.state_dict(), other.network.state_dict()
    return all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize(
    "changes",
    [
        ["name_swaps=0.2"],
        ["characters=bilstm", "word_width=0", "whole_word_width=0", "knowledge=none", "epochs=24"],
        ["linguistic=true", "knowledge=longest", "layers=1", "article_pooling=false"],
    ],
    ids=["default", "characters alone", "the paper's features"],
)
def test_a_recognizer_learns_its_captions(corpus, kb, small_paper, changes):
    settings = small_paper.changed(f"recognizer.{change}" for change in changes).recognizer
    if settings.linguistic:
        pytest.importorskip("textblob")
    found = train_tagger(corpus, kb, settings, TrainingMonitor()).find(corpus[:4])
    gold = [[(a.start, a.end, a.kind) for a in caption.annotations] for caption in corpus[:4]]
    assert [[span[:3] for span in each.spans] for each in found] == gold


@pytest.mark.parametrize(
    ("part", "optimizer"),
    [("recognizer", "adamw"), ("recognizer", "rmsprop"), ("linker", "adagrad")],
)
def test_a_resumed_run_equals_an_unbroken_one(
    corpus, kb, small, tmp_path, monkeypatch, part, optimizer
):
    monkeypatch.setattr("bioid_core.linker.training.organisms._STEPS", 2)

    def train(monitor, *changes):
        chosen = (f"{part}.{each}" for each in ("epochs=2", f"optimizer={optimizer}", *changes))
        return TRAINERS[part](corpus[:8], kb, getattr(small.changed(chosen), part), monitor)

    def interrupt(step, share):
        if "epoch 2" in step:
            raise InterruptionError

    with pytest.raises(InterruptionError):
        train(TrainingMonitor(progress=interrupt, checkpoints=tmp_path))
    steps = []
    resumed = train(
        TrainingMonitor(progress=lambda step, share: steps.append(step), checkpoints=tmp_path)
    )
    assert f"Training the {part}, epoch 1 of 2" not in steps
    assert same_weights(resumed, train(TrainingMonitor()))
    assert not same_weights(resumed, train(TrainingMonitor(checkpoints=tmp_path), "seed=2"))


def test_a_damaged_checkpoint_only_costs_time(corpus, kb, small, tmp_path):
    settings = small.changed(["recognizer.epochs=1"]).recognizer
    (tmp_path / "recognizer.checkpoint").write_bytes(b"half a file")
    watches = TrainingMonitor(checkpoints=tmp_path), TrainingMonitor()
    assert same_weights(*(train_recognizer(corpus, kb, settings, monitor) for monitor in watches))


def test_the_paper_preset_gives_a_folder_that_works_anywhere(run, corpus_file, tmp_path):
    pytest.importorskip("textblob")
    options = "--preset", "paper", "--set", "linker.embedding_steps=2", "--set", "linker.epochs=1"
    assert run("train", corpus_file, "-o", tmp_path / "made", *options)[0] == 0
    moved = (tmp_path / "made").rename(tmp_path / "moved")
    assert "checkpoints" not in {path.name for path in moved.iterdir()}
    status, out, _ = run("evaluate", corpus_file, "--model", moved, "--json")
    assert (status, json.loads(out)["strict"]["f1"] > 0.8) == (0, True)
    (moved / "language_model.safetensors").unlink()
    with pytest.raises(InputError, match=r"language model .* is missing"):
        bioid_core.load(moved)


def test_vectors_and_a_language_model_from_plain_text_serve_training(run, corpus, corpus_file):
    folder = corpus_file.parent / "parts"
    (text := corpus_file.with_name("plain.txt")).write_text(
        "\n\n".join(caption.text for caption in corpus), encoding="utf-8"
    )
    for what in ("word-vectors", "language-model"):
        assert (
            run("train", text, "--what", what, "--width", 96, "--epochs", 1, "-o", folder)[0] == 0
        )
    made = "language_model.safetensors", "word_vectors.txt"
    assert tuple(sorted(path.name for path in folder.iterdir())) == made
    changes = (
        *("--set", f"linker.context={folder / made[0]}"),
        *("--set", f"recognizer.word_vectors={folder / made[1]}"),
    )
    assert run("train", corpus_file, "--epochs", 1, "-o", folder, *changes)[0] == 0
    assert bioid_core.load(folder).linker.network.mix.weights.any()
    assert str(folder) not in (folder / "model.json").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--preset", "best"), "The presets are: default, paper"),
        (("--set", "linker.depth=3"), 'no setting "linker.depth"'),
        (("--set", "linker.encoder=rnn"), 'linker.encoder cannot be "rnn"'),
        (("--set", "recognizer.learning_rate=inf"), "finite"),
        (("--set", "linker.word_vectors=nowhere.txt"), "Cannot read nowhere.txt"),
        (("--what", "tagger"), "Choose one of"),
    ],
)
def test_a_wrong_option_is_explained_before_any_training(
    run, corpus_file, tmp_path, options, message
):
    status, _, error = run("train", corpus_file, "-o", tmp_path, *options)
    assert (status, message in error, "Training" in error) == (2, True, False)


def test_text_without_annotations_trains_no_model(run, tmp_path):
    (tmp_path / "plain.txt").write_text("Immunoblot of p62.")
    status, _, error = run("train", tmp_path / "plain.txt", "-o", tmp_path)
    assert (status, "no gene or protein annotations" in error) == (2, True)


def rewrite(path, change):
    tensors, about = read_weights(path)
    change(tensors, about)
    write_weights(path, tensors, about)


DAMAGES = {
    "missing": (lambda path: path.unlink(), "is missing"),
    "empty": (lambda path: path.write_bytes(b""), "is damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:-100]), "is damaged"),
    "a pickle": (lambda path: torch.save({"a": torch.ones(1)}, path), "is damaged"),
    "a tensor less": (lambda path: rewrite(path, lambda t, _: t.popitem()), "is damaged"),
    "no settings": (lambda path: rewrite(path, lambda _, a: a.pop("settings")), "is damaged"),
    "not a number": (
        lambda path: rewrite(path, lambda t, _: t[min(t)].fill_(torch.nan)),
        "not finite",
    ),
    "newer": (lambda path: rewrite(path, lambda _, a: a.update(format=99)), "Upgrade"),
}


@pytest.mark.parametrize("part", TRAINERS)
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_model_file_is_refused(kb, tmp_path, part, damage):
    harm, message = DAMAGES[damage]
    harm(shutil.copytree(SHIPPED_FOLDER, tmp_path / "model") / f"{part}.safetensors")
    with pytest.raises(InputError, match=message):
        bioid_core.load(tmp_path / "model")
