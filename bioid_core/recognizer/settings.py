"""Every switch of the recognizer. The paper's recognizer is one choice of them."""

from typing import Any, Literal

from pydantic import Field

from bioid_core.networks.part_settings import FIT, PartSettings


class RecognizerSettings(PartSettings):
    architecture: Literal["projected", "plain"] = "projected"
    """Whether a learned projection narrows each LSTM's input to `rank`."""
    tokenizer: Literal["marked", "flat"] = "marked"
    """Whether words are also cut where italics, superscripts and subscripts begin and end."""
    word_width: int = Field(96, ge=0)
    whole_word_width: int = Field(48, ge=0)
    """A vector for the whole word that a token is cut from: `atg5` for `Atg` and `5`."""
    characters: Literal["cnn", "bilstm", "none"] = "cnn"
    character_width: int = Field(96, ge=2)
    linguistic: bool = False
    """Part of speech and chunks."""
    knowledge: Literal["all", "longest", "none"] = "all"
    """Flags for every match against knowledge-base names, or BIO tags of the longest."""
    markup: bool = True
    """Flags for italics, superscripts and subscripts."""
    entity_names: bool = True
    """Flags for the knowledge base's cell lines, organisms and families."""
    remembered_names: bool = True
    """Flags for what the training captions' curators took a name for."""
    hidden_width: int = Field(128, ge=1)
    layers: int = Field(2, ge=1)
    article_pooling: bool = True
    """Show the last layer each word's mean state over the article."""
    dropout: float = Field(0.3, ge=0, lt=1)

    optimizer: Literal["adamw", "rmsprop"] = "adamw"
    learning_rate: float = Field(3e-3, gt=0)
    epochs: int = Field(12, ge=1)
    batch_captions: int = Field(32, ge=1)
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
    incomplete_captions: bool = False
    """Also learn from the spans of incomplete captions, whose other words are left undecided."""

    rank: int = Field(128, ge=0)
    """The LSTMs see only so many directions of their input, for speed; 0 for all."""
    consistency: float = Field(0.5, ge=0, le=1)
    """How far each word's scores move towards its mean over the article."""
    recall_bias: float = 0.0
    """Taken from the score of "not a gene"."""
    repeat_names: bool = False
    """Tag the other occurrences of a name that is mostly tagged in the article."""
    abbreviations: bool = False
    """Tag an abbreviation that is defined by a tagged name."""
    brackets: bool = True
    """Repair spans with an unbalanced bracket."""


FIRST_RELEASE: dict[str, Any] = {
    "architecture": "plain",
    "tokenizer": "flat",
    "markup": False,
    "entity_names": False,
    "remembered_names": False,
    "roles": 0.0,
    "name_noise": 0.0,
    "trimming": 0.0,
}
"""What holds for a stored model that was made before these settings were."""

PAPER_RECOGNIZER = RecognizerSettings(
    **FIRST_RELEASE,
    word_vectors=FIT,
    context=FIT,
    word_width=200,
    whole_word_width=0,
    characters="bilstm",
    character_width=50,
    linguistic=True,
    knowledge="longest",
    hidden_width=128,
    layers=1,
    article_pooling=False,
    dropout=0.5,
    optimizer="rmsprop",
    learning_rate=1e-3,
    epochs=10,
    batch_captions=8,
    word_dropout=0,
    name_swaps=0,
    other_entities=0,
    rank=0,
    consistency=0,
    repeat_names=True,
    abbreviations=True,
)
