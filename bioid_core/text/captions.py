"""Captions as they come from files and go to files. Offsets are code points, end exclusive."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal, get_args

from bioid_core.text.article import Article
from bioid_core.text.markup import Markup

Kind = Literal["gene", "protein"]
Role = Literal["intervention", "assayed", "reporter", "normalizing", "component"]
"""What the experiment does with a gene."""
ROLES: tuple[Role, ...] = get_args(Role)
Use = Literal["studied", "tool", "control"]
"""What a gene is to the paper. A tool is a driver, promoter, marker or enzyme."""
USES: tuple[Use, ...] = get_args(Use)

MAX_CAPTION_LENGTH = 100_000

_WINDOW = 500
_ENTITY_TYPES = {
    "organism": ("NCBI taxon", "organism"),
    "cell": ("CVCL", "CL", "cell"),
    "tissue": ("Uberon", "UBERON", "tissue"),
    "subcellular": ("GO", "subcellular", "Corum"),
    "molecule": ("CHEBI", "PubChem", "molecule"),
}


@dataclass(frozen=True, slots=True)
class Annotation:
    """A gene or protein span that a file, a curator or a model labelled."""

    start: int
    end: int
    kind: Kind
    identifiers: tuple[str, ...] = ()
    """The entries the name may stand for, as `NCBI gene:8878` or `Uniprot:Q13501`."""
    details: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What a format may have room for: symbol, curator, time, model version and the like."""
    weight: float = 1.0
    """How much it counts when the linker is trained; 0 makes it mere context."""


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled span that is no gene or protein, such as an organism or a cell line."""

    start: int
    end: int
    label: str
    """As in the file: `NCBI taxon:10090`, `CVCL_0030`, `GO:0005764`. Alternatives are joined by
    `|`, and one without an identifier is its type with any text, as in `cell:fibroblasts`."""
    tax_id: int = field(default=0, compare=False)
    """The organism of a cell line, where the file gives it."""

    @property
    def type(self) -> str:
        """`organism`, `cell`, `tissue`, `subcellular`, `molecule` or `other`."""
        found = (name for name, starts in _ENTITY_TYPES.items() if self.label.startswith(starts))
        return next(found, "other")

    @property
    def identifiers(self) -> tuple[str, ...]:
        parts = self.label.split("|")
        return tuple(part for part in parts if part.partition(":")[0] not in ("", *_ENTITY_TYPES))


@dataclass(frozen=True, slots=True, kw_only=True)
class Caption:
    id: str
    """The file's document id, or else the figure label."""
    article: str
    text: str
    figure: str = ""
    organism: str = ""
    """The organism that the file states, by name or taxonomy id."""
    title: str = ""
    abstract: str = ""
    doi: str = ""
    annotations: tuple[Annotation, ...] = ()
    other_entities: tuple[Entity, ...] = ()
    markup: tuple[Markup, ...] = ()
    complete: bool | None = None
    """Whether the file says that all its genes are annotated; None where it does not say."""
    paper: Article = field(default=Article(), repr=False, compare=False)
    """Shared by the article's captions."""

    def __post_init__(self) -> None:
        # A file may list it by style, and those who read it search it by position.
        object.__setattr__(self, "markup", tuple(sorted(self.markup)))
        # `title`, `abstract` and `doi` are short for the paper's, and may be given either way.
        for name in ("title", "abstract", "doi"):
            own, papers = getattr(self, name), getattr(self.paper, name)
            if not own:
                object.__setattr__(self, name, papers)
            elif own != papers:
                object.__setattr__(self, "paper", replace(self.paper, **{name: own}))


def article_of(captions: Sequence[Caption]) -> Article:
    """The article of these captions, with all that they say of it: one row may give the DOI."""
    papers = {id(caption.paper): caption.paper for caption in captions}.values()
    name = captions[0].article if captions else ""
    return replace(
        reduce(Article.filled_from, papers, Article()), name=name, captions=tuple(captions)
    )


def articles_of(captions: Iterable[Caption]) -> list[Article]:
    """For captions that come singly, as the documented functions take them."""
    return list(map(article_of, by_article(captions)))


def by_article(captions: Iterable[Caption]) -> list[list[Caption]]:
    """Group captions by article, both in order of first appearance."""
    articles: dict[str, list[Caption]] = {}
    for caption in captions:
        articles.setdefault(caption.article, []).append(caption)
    return list(articles.values())


def windows(captions: Iterable[Caption]) -> Iterator[list[Caption]]:
    """Some hundred captions at a time, cut between articles where possible."""
    window: list[Caption] = []
    for caption in captions:
        between = window and caption.article != window[-1].article
        if len(window) >= (_WINDOW if between else 4 * _WINDOW):
            yield window
            window = []
        window.append(caption)
    if window:
        yield window
