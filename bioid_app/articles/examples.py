"""Model-written captions to try the app with. They describe no real experiment."""

from pathlib import Path

from bioid_core import formats
from bioid_core.text.captions import Caption


def example_captions() -> list[Caption]:
    return list(formats.read_captions([Path(__file__).with_suffix(".jsonl")]))
