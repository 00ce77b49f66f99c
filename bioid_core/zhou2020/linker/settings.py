"""The linker's settings that only Zhou et al.'s system and experiments change."""

from collections.abc import Mapping
from typing import Any, Literal, Self, get_args

from pydantic import Field

from bioid_core.linker.settings import FEATURES, LinkerSettings, Route
from bioid_core.networks.part_settings import FIT

_FIRST_PARTS: dict[str, Any] = {
    "reads": "captions",
    "routes": get_args(Route)[:9],
    "features": FEATURES[:7],
    "entry_vectors": "autoencoder",
}


class PaperLinkerSettings(LinkerSettings):
    """The defaults give the shipped linker."""

    word_vectors: str = ""
    """A word2vec file to start from, or FIT; empty for random vectors."""
    context: str = ""
    """A language model's file, FIT, or a Hugging Face name or folder, for the layer mix."""
    entry_vectors: Literal["autoencoder", "description"] = "description"
    """The paper's ID embeddings, or an entry's organism with the words of its full name."""
    embedding_steps: int = Field(150, ge=0)
    """Steps of training for the ID-embedding autoencoder."""
    tune_embeddings: bool = False
    """Let the disambiguator's training move the ID embeddings too."""
    encoder: Literal["lstm", "gru", "bilstm", "bigru", "convnet"] = "bilstm"
    attention: Literal["none", "self", "knowledge"] = "knowledge"
    gate: bool = True
    evidence: bool = True
    """Join name and organism evidence to the classifier's input, and rank the article jointly."""
    generic_id: bool = True
    """Let "no ID" be the answer though there are candidates; without any, it always is."""
    objective: Literal["list", "sampled"] = "list"
    """A softmax over all candidates and "no ID", or the paper's right and sampled wrong pairs."""

    @property
    def varies_articles(self) -> bool:
        return self.evidence

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> Self:
        """A model that does not name its parts has those of the first release."""
        return super().stored(values if "features" in values else {**_FIRST_PARTS, **values})


PAPER_LINKER = PaperLinkerSettings(
    **_FIRST_PARTS,
    encoder="bigru",
    word_vectors=FIT,
    context=FIT,
    word_width=200,
    hidden_width=200,
    evidence=False,
    candidates=5,
    generic_id=False,
    dropout=0.5,
    objective="sampled",
    optimizer="adagrad",
    learning_rate=5e-4,
    epochs=8,
    batch_mentions=8,
    temperature=1.0,
    tune_embeddings=True,
)
