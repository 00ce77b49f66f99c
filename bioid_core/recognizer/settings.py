"""Every switch of the recognizer, and the parts that they choose."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from bioid_core.networks.part_settings import PartSettings

_OTHER_FEATURES = (
    "character_cnn", "touches", "gene_names", "entity_names", "remembered_names", "markup",
)  # fmt: skip


@dataclass(frozen=True)
class Blueprint:
    """The parts of a recognizer by name, as its file lists them."""

    architecture: str
    tokenizer: str
    features: tuple[str, ...]
    """In the order of the network's input."""
    outputs: tuple[str, ...] = ()
    """What it finds besides genes and proteins."""


class RecognizerSettings(PartSettings):
    word_width: int = Field(96, ge=0)
    whole_word_width: int = Field(48, ge=0)
    """A vector for the whole word that a token is cut from: `atg5` for `Atg` and `5`."""
    character_width: int = Field(96, ge=2)
    rank: int = Field(128, ge=0)
    """The LSTMs see only so many directions of their input, for speed; 0 for all."""
    hidden_width: int = Field(128, ge=1)
    layers: int = Field(2, ge=1)
    article_pooling: bool = True
    """Show the last layer each word's mean state over the article."""
    consistency: float = Field(0.5, ge=0, le=1)
    """How far each word's scores move towards its mean over the article."""

    optimizer: Literal["adamw", "rmsprop"] = "adamw"
    learning_rate: float = Field(3e-3, gt=0)
    epochs: int = Field(12, ge=1)
    batch_captions: int = Field(32, ge=1)
    dropout: float = Field(0.3, ge=0, lt=1)
    word_dropout: float = Field(2.0, ge=0)
    """A word seen in n articles is hidden with probability d / (d + n)."""
    name_swaps: float = Field(0.25, ge=0, le=1)
    """The share of names replaced by others of the same shape, anew each epoch."""
    other_entities: float = Field(0.7, ge=0)
    """The weight of also learning organisms, cell lines and the corpus's other labels."""
    roles: float = Field(0.4, ge=0)
    """The weight of also learning each mention's role."""
    markup_dropout: float = Field(0.3, ge=0, le=1)
    """How often captions are read without their markup."""
    name_noise: float = Field(0.03, ge=0, le=1)
    """The share of names that a step sees as another knowledge base might have them."""
    trimming: float = Field(0.6, ge=0, le=1)
    """How often the sentences after a caption's last label are skipped, to save time."""

    def blueprint(self, outputs: tuple[str, ...] = ()) -> Blueprint:
        vectors = {"words": self.word_width, "whole_words": self.whole_word_width}
        features = *(name for name, width in vectors.items() if width), *_OTHER_FEATURES
        return Blueprint("projected", "marked", features, outputs)
