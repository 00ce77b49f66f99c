"""Every switch of the linker. A stored linker is built from exactly the parts that these name."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, ValidationError

from bioid_core.networks.part_settings import FIT, PartSettings
from bioid_core.support.errors import InputError

Route = Literal[
    "exact", "remembered", "respelled", "bare", "defined", "longer", "shorter", "described",
    "similar", "member", "part", "rare",
]  # fmt: skip

_LISTED = BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given)
_FIRST_PARTS: dict[str, Any] = {
    "architecture": "rounds-1",
    "passages": "captions",
    "routes": get_args(Route)[:9],
    "features": (
        "matches",
        "standing",
        "name",
        "article cues",
        "caption cues",
        "surroundings",
        "coverage",
    ),
    "cues": "listed",
    "entry_vectors": "autoencoder",
}


class LinkerSettings(PartSettings):
    architecture: Literal["rounds-1", "rounds-2"] = "rounds-2"
    """The second also weighs votes by shared panels and figures."""
    tokenizer: Literal["words-1"] = "words-1"
    passages: Literal["captions", "panels"] = "panels"
    """What is read as one stretch of text."""
    routes: Annotated[tuple[Route, ...], _LISTED] = get_args(Route)
    """How candidates are found; see `retrieval`."""
    features: Annotated[tuple[str, ...], _LISTED] = (
        *_FIRST_PARTS["features"],
        *(
            "name kinds",
            "name shapes",
            "kin",
            "prose",
            "nearest cues",
            "constructs",
            "article names",
        ),
    )
    """What the network is shown; see `features`."""
    cues: Literal["listed", "learned"] = "learned"
    """Whether rare organisms' names, and the cell lines seen in training, are cues too."""
    entry_vectors: Literal["autoencoder", "description"] = "description"
    """The paper's ID embeddings, or an entry's organism with the words of its full name."""

    word_width: int = Field(48, ge=1)
    context_words: int = Field(10, ge=1)
    encoder: Literal["lstm", "gru", "bilstm", "bigru", "convnet"] = "bilstm"
    attention: Literal["none", "self", "knowledge"] = "knowledge"
    hidden_width: int = Field(32, ge=4)
    gate: bool = True
    evidence: bool = True
    """Join name and organism evidence to the classifier's input, and rank the article jointly."""
    candidates: int = Field(400, ge=1)
    """A bound on the retrieved entries that the network ranks, which real names stay under."""
    generic_id: bool = True
    """Let "no ID" be the answer though there are candidates; without any, it always is."""
    dropout: float = Field(0.25, ge=0, lt=1)

    objective: Literal["list", "sampled"] = "list"
    """A softmax over all candidates and "no ID", or the paper's right and sampled wrong pairs."""
    optimizer: Literal["adamw", "adagrad"] = "adamw"
    learning_rate: float = Field(3e-3, gt=0)
    epochs: int = Field(4, ge=1)
    batch_mentions: int = Field(192, ge=1)
    namesakes: float = Field(0.3, ge=0, le=1)
    """The share of articles that also give an example of Myc or MBP as a gene, not a tag."""
    transplants: float = Field(0.4, ge=0, le=1)
    """The share of articles that also give an example moved to a rat, a chicken or a frog."""
    embedding_steps: int = Field(150, ge=0)
    """Steps of training for the ID-embedding autoencoder."""
    tune_embeddings: bool = False
    """Let the disambiguator's training move the ID embeddings too."""

    temperature: float = Field(1.3, gt=0)
    no_id_bias: float = 0.0
    joint: float = Field(0.0, ge=0)
    """The weight of linking evidence in rescuing or vetoing doubtful spans."""

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> "LinkerSettings":
        """A model that does not name its parts has those of the first release."""
        try:
            return cls(**{**_FIRST_PARTS, **values})
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f'The linker needs {problem["loc"][0]} "{problem["input"]}", which this release '
                "does not have. Upgrade BioID Curator."
            ) from None


PAPER_LINKER = LinkerSettings(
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
