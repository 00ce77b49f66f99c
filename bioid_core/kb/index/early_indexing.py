"""Indexes the starter knowledge base in another process, while this one is busy importing."""

import atexit
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache

from bioid_core.kb.index.versions import active_version
from bioid_core.support.errors import BioidError

_PROGRAM = "from bioid_core.kb import open_knowledge_base; open_knowledge_base()"


@cache
def index_meanwhile() -> None:
    """Whoever opens the index waits for it. After a failure they build it, and report the cause."""
    with suppress(BioidError, OSError):
        if not active_version().path.exists():
            quiet = subprocess.DEVNULL
            child = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM], stdin=quiet, stdout=quiet, stderr=quiet
            )
            threading.Thread(target=child.wait, name="indexing", daemon=True).start()
            atexit.register(child.kill)
