"""The settings that the recognizer and the linker both have."""

from pydantic import BaseModel, ConfigDict

FIT = "fit"
"""In place of a file of word vectors or a language model: train one on the training captions."""


class PartSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    seed: int = 1
