"""How a process that runs the models uses its memory and its cores."""

import ctypes
import gc
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def collect_rarely() -> None:
    """Imported modules stay, and an article's tokens die with it: seeking cycles is time lost."""
    gc.set_threshold(100_000)


def tune_process() -> None:
    """Settings for a whole process that mainly annotates. The library never makes them itself."""
    collect_rarely()
    # PyTorch keeps a compiled kernel for each shape of input, and captions come in every shape.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "16")
    if glibc := _glibc():
        set_option = glibc.mallopt
        # Freed blocks are kept for reuse. Otherwise each article's tensors are fresh pages from
        # the system, which costs a tenth of the time.
        set_option(_M_MMAP_THRESHOLD, 30 << 20)
        set_option(_M_TRIM_THRESHOLD, 60 << 20)
        # They are kept in one pool, or each of a server's threads would hold on to its own.
        set_option(_M_ARENA_MAX, 1)

    import torch

    # These networks are too small to gain from threads, and results then do not depend on cores.
    torch.set_num_threads(1)


def release_memory() -> None:
    """For a server, now and then. `tune_process` makes collections too rare to free old desks."""
    gc.collect()
    if glibc := _glibc():
        glibc.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
