import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

import bioid_core
from benchmarks.harness import AppServer, chromium, chromium_path, delay_at_random
from benchmarks.postgres import Postgres, postgres_binaries
from bioid_core.kb import open_knowledge_base
from bioid_core.support.process import collect_rarely
from db.store import Store, database_url

# Tests and their servers run side by side, where torch's threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
collect_rarely()

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    needed = item.get_closest_marker("browser") or item.get_closest_marker("database")
    if report.skipped and needed and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI may not skip a {needed.name} test: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """Keeps every test away from the real data folder."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIOID_HOME", str(folder))
        patch.delenv("BIOID_DATABASE_URL", raising=False)
        yield folder


@pytest.fixture(scope="session")
def kb(session_home, tmp_path_factory, worker_id):
    """The starter knowledge base, indexed once a run; BIOID_TEST_HOME names an index to reuse."""
    own = tmp_path_factory.getbasetemp()
    of_the_run = own if worker_id == "master" else own.parent
    source = Path(os.environ.get("BIOID_TEST_HOME", of_the_run / "indexed"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIOID_HOME", str(source))
        open_knowledge_base()
        shutil.copytree(source / "kb", session_home / "kb", dirs_exist_ok=True)
        patch.setenv("BIOID_HOME", str(session_home))
        return open_knowledge_base()


@pytest.fixture(scope="session")
def pipeline(kb):
    return bioid_core.load()


@pytest.fixture(scope="session")
def new_home(kb, session_home, tmp_path_factory):
    """Makes a data folder with the knowledge base already indexed."""

    def make():
        folder = tmp_path_factory.mktemp("home")
        (folder / "kb").mkdir()
        # An index is never written to once it is built, so tests can share the file.
        for index in (session_home / "kb").glob("*.sqlite"):
            (folder / "kb" / index.name).hardlink_to(index)
        return folder

    return make


@pytest.fixture
def home(new_home, monkeypatch):
    folder = new_home()
    monkeypatch.setenv("BIOID_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The corpora and real sample files, which may not be passed on with the project."""
    if not (folder := os.environ.get("BIOID_CORPORA")):
        pytest.skip("BIOID_CORPORA does not name the folder of corpora and sample files")
    return Path(folder).resolve(strict=True)


@pytest.fixture
def store(home):
    with Store() as opened:
        yield opened


@pytest.fixture(scope="session")
def postgres():
    if postgres_binaries() is None:
        pytest.skip("PostgreSQL's server programs are not installed")
    pytest.importorskip("psycopg")
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.database)])
def any_database(request, home, monkeypatch):
    """The URL of an empty database of each kind. Commands and servers use it too."""
    if request.param == "postgresql":
        monkeypatch.setenv("BIOID_DATABASE_URL", request.getfixturevalue("postgres").new_database())
    return database_url()


@pytest.fixture
def any_store(any_database):
    with Store(any_database) as opened:
        yield opened


@pytest.fixture
def server(home):
    with AppServer(home) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        pytest.skip("Chromium is not on PATH, and BIOID_CHROMIUM does not name it")
    expect.set_options(timeout=60_000)
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(60_000)
    delay_at_random(context)
    yield context.new_page()
    context.close()
