"""A paper as a whole: what its captions share."""

from dataclasses import dataclass, field, fields, replace


@dataclass(frozen=True, slots=True)
class Paragraph:
    section: str
    """The heading of its top-level section, as printed; empty where there is none."""
    text: str


@dataclass(frozen=True, slots=True)
class Figure:
    label: str
    """As in the `figure` of its captions."""
    image: bytes = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    pmcid: str = ""
    pmid: str = ""
    doi: str = ""
    title: str = ""
    abstract: str = ""
    body: tuple[Paragraph, ...] = ()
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
