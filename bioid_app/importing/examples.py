"""A model-written paper and model-written captions to try the app with. No experiment is real."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from bioid_core import formats
from bioid_core.text.captions import Caption

_FOLDER = Path(__file__).parent


@cache
def example_captions() -> tuple[Caption, ...]:
    """The whole paper with its figures, and then articles that are captions alone."""
    paper = formats.read_captions([_FOLDER / "example_paper"], images=True)
    others = formats.read_captions([_FOLDER / "examples.jsonl"])
    return *(replace(caption, article="Example paper") for caption in paper), *others
