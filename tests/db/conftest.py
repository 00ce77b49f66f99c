import pytest

from benchmarks.postgres import Postgres, postgres_binaries
from db.store import Store, database_url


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
