"""Word vectors in word2vec's file formats, and skip-gram training to make them from text."""

import gzip
import random
from collections.abc import Container, Iterator, Sequence
from io import BufferedIOBase
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from bioid_core.networks.fitting import Plan, TrainingMonitor, fit
from bioid_core.networks.vocabulary import UNKNOWN, Vocabulary
from bioid_core.support.errors import InputError
from bioid_core.support.files import replacing
from bioid_core.text.tokens import WORD, tokenize

Vectors = dict[str, NDArray[np.float32]]

_WINDOW = 4
_NEGATIVES = 256
_NEGATIVES_A_PAIR = 5
_BATCH = 4096
_FREQUENT = 1e-3
_ADDED_WORDS = 50_000


def read_word2vec(path: Path, wanted: Container[str]) -> Vectors:
    """The wanted words of a text or binary file, in lower case. The first spelling wins."""
    vectors: Vectors = {}
    for word, vector in _read(path):
        if word in wanted:
            vectors.setdefault(word, vector)
    return vectors


def widened(vocabulary: Vocabulary, path: str) -> Vocabulary:
    """With the file's commonest words too: it helps most on those that training never shows."""
    if not path:
        return vocabulary
    firsts = islice(_read(Path(path)), _ADDED_WORDS)
    added = {word: 1 for word, _ in firsts if WORD.fullmatch(word)}
    return Vocabulary(added | vocabulary.article_counts)


def _read(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            yield from ((word.lower(), vector) for word, vector in _entries(file))
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"Cannot read {path} as a word2vec file: {error}.") from error


def _entries(file: BufferedIOBase) -> Iterator[tuple[str, NDArray[np.float32]]]:
    count, width = map(int, file.readline(100).split())
    first = file.tell()
    fields = file.readline(100 * width).split()[1:]
    is_text = len(fields) == width and all(not field.strip(b"0123456789.eE+-") for field in fields)
    file.seek(first)
    for number in range(1, count + 1):
        word = b""
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        if is_text:
            vector = np.array(file.readline().split(), dtype=np.float32)
        else:
            vector = np.frombuffer(file.read(4 * width), "<f4")
        if len(vector) != width:
            raise ValueError(f"word {number} of {count} has {len(vector)} numbers, not {width}")
        yield word.strip().decode("utf-8", "replace"), vector


def check_width(path: Path, width: int) -> None:
    for _, vector in islice(_read(path), 1):
        if len(vector) != width:
            raise InputError(
                f"The vectors in {path} are {len(vector)} wide and word_width is {width}. "
                f"Set word_width to {len(vector)}."
            )


def start_from(embedding: nn.Embedding, vocabulary: Vocabulary, path: str) -> None:
    """Copy a file's vectors into an embedding table, at the scale of its random ones."""
    check_width(Path(path), embedding.embedding_dim)
    vectors = read_word2vec(Path(path), vocabulary.article_counts)
    if not vectors:
        raise InputError(f"{path} has a vector for none of the training words.")
    table = torch.from_numpy(np.stack(list(vectors.values())))
    with torch.no_grad():
        table -= table.mean(0)
        scale = embedding.weight.std() / table.std().clamp(min=1e-6)
        embedding.weight[vocabulary.numbers(vectors)] = table * scale


def train_word_vectors(
    texts: Sequence[str],
    path: Path,
    *,
    width: int,
    epochs: int,
    seed: int,
    monitor: TrainingMonitor,
) -> None:
    """Skip-gram with negative sampling, written as a word2vec text file."""
    # The recognizer looks up `atg` and `5`, the linker `atg5`, so each text is read both ways.
    readings = [
        [word.lower() for word in (*(token.text for token in tokenize(text)), *WORD.findall(text))]
        for text in texts
    ]
    vocabulary = Vocabulary.of(readings, least=2 if len(texts) >= 5 else 1)
    stream = vocabulary.numbers(word for words in readings for word in words)
    stream = stream[stream != UNKNOWN]
    if len(stream) <= 2 * _WINDOW:
        raise InputError("There is too little text to train word vectors on.")
    shares = np.bincount(stream, minlength=len(vocabulary)) / len(stream)
    noise = torch.from_numpy(shares**0.75)
    torch.manual_seed(seed)
    tables = nn.ModuleList(nn.Embedding(len(vocabulary), width) for _ in range(2))
    for table in tables.parameters():
        nn.init.normal_(table, std=0.1)

    def batches(chance: random.Random) -> list[NDArray[np.int64]]:
        generator = np.random.default_rng(chance.getrandbits(32))
        keep = np.sqrt(max(_FREQUENT, 1 / len(vocabulary)) / shares[stream])
        kept = stream[generator.random(len(stream)) < keep]
        pairs = []
        for side in (-1, 1):
            others = np.arange(len(kept)) + side * generator.integers(1, _WINDOW + 1, len(kept))
            pairs.append(np.stack([kept, kept[others % len(kept)]], 1))
        shuffled = generator.permutation(np.concatenate(pairs))
        return np.array_split(shuffled, len(shuffled) // _BATCH + 1)

    def loss_of(pairs: NDArray[np.int64], chance: random.Random) -> torch.Tensor:
        device = next(tables.parameters()).device
        numbers = torch.from_numpy(pairs).to(device)
        centres, neighbours = tables[0](numbers[:, 0]), tables[1](numbers[:, 1])
        # One draw of negatives serves the whole batch, which makes them a matrix product.
        negatives = tables[1](torch.multinomial(noise, _NEGATIVES, True).to(device))
        softplus = nn.functional.softplus
        apart = softplus(centres @ negatives.T).mean()
        return softplus(-(centres * neighbours).sum(1)).mean() + _NEGATIVES_A_PAIR * apart

    plan = Plan(
        part="word vectors", optimizer="adamw", learning_rate=0.01, epochs=epochs, seed=seed
    )
    fit(
        tables,
        plan,
        batches=batches,
        loss_of=loss_of,
        monitor=TrainingMonitor(progress=monitor.progress),
    )
    rows = next(tables.parameters()).detach().numpy()[2:]
    by_word = dict(zip(vocabulary.article_counts, rows, strict=True))
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        file.write(f"{len(rows)} {width}\n")
        # The commonest first, as word2vec writes them.
        for word in sorted(by_word, key=lambda word: -vocabulary.article_counts[word]):
            file.write(f"{word} {' '.join(f'{value:.4f}' for value in by_word[word])}\n")
