"""The linker's settings. A stored linker is built from exactly the parts that these name."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, ValidationError

from bioid_core.networks.part_settings import PartSettings
from bioid_core.support.errors import InputError

Route = Literal[
    "exact", "remembered", "respelled", "bare", "defined", "longer", "shorter", "described",
    "similar", "member", "part", "rare",
]  # fmt: skip
FEATURES = (
    "matches", "standing", "name", "article cues", "caption cues", "surroundings", "coverage",
    "name kinds", "name shapes", "kin", "prose", "nearest cues", "constructs", "article names",
)  # fmt: skip

_LISTED = BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given)
# Weights of formats 1 and 2 name settings that are now called otherwise, gone, or built in.
_RENAMED = {"passages": "reads", "namesakes": "tag_like_genes", "transplants": "other_vertebrates"}
_GONE = ("architecture", "tokenizer", "no_id_bias", "joint", "cues")
_BUILT_IN = {
    "word_vectors": "", "context": "", "entry_vectors": "description", "encoder": "bilstm",
    "attention": "knowledge", "gate": True, "evidence": True, "generic_id": True,
    "objective": "list", "embedding_steps": 150, "tune_embeddings": False,
}  # fmt: skip


class OtherLinker(InputError):
    """A stored linker has parts that this kind lacks."""


class LinkerSettings(PartSettings):
    reads: Literal["captions", "panels"] = "panels"
    """What is read as one text."""
    routes: Annotated[tuple[Route, ...], _LISTED] = get_args(Route)
    """How candidates are found; see `retrieval`."""
    features: Annotated[tuple[str, ...], _LISTED] = FEATURES
    """What the network is shown; see `features`."""

    word_width: int = Field(48, ge=1)
    context_words: int = Field(10, ge=1)
    hidden_width: int = Field(32, ge=4)
    candidates: int = Field(400, ge=1)
    """A bound on the retrieved entries that the network ranks, which real names stay under."""
    dropout: float = Field(0.25, ge=0, lt=1)

    optimizer: Literal["adamw", "adagrad"] = "adamw"
    learning_rate: float = Field(3e-3, gt=0)
    epochs: int = Field(4, ge=1)
    batch_mentions: int = Field(192, ge=1)
    tag_like_genes: float = Field(0.3, ge=0, le=1)
    """The share of articles that also give an example of Myc or MBP as a gene, not a tag."""
    other_vertebrates: float = Field(0.4, ge=0, le=1)
    """The share of articles that also give an example moved to a rat, a chicken or a frog."""

    temperature: float = Field(1.3, gt=0)

    @property
    def varies_articles(self) -> bool:
        """Whether training also shows each article in part, with prose, and changed."""
        return True

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> Self:
        if "features" not in values:
            raise OtherLinker("The linker does not name its parts.")
        current = {
            _RENAMED.get(name, name): value
            for name, value in values.items()
            if name not in _GONE and (name, value) not in _BUILT_IN.items()
        }
        try:
            return cls(**current)
        except ValidationError as error:
            problem = error.errors()[0]
            raise OtherLinker(
                f'The linker needs {problem["loc"][0]} "{problem["input"]}", which this release '
                "does not have. Upgrade BioID Curator."
            ) from None
