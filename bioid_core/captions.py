"""Captions as they come from files and go to files. Offsets are code points, end exclusive."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["gene", "protein"]

MAX_CAPTION_LENGTH = 100_000

_WINDOW = 500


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
class OtherEntity:
    """A labelled span that is no gene or protein, such as an organism or a cell line."""

    start: int
    end: int
    label: str
    """As in the file: `NCBI taxon:10090`, `CVCL_0030`, `GO:0005764`."""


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
    other_entities: tuple[OtherEntity, ...] = ()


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
