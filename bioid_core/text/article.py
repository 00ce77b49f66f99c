"""A paper as a whole: its captions, its other text and its figures."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from bioid_core.text.captions import Annotation, Caption

PassageKind = Literal["paragraph", "row", "lettering"]
CELL_BREAK = "\t"
"""Stands between the cells of a table's row."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of the paper that is no legend."""

    section: str
    """The heading of its top-level section, as printed; empty where there is none."""
    text: str
    kind: PassageKind = "paragraph"
    label: str = ""
    """The table of a row, the figure of a lettering, or the supplement of a paragraph."""
    annotations: tuple["Annotation", ...] = ()
    """The mentions that a curator added in it."""

    @property
    def where(self) -> str:
        return self.label or self.section or "Text"


@dataclass(frozen=True, slots=True)
class Figure:
    label: str
    """As in the `figure` of its captions; empty for a picture that no legend got."""
    image: bytes = field(repr=False)
    page: int = 0
    """The page of a PDF that it was cut from, counted from 1."""


class Region(NamedTuple):
    page: int
    """Counted from 1."""
    turn: int
    size: tuple[float, float]
    boxes: tuple[tuple[float, float, float, float], ...]
    """For each column its left, top, right and bottom, in points on the page as it is read."""


class LegendPlace(NamedTuple):
    """Where a legend stands in a PDF, for a person to check."""

    regions: tuple[Region, ...]
    doubts: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    name: str = field(default="", compare=False)
    """The `article` of its captions."""
    captions: tuple["Caption", ...] = field(default=(), repr=False)
    """Empty in a caption's own `paper`."""
    pmcid: str = ""
    pmid: str = ""
    doi: str = ""
    title: str = ""
    abstract: str = ""
    passages: tuple[Passage, ...] = ()
    organisms: tuple[str, ...] = ()
    """Those that the file states for the whole paper, by name or taxonomy id."""
    figures: tuple[Figure, ...] = ()
    """Those that have an image, where the reader was asked for images."""
    unpaired_figures: tuple[Figure, ...] = ()
    """The paper's other pictures, from which a person may choose a better one for a legend."""
    places: tuple[LegendPlace, ...] = field(default=(), compare=False, repr=False)
    """One for each caption, where the file is a PDF."""
    document: str = field(default="", compare=False)
    """The name of the file, where that was the paper itself and not a list of captions."""
    file_name: str = field(default="", compare=False)
    """The `name` that it gets if its file states none."""

    @property
    def is_named_by_file(self) -> bool:
        """Such a name says nothing about which paper this is."""
        return bool(self.file_name) and self.name == self.file_name

    def filled_from(self, other: "Article") -> "Article":
        """With what the other copy has and this one lacks."""
        lacking = (each.name for each in fields(self) if not getattr(self, each.name))
        return replace(self, **{name: getattr(other, name) for name in lacking})

    def holding(self, captions: Iterable["Caption"]) -> "Article":
        """With these captions, each of which gets its name and has it as its `paper`."""
        paper = replace(self, captions=(), unpaired_figures=(), places=())
        own = (
            replace(caption, article=self.name, paper=paper, title="", abstract="", doi="")
            for caption in captions
        )
        return replace(self, captions=tuple(own))
