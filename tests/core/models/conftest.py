"""A tiny model-written corpus, and settings small enough to train on it in a moment."""

import re

import pytest

from bioid_core.formats import write_captions
from bioid_core.models.settings import Settings
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.text.captions import Annotation, Caption
from bioid_core.zhou2020.embeddings.language_model import train_language_model
from bioid_core.zhou2020.settings import PaperSettings

GENES = {"p62": (8878, 18412), "Atg5": (9474, 11793), "p53": (7157, 22059), "Keap1": (9817, 50868)}
TEMPLATES = (
    "Immunoblot of [{0}] and [{1}] in starved {2}.",
    "Confocal images of {2} stained for [{1}] after two hours.",
    "Levels of [{0}] in {2} that express [GFP].",
    "Mean of three experiments in {2}. Scale bar, 10 µm.",
)


def parse(marked, *, id="Figure 1", article="A"):
    """`[p62=8878]` is a mention with a GeneID, and `[GFP]` one without."""
    text, annotations = "", []
    for at, part in enumerate(re.split(r"[\[\]]", marked)):
        name, _, numbers = part.partition("=")
        if at % 2:
            identifiers = tuple(f"NCBI gene:{n}" for n in numbers.split("|") if n)
            annotations.append(Annotation(len(text), len(text + name), "gene", identifiers))
        text += name
    return Caption(id=id, article=article, text=text, annotations=tuple(annotations))


@pytest.fixture(scope="session")
def marked():
    return parse


@pytest.fixture(scope="session")
def corpus():
    """Eight articles, on human and on mouse cells in turn."""
    captions = []
    for number in range(8):
        names = [f"{name}={ids[number % 2]}" for name, ids in GENES.items()] * 2
        words = (*names[number // 2 :][:2], ("HeLa cells", "mouse fibroblasts")[number % 2])
        captions += [
            parse(template.format(*words), id=f"PMC{number} Figure {at}", article=f"PMC{number}")
            for at, template in enumerate(TEMPLATES, 1)
        ]
    return captions


@pytest.fixture(scope="session")
def corpus_file(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "gold.jsonl"
    with path.open("wb") as file:
        write_captions(corpus, "jsonl", file)
    return path


@pytest.fixture(scope="session")
def small():
    both = ("word_width=16", "hidden_width=16", "dropout=0.1", "learning_rate=0.03", "epochs=12")
    return Settings().changed(
        [
            *(f"{part}.{change}" for part in ("recognizer", "linker") for change in both),
            "recognizer.character_width=16",
            "recognizer.batch_captions=8",
            "recognizer.hidden_width=32",
            "recognizer.learning_rate=0.015",
            "recognizer.word_dropout=0.2",
            "recognizer.name_swaps=0",
            "linker.batch_mentions=16",
        ]
    )


@pytest.fixture(scope="session")
def small_paper(small):
    """The same, with the published system's switches too."""
    return PaperSettings.model_validate(small.model_dump())


@pytest.fixture(scope="session")
def language_model(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("context") / "language_model.safetensors"
    texts = [caption.text for caption in corpus]
    train_language_model(texts, path, side_width=8, epochs=2, seed=1, monitor=TrainingMonitor())
    return path


@pytest.fixture
def run(kb, capsys, monkeypatch):
    """`bioid` in this process. Gives the exit status, standard output and standard error."""
    from bioid_app.cli.main import main

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["bioid", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return call
