"""`0.1.0/` holds what that release stored. Its files never change; see make.py."""

import json
import lzma
import shutil
from pathlib import Path

import pytest

from bioid_core.kb.index.versions import active_version
from bioid_core.kb.updating.revising.migration import convert

FROZEN = Path(__file__).parent / "0.1.0"


@pytest.fixture(scope="session")
def frozen():
    return FROZEN


@pytest.fixture(scope="session")
def said():
    """What the release's own commands gave for these files."""
    return json.loads(lzma.decompress((FROZEN / "said.json.xz").read_bytes()))


@pytest.fixture(scope="session")
def converted_index(tmp_path_factory, said):
    (name,) = (each["name"] for each in said["status"]["versions"] if each["active"])
    path = tmp_path_factory.mktemp("converted") / "index.sqlite"
    convert(FROZEN / f"home/kb/{name}.v1.sqlite", path)
    return path


@pytest.fixture
def same_entries(converted_index, tmp_path, monkeypatch):
    """The data folder with just the release's entries, where a migration adds the starter's."""
    monkeypatch.setenv("BIOID_HOME", str(home := tmp_path / "home"))
    shutil.copytree(FROZEN / "home", home)
    shutil.copy(converted_index, active_version().path)
    return home


@pytest.fixture
def released_store(home):
    """Its store alone, beside today's starter knowledge base and shipped models."""
    return shutil.copy(FROZEN / "home/bioid.sqlite", home)
