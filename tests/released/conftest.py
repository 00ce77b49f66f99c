"""`0.1.0/` and `0.2.0/` hold what those releases stored. Their files never change; see make.py."""

import json
import lzma
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from bioid_core.kb import open_knowledge_base
from bioid_core.kb.index import starter
from bioid_core.kb.index.columns import ENTRY_COLUMNS, as_cell
from bioid_core.kb.index.reading import IndexFile
from tests.core.kb.conftest import tiny_package  # noqa: F401


@pytest.fixture(scope="session", params=["0.1.0", "0.2.0"])
def frozen(request):
    return Path(__file__).parent / request.param


@pytest.fixture(scope="session")
def said(frozen):
    """What the release's own commands gave for these files."""
    return json.loads(lzma.decompress((frozen / "said.json.xz").read_bytes()))


@pytest.fixture(scope="session")
def same_starter(frozen, tiny_package, tmp_path_factory):  # noqa: F811
    """A package whose starter has the few genes that the release's had."""
    package = shutil.copytree(tiny_package, tmp_path_factory.mktemp("released") / "package")
    (path,) = frozen.glob("home/kb/starter-*.sqlite")
    with closing(IndexFile(path)) as index:
        genes = index.each_entry("tax_id IN (9606, 10090, 559292, 7227)")
        rows = [[as_cell(getattr(gene, name)) for name in ENTRY_COLUMNS] for gene in genes]
    table = "".join("\t".join(map(str, row)) + "\n" for row in (ENTRY_COLUMNS, *rows))
    (package / "kb/genes.tsv.xz").write_bytes(lzma.compress(table.encode()))
    return package


@pytest.fixture
def released_home(frozen, same_starter, tmp_path, monkeypatch):
    """The release's whole data folder. Migrating onto the real starter would take long."""
    monkeypatch.setattr(starter, "PACKAGE_DATA", same_starter)
    monkeypatch.setenv("BIOID_HOME", str(home := tmp_path / "home"))
    shutil.copytree(frozen / "home", home)
    open_knowledge_base()
    return home


@pytest.fixture
def released_store(frozen, home):
    """Its store and figures alone, beside today's starter knowledge base and shipped models."""
    others = shutil.ignore_patterns("kb", "models")
    return shutil.copytree(frozen / "home", home, ignore=others, dirs_exist_ok=True)
