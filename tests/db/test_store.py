import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine, text

import db.store
from bioid_app.articles.projects import project_named
from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.identity import article_called
from db.queries.team.projects import ensure_curator
from db.schema.base import Base
from db.soundness import faults
from db.store import Store, StoreError, sqlite_url

OLD_STORES = Path(__file__).parent / "versions"

ALTERS_A_PARENT_TABLE = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{head}"

def upgrade():
    with op.batch_alter_table("articles", recreate="always") as table:
        table.add_column(sa.Column("journal", sa.Text()))
    {then}
"""


def versions():
    return sorted(path.name[:4] for path in (db.store.MIGRATIONS / "versions").glob("*.py"))


def old_store(folder, version="0001"):
    path = folder / "old.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((OLD_STORES / f"{version}.sql").read_text("utf-8"))
    return path


def read(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def install(then="pass"):
        folder = shutil.copytree(db.store.MIGRATIONS, tmp_path / "migrations")
        script = ALTERS_A_PARENT_TABLE.format(head=versions()[-1], then=then)
        (folder / "versions" / "9000_next.py").write_text(script)
        monkeypatch.setattr(db.store, "MIGRATIONS", folder)

    return install


def test_the_migrations_make_the_tables_that_the_models_describe(any_store):
    with any_store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


@pytest.mark.parametrize("version", versions())
def test_a_store_of_each_schema_version_opens_with_its_decisions(tmp_path, version):
    with Store(sqlite_url(old_store(tmp_path, version))) as store:
        with store.reading() as connection:
            assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
            assert list(faults(connection)) == []
        (caption,) = exported_captions(store, project_named(store, "Default").id)
    assert [(caption.text[a.start : a.end], a.identifiers) for a in caption.annotations] == [
        ("p62", ("Uniprot:Q64337",)),
        ("GFP", ()),
    ]


def test_a_migration_keeps_a_copy_and_every_decision(tmp_path, next_release):
    path = old_store(tmp_path)
    columns = ", ".join(f'"{row[1]}"' for row in read(path, "PRAGMA table_info(decisions)"))
    decisions = read(path, "SELECT * FROM decisions")
    next_release()
    with Store(sqlite_url(path)) as store, store.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
    assert read(path, "SELECT journal FROM articles") == [(None,)]
    assert read(path, f"SELECT {columns} FROM decisions") == decisions != []
    assert read(f"{path}.before-9000", "SELECT * FROM alembic_version") == [("0001",)]
    assert read(f"{path}.before-9000", "SELECT * FROM decisions") == decisions


def test_articles_of_the_first_schema_are_known_again_by_their_identifiers(any_database):
    config, engine = (
        Config(),
        create_engine(any_database.replace("postgresql:", "postgresql+psycopg:")),
    )
    config.set_main_option("script_location", str(db.store.MIGRATIONS))
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        connection.execute(text("INSERT INTO projects VALUES (1, 'Default', FALSE, 0)"))
        for row in ("1, 1, 'pmc7', '', '', ''", "2, 1, 'Mine', '', '', '10.1000/AB'"):
            connection.execute(
                text(f"INSERT INTO articles VALUES ({row}, '2026-01-01', FALSE, '', 0)")
            )
    engine.dispose()
    with Store(any_database) as store:
        assert [article_called(store, None, name) for name in ("PMC7", "10.1000/ab")] == [1, 2]


def test_a_migration_that_would_orphan_rows_changes_nothing(tmp_path, next_release):
    path = old_store(tmp_path)
    next_release('op.execute("DELETE FROM articles")')
    with pytest.raises(StoreError, match="would damage"):
        Store(sqlite_url(path))
    assert read(path, "SELECT * FROM alembic_version") == [("0001",)]
    assert read(path, "SELECT count(*) FROM articles") == [(1,)]


def test_a_store_from_a_newer_release_is_refused(any_store, any_database):
    with any_store.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9000'"))
    with pytest.raises(StoreError, match="9000, from a newer release"):
        Store(any_database)


def test_a_newer_file_is_left_byte_for_byte(tmp_path):
    path = old_store(tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9000'")
    before = path.read_bytes()
    with pytest.raises(StoreError):
        Store(sqlite_url(path))
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_several_first_starts_at_once_make_one_store(any_database):
    def start(_):
        with Store(any_database) as store:
            return store.id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 1


def test_a_writer_gives_up_on_a_held_lock_and_can_then_go_on(any_store):
    holding, done = threading.Event(), threading.Event()

    def hold():
        with any_store.writing() as connection:
            ensure_curator(connection, "curator-a")
            holding.set()
            done.wait(60)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(hold)
        holding.wait(60)
        with pytest.raises(StoreError, match="lock"), any_store.writing(wait=0.05) as connection:
            ensure_curator(connection, "curator-a")
        done.set()
    with any_store.writing() as connection:
        assert ensure_curator(connection, "curator-a") == 1


def test_the_check_finds_a_state_that_the_log_does_not_give(tmp_path):
    with Store(sqlite_url(old_store(tmp_path))) as store, store.writing() as connection:
        connection.execute(text("DELETE FROM states WHERE layer = 0"))
        assert "does not follow from its log" in next(faults(connection))


@pytest.mark.parametrize("url", ["mysql://host/name", "sqlite://", "nonsense"])
def test_a_url_of_another_kind_is_refused(url):
    with pytest.raises(StoreError, match="must look like"):
        Store(url)


@pytest.mark.database
def test_postgresql_problems_are_explained_without_the_password(postgres):
    url = postgres.new_database()
    engine = create_engine(url.replace("://", "+psycopg://"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text("CREATE ROLE guest LOGIN"))
        connection.execute(text("REVOKE CREATE ON SCHEMA public FROM PUBLIC"))
        connection.execute(text("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0"))
    engine.dispose()
    server = url.rpartition("/")[0].replace("bioid@", "bioid:hidden@")
    causes = {
        url.replace("bioid@", "guest:hidden@"): "permission denied",
        f"{server}/latin": "encoding LATIN1",
        f"{server}/absent?password=hidden": "does not exist",
    }
    for bad, cause in causes.items():
        with pytest.raises(StoreError, match=cause) as raised:
            Store(bad)
        assert "hidden" not in str(raised.value)
