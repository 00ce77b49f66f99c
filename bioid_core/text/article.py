"""A paper as a whole: its captions, its other text and its figures."""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Literal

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
    """As in the `figure` of its captions."""
    image: bytes = field(repr=False)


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
    document: str = field(default="", compare=False)
    """The name of the file, where that was the paper itself and not a list of captions."""

    def filled_from(self, other: "Article") -> "Article":
        """With what the other copy has and this one lacks."""
        lacking = (each.name for each in fields(self) if not getattr(self, each.name))
        return replace(self, **{name: getattr(other, name) for name in lacking})
