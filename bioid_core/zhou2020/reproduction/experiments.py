"""The paper's experiments as settings, scaled down to a budget."""

import math
from dataclasses import dataclass
from itertools import product

from pydantic import BaseModel, ConfigDict, Field

from bioid_core.zhou2020.presets import PRESETS
from bioid_core.zhou2020.settings import PaperSettings

PARTS = 8
"""The learning curves add the training articles in this many parts."""
ENCODERS = ("lstm", "gru", "bilstm", "bigru", "convnet")
ATTENTIONS = ("none", "self", "knowledge")
FULL_RECOGNIZER = "table3/linguistic+knowledge+context"
FULL_LINKER = "table4/bigru/knowledge"

_FEATURES = {
    "table3/baseline": ("linguistic=false", "knowledge=none", "context="),
    "table3/linguistic": ("knowledge=none", "context="),
    "table3/linguistic+knowledge": ("context=",),
    "table3/linguistic+context": ("knowledge=none",),
    FULL_RECOGNIZER: (),
}


class Budget(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    share: float = Field(default=1.0, gt=0, le=1)
    """Of the training articles."""
    recognizer_epochs: int = Field(default=12, ge=1)
    linker_epochs: int = Field(default=10, ge=1)
    width: int = Field(default=64, ge=4)
    """Of word vectors and hidden states in the tables and curves."""
    context_width: int = Field(default=128, ge=4)
    context_epochs: int = Field(default=6, ge=1)
    """For the language model and the word vectors."""
    preset_epochs: int = Field(default=10, ge=1)
    """For the `paper` preset, which keeps its own widths, batches and optimizers."""
    seed: int = 1


@dataclass(frozen=True)
class Experiment:
    name: str
    settings: PaperSettings
    links: bool = False
    """Whether a linker is trained and scored too."""
    parts: int = PARTS
    first_candidate: bool = False
    """Answer with the first retrieved entry, in place of the disambiguator's choice."""


def experiments(budget: Budget) -> list[Experiment]:
    """In the order of running, in which neighbours share most work."""
    small = _scaled(budget)
    rules_off = (
        f"recognizer.{rule}=false" for rule in ("repeat_names", "abbreviations", "brackets")
    )
    return [
        *(
            Experiment(name, small.changed(f"recognizer.{change}" for change in changes))
            for name, changes in _FEATURES.items()
        ),
        Experiment("without rules", small.changed(rules_off)),
        *(
            Experiment(
                f"table4/{encoder}/{attention}",
                small.changed([f"linker.encoder={encoder}", f"linker.attention={attention}"]),
                links=True,
            )
            for encoder, attention in product(ENCODERS, ATTENTIONS)
        ),
        Experiment("first candidate", small, links=True, first_candidate=True),
        Experiment("generic ID", small.changed(["linker.generic_id=true"]), links=True),
        Experiment("without gate", small.changed(["linker.gate=false"]), links=True),
        Experiment(
            "frozen embeddings", small.changed(["linker.tune_embeddings=false"]), links=True
        ),
        Experiment("paper preset", _paper(budget, budget.preset_epochs), links=True),
        *(
            Experiment(f"curve/{parts}", _scaled(budget, parts), links=True, parts=parts)
            for parts in range(1, PARTS)
        ),
    ]


def _paper(budget: Budget, epochs: int) -> PaperSettings:
    return PRESETS["paper"].changed(_for_both(f"seed={budget.seed}", f"epochs={epochs}"))


def _scaled(budget: Budget, parts: int = PARTS) -> PaperSettings:
    """The published optimizers need many epochs; AdamW in one cycle gets further in a few."""
    # With equal epochs, a curve would mostly show that its first points get too few steps.
    longer = math.sqrt(PARTS / parts)
    width = budget.width
    return _paper(budget, 1).changed(
        [
            *_for_both(f"word_width={width}", f"hidden_width={width}", "optimizer=adamw"),
            *_for_both("dropout=0.25", "learning_rate=0.008"),
            f"recognizer.epochs={round(budget.recognizer_epochs * longer)}",
            f"linker.epochs={round(budget.linker_epochs * longer)}",
            "recognizer.batch_captions=24",
            "linker.batch_mentions=128",
        ]
    )


def _for_both(*changes: str) -> list[str]:
    return [f"{part}.{change}" for part in ("recognizer", "linker") for change in changes]
