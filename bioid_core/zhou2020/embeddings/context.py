"""Contextual representations: a frozen encoder's layers, and the learned mix of them (eq. 6)."""

import shutil
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from pydantic import BaseModel
from torch import nn

from bioid_core.networks.weights import CONTEXT_FILE
from bioid_core.support.errors import BioidError, InputError
from bioid_core.text.tokens import Token, tokenize
from bioid_core.zhou2020.embeddings.language_model import LanguageModel

_CACHED_BYTES = 2**31

Part = TypeVar("Part", bound=BaseModel)


class Encoder(Protocol):
    layer_count: int
    width: int

    def layers(self, text: str, tokens: Sequence[Token]) -> torch.Tensor:
        """Tokens × layers × width."""


class HuggingFaceEncoder:
    """Each token gets the states of the word piece in which it starts."""

    def __init__(self, name: str) -> None:
        try:
            import transformers
        except ImportError as error:
            raise BioidError(
                'A Hugging Face encoder needs an optional extra: pip install ".[encoders]"'
            ) from error
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
            # Other weight files are pickles, which can run code.
            self._model = transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False
            ).eval()
        except (OSError, ValueError) as error:
            raise InputError(
                f'"{name}" is neither a language model file nor a Hugging Face encoder with '
                f"safetensors weights that could be loaded: {str(error).splitlines()[0]}"
            ) from error
        self.layer_count: int = self._model.config.num_hidden_layers + 1
        self.width: int = self._model.config.hidden_size

    def layers(self, text: str, tokens: Sequence[Token]) -> torch.Tensor:
        windows = self._tokenizer(
            text,
            max_length=min(512, self._tokenizer.model_max_length),
            truncation=True,
            padding=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = windows["offset_mapping"]
        real = offsets[..., 1] > offsets[..., 0]
        if not real.any():
            return torch.zeros(len(tokens), self.layer_count, self.width)
        states = self._model(
            windows["input_ids"], windows["attention_mask"], output_hidden_states=True
        ).hidden_states
        starts = torch.tensor([token.start for token in tokens])
        pieces = torch.searchsorted(offsets[..., 0][real], starts, right=True)
        return torch.stack(states, 2)[real][(pieces - 1).clamp(min=0)]


class Context:
    """An encoder that remembers texts, since training asks for each of them every epoch."""

    def __init__(self, encoder: Encoder, source: str) -> None:
        self.encoder, self.source = encoder, source
        self._seen: dict[str, torch.Tensor] = {}
        self._bytes = 0

    def keep(self, texts: Iterable[str]) -> None:
        """Remember texts that will be read many times, though not in training."""
        with torch.enable_grad():
            for text in texts:
                self.layers(text)

    def layers(self, text: str) -> torch.Tensor:
        if text in self._seen:
            return self._seen[text]
        if not (tokens := tokenize(text)):
            return torch.zeros(0, self.encoder.layer_count, self.encoder.width).half()
        remember = torch.is_grad_enabled() and self._bytes < _CACHED_BYTES
        with torch.no_grad():
            states = self.encoder.layers(text, tokens)
            # Layers differ greatly in scale, which would swamp their learned weights.
            states = nn.functional.layer_norm(states, states.shape[-1:]).half()
        if remember:
            self._seen[text] = states
            self._bytes += states.nbytes
        return states


def open_context(source: str, folder: Path = Path()) -> Context | None:
    """`source` is a language model's file, perhaps inside `folder`, or a Hugging Face encoder."""
    if not source:
        return None
    path = folder / source
    if path.is_file():
        return _open(str(path.resolve()), path.stat().st_mtime_ns)
    if path.suffix == ".safetensors":
        raise InputError(f"The language model {path} is missing.")
    return _open(source)


@lru_cache(maxsize=1)
def _open(source: str, modified: int | None = None) -> Context:
    encoder = HuggingFaceEncoder(source) if modified is None else LanguageModel.load(Path(source))
    return Context(encoder, source)


def portable(settings: Part, context: Context | None, folder: Path) -> Part:
    """Copy a model's language model to its folder, and give settings that hold wherever that is."""
    changes = {"word_vectors": Path(vars(settings)["word_vectors"]).name}
    if context and (path := Path(context.source).resolve()).is_file():
        if path != (folder / CONTEXT_FILE).resolve():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / CONTEXT_FILE)
        changes["context"] = CONTEXT_FILE
    elif context and path.is_dir():
        changes["context"] = str(path)
    return settings.model_copy(update=changes)


class LayerMix(nn.Module):
    def __init__(self, layer_count: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(layer_count))
        self.scale = nn.Parameter(torch.tensor(0.5))

    def forward(self, layers: torch.Tensor) -> torch.Tensor:
        """… × layers × width to … × width."""
        weights = self.scale * self.weights.softmax(0)
        return torch.tensordot(weights, layers.movedim(-2, 0).float(), 1).float()
