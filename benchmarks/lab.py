"""What benchmarks share: a scratch data folder, and the real commands."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from bioid_core.kb import open_knowledge_base


@contextmanager
def scratch_home() -> Iterator[Path]:
    """An empty data folder for this process and its children, with the index already built."""
    index = open_knowledge_base().path
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ):
        folder = Path(name)
        (folder / "kb").mkdir()
        (folder / "kb" / index.name).symlink_to(index)
        os.environ["BIOID_HOME"] = name
        os.environ.pop("BIOID_DATABASE_URL", None)
        yield folder


def bioid(*arguments: object) -> str:
    command = [sys.executable, "-m", "bioid_app", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
