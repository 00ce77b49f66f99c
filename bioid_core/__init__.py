"""Captions in, ranked NCBI Gene and UniProt identifiers out."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.captions import Caption

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

__all__ = ["BioidError", "Caption", "InputError", "load", "tune_process"]


def load(model: str | Path | None = None, *, progress: Progress = silent) -> "Pipeline":
    """The active model, or the one in the folder `model`, with the active knowledge base.

    The first call on a machine indexes the knowledge base, and reports that to `progress`.
    """
    # Importing torch takes a second that `bioid --help` should not pay.
    from bioid_core.kb import open_knowledge_base
    from bioid_core.models.versions import active_model
    from bioid_core.pipeline import Pipeline

    folder = active_model() if model is None else Path(model)
    return Pipeline.load(folder, open_knowledge_base(progress=progress))


def tune_process() -> None:
    """Settings for a whole process that mainly annotates. The library never makes them itself."""
    import torch

    # These networks are too small to gain from threads, and results then do not depend on cores.
    torch.set_num_threads(1)
    # An article's many tokens die with it, so looking for cycles among them is time lost.
    gc.set_threshold(100_000)
    # Once glibc has seen a block this large freed, it keeps smaller ones for reuse. Otherwise
    # each article's tensors are fresh pages from the system, which costs a tenth of the time.
    torch.empty(30_000_000, dtype=torch.uint8)
