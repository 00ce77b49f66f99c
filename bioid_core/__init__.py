"""Captions in, ranked NCBI Gene and UniProt identifiers out."""

from pathlib import Path
from typing import TYPE_CHECKING

from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.process import tune_process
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
    from bioid_core.models.loading import load_pipeline
    from bioid_core.models.versions import active_model

    folder = active_model() if model is None else Path(model)
    return load_pipeline(folder, open_knowledge_base(progress=progress))
