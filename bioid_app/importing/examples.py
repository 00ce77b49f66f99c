"""A model-written paper and model-written captions to try the app with. No experiment is real."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from bioid_core import formats
from bioid_core.text.article import Article

_FOLDER = Path(__file__).parent


@cache
def example_articles() -> tuple[Article, ...]:
    """The whole paper with its figures, and then articles that are captions alone."""
    (paper,) = formats.read_articles([_FOLDER / "example_paper"], images=True)
    others = formats.read_articles([_FOLDER / "examples.jsonl"])
    return replace(paper, name="Example paper").holding(paper.captions), *others
