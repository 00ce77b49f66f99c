"""Every switch of the recognizer and the linker. The paper's system is one choice of them."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bioid_core.models.part_settings import FIT, PartSettings
from bioid_core.models.recognizer.settings import PAPER_RECOGNIZER, RecognizerSettings
from bioid_core.support.errors import InputError


class LinkerSettings(PartSettings):
    word_width: int = Field(48, ge=1)
    context_words: int = Field(10, ge=1)
    encoder: Literal["lstm", "gru", "bilstm", "bigru", "convnet"] = "bigru"
    attention: Literal["none", "self", "knowledge"] = "knowledge"
    hidden_width: int = Field(32, ge=4)
    gate: bool = True
    evidence: bool = True
    """Join name and organism evidence to the classifier's input, and rank the article jointly."""
    candidates: int = Field(48, ge=1)
    """How many retrieved entries the network ranks."""
    generic_id: bool = True
    """Let "no ID" be the answer though there are candidates; without any, it always is."""
    dropout: float = Field(0.25, ge=0, lt=1)

    objective: Literal["list", "sampled"] = "list"
    """A softmax over all candidates and "no ID", or the paper's right and sampled wrong pairs."""
    optimizer: Literal["adamw", "adagrad"] = "adamw"
    learning_rate: float = Field(3e-3, gt=0)
    epochs: int = Field(4, ge=1)
    batch_mentions: int = Field(192, ge=1)
    namesakes: float = Field(0.5, ge=0, le=1)
    """The share of articles that also give an example of Myc or MBP as a gene, not a tag."""
    embedding_steps: int = Field(150, ge=0)
    """Steps of training for the ID-embedding autoencoder."""
    tune_embeddings: bool = False
    """Let the disambiguator's training move the ID embeddings too."""

    temperature: float = Field(1.2, gt=0)
    no_id_bias: float = 0.0
    joint: float = Field(0.0, ge=0)
    """The weight of linking evidence in rescuing or vetoing doubtful spans."""


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    recognizer: RecognizerSettings = RecognizerSettings()
    linker: LinkerSettings = LinkerSettings()

    def changed(self, changes: Iterable[str]) -> "Settings":
        """A copy with changes such as `recognizer.epochs=4`."""
        values = self.model_dump()
        for change in changes:
            name, _, value = change.partition("=")
            part, _, field = name.strip().partition(".")
            if field not in values.get(part, {}):
                choices = ", ".join(f"{p}.{f}" for p, fields in values.items() for f in fields)
                raise InputError(f'There is no setting "{name}". The settings are: {choices}.')
            values[part][field] = value
        try:
            return Settings.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"]))
            raise InputError(f'{name} cannot be "{problem["input"]}". {problem["msg"]}.') from None


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        recognizer=PAPER_RECOGNIZER,
        linker=LinkerSettings(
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
        ),
    ),
}


def preset(name: str) -> Settings:
    if name not in PRESETS:
        raise InputError(f'There is no preset "{name}". The presets are: {", ".join(PRESETS)}.')
    return PRESETS[name]
