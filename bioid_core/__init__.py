"""Captions in, ranked NCBI Gene and UniProt identifiers out."""

import gc
import platform
from pathlib import Path
from typing import TYPE_CHECKING

from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.progress import Progress, silent
from bioid_core.text.captions import Caption

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

__all__ = ["BioidError", "Caption", "InputError", "load", "tune_process"]

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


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


def tune_process() -> None:
    """Settings for a whole process that mainly annotates. The library never makes them itself."""
    # An article's many tokens die with it, so looking for cycles among them is time lost.
    gc.set_threshold(100_000)
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        set_option = ctypes.CDLL(None).mallopt
        # Freed blocks are kept for reuse. Otherwise each article's tensors are fresh pages from
        # the system, which costs a tenth of the time.
        set_option(_M_MMAP_THRESHOLD, 30 << 20)
        set_option(_M_TRIM_THRESHOLD, 60 << 20)
        # They are kept in one pool, or each of a server's threads would hold on to its own.
        set_option(_M_ARENA_MAX, 1)

    import torch

    # These networks are too small to gain from threads, and results then do not depend on cores.
    torch.set_num_threads(1)
