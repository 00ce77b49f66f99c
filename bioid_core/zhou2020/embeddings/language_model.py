"""An ELMo-style language model: a character CNN, a highway, two residual LSTM layers each way."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from bioid_core.networks.fitting import Plan, TrainingMonitor, fingerprint, fit, half_precision
from bioid_core.networks.vocabulary import ALPHABET_SIZE, Vocabulary, spell
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.support.errors import InputError
from bioid_core.text.tokens import Token, tokenize

_PREDICTED_WORDS = 4_000
_ROW, _ROWS = 48, 48


class LanguageModel(nn.Module):
    layer_count = 3

    def __init__(self, side_width: int) -> None:
        super().__init__()
        self.width = 2 * side_width
        self.characters = nn.Embedding(ALPHABET_SIZE, 24)
        self.convolution = nn.Conv1d(24, side_width, 4)
        self.highway = nn.Linear(side_width, 2 * side_width)
        self.lstms = nn.ModuleList(
            nn.LSTM(side_width, side_width, batch_first=True) for _ in range(4)
        )

    def embed(self, words: Sequence[str]) -> torch.Tensor:
        distinct, inverse = np.unique(np.array(words, dtype=object), return_inverse=True)
        spelled = torch.from_numpy(spell(list(distinct))).to(self.highway.weight.device)
        vectors = self.convolution(self.characters(spelled).mT).amax(2).tanh()
        change, gate = self.highway(vectors).chunk(2, 1)
        return torch.lerp(vectors, change.relu(), gate.sigmoid())[inverse]

    def read(self, rows: torch.Tensor, *, backward: bool) -> torch.Tensor:
        """Rows × tokens × layers × width, for one direction."""
        layers = [rows.flip(1) if backward else rows]
        for lstm in self.lstms[2:] if backward else self.lstms[:2]:
            dropped = nn.functional.dropout(layers[-1], 0.15, self.training)
            layers.append(layers[-1] + lstm(dropped)[0])
        stacked = torch.stack(layers, 2)
        return stacked.flip(1) if backward else stacked

    def layers(self, text: str, tokens: Sequence[Token]) -> torch.Tensor:
        row = self.embed([token.text for token in tokens])[None]
        return torch.cat([self.read(row, backward=back)[0] for back in (False, True)], 2)

    @classmethod
    def load(cls, path: Path) -> "LanguageModel":
        tensors, about = read_weights(path)
        if "side_width" not in about:
            raise InputError(f"{path} is a model file, but not a language model's.")
        model = cls(about["side_width"])
        model.load_state_dict(tensors)
        return model.eval()


def train_language_model(
    texts: Sequence[str],
    path: Path,
    *,
    side_width: int,
    epochs: int,
    seed: int,
    monitor: TrainingMonitor,
) -> None:
    """Learn to predict each token from those before it, and from those after it."""
    words = [token.text for text in texts for token in tokenize(text)]
    if len(words) < _ROW:
        raise InputError(
            f"A language model needs {_ROW} tokens or more; the text has {len(words)}."
        )
    vocabulary = Vocabulary(dict(Counter(words).most_common(_PREDICTED_WORDS)))
    torch.manual_seed(seed)
    model, output = LanguageModel(side_width), nn.Linear(side_width, len(vocabulary))

    def batches(chance: random.Random) -> list[list[int]]:
        first = chance.randrange(min(_ROW, len(words) - _ROW + 1))
        starts = list(range(first, len(words) - _ROW + 1, _ROW))
        chance.shuffle(starts)
        return [starts[at : at + _ROWS] for at in range(0, len(starts), _ROWS)]

    def loss_of(starts: list[int], chance: random.Random) -> torch.Tensor:
        chosen = [word for start in starts for word in words[start : start + _ROW]]
        device = output.weight.device
        targets = torch.from_numpy(vocabulary.numbers(chosen)).view(-1, _ROW).to(device)
        with half_precision(device):
            rows = model.embed(chosen).view(len(starts), _ROW, -1)
            before = model.read(rows, backward=False)[:, :-1, -1]
            after = model.read(rows, backward=True)[:, 1:, -1]
            scores = output(torch.cat([before, after]).flatten(0, 1))
        wanted = torch.cat([targets[:, 1:], targets[:, :-1]]).flatten()
        return nn.functional.cross_entropy(scores, wanted).float()

    plan = Plan(
        part="language model",
        optimizer="adamw",
        learning_rate=6e-3,
        epochs=epochs,
        seed=seed,
        identity=fingerprint(texts, [side_width]),
    )
    fit(nn.ModuleList([model, output]), plan, batches=batches, loss_of=loss_of, monitor=monitor)
    write_weights(path, model.state_dict(), {"side_width": side_width})
    if checkpoint := monitor.checkpoint(plan.part):
        checkpoint.unlink()
