"""Opens the database, brings its schema up to date, and hands out transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url, select

from bioid_core.errors import BioidError
from bioid_core.home import home
from db.models import About

FILE_NAME = "bioid.sqlite"

_WAIT_SECONDS = 30.0
_MIGRATION_LOCK = 0xB101D


class StoreError(BioidError):
    """The database cannot be read or written now. Nothing of the transaction was stored."""


def database_url() -> str:
    """`BIOID_DATABASE_URL`, or the SQLite file in the data folder."""
    default = URL.create("sqlite", database=str(home() / FILE_NAME))
    return os.environ.get("BIOID_DATABASE_URL") or default.render_as_string()


class Store:
    def __init__(self, url: str | None = None) -> None:
        self.engine = _engine(url or database_url())
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        try:
            self._migrate()
            with self.reading() as db:
                self.id: str = db.execute(select(About.value).filter_by(key="id")).scalar_one()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view of the store."""
        with self._explained(), self.engine.connect() as db:
            if self.is_sqlite:
                db.exec_driver_sql("BEGIN")
            else:
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    @contextmanager
    def writing(self, *, wait: float = _WAIT_SECONDS) -> Iterator[Connection]:
        """On disk when the block ends, or not stored at all. `wait` is for other writers."""
        with self._explained(), self.engine.begin() as db:
            if self.is_sqlite:
                db.exec_driver_sql(f"PRAGMA busy_timeout = {int(1000 * wait)}")
                # Taking the lock first means that what is read in the block stays true.
                db.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                db.exec_driver_sql(f"SET LOCAL lock_timeout = {int(1000 * wait)}")
            yield db

    def scrub(self) -> None:
        """Leave no copy of deleted text in SQLite's write-ahead log."""
        if self.is_sqlite:
            with self._explained(), self.engine.connect() as db:
                db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def copy_to(self, path: Path) -> None:
        """A consistent copy of a SQLite store, also while it is in use."""
        with (
            closing(sqlite3.connect(str(self.engine.url.database))) as source,
            closing(sqlite3.connect(path)) as copy,
        ):
            source.backup(copy)

    def _migrate(self) -> None:
        config = Config()
        folder = str(Path(__file__).parent / "migrations")
        config.set_main_option("script_location", folder.replace("%", "%%"))
        known = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
        with self.reading() as db:
            found = MigrationContext.configure(db).get_current_revision()
        if found is not None and found not in known:
            raise StoreError(
                f"The database has schema version {found}, from a newer release than this one "
                f"({known[0]}). It was not changed. Upgrade BioID Curator."
            )
        if self.is_sqlite:
            self._use_write_ahead_log()
        if found == known[0]:
            return
        with self.writing() as db:
            if not self.is_sqlite:
                db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            elif found and MigrationContext.configure(db).get_current_revision() == found:
                self.copy_to(Path(f"{self.engine.url.database}.before-{known[0]}"))
            config.attributes["connection"] = db
            command.upgrade(config, "head")

    def _use_write_ahead_log(self) -> None:
        with self._explained(), self.engine.connect() as db:
            if db.exec_driver_sql("PRAGMA journal_mode").scalar() != "wal":
                # SQLite does not wait for its lock here, so two first starts must take turns.
                with FileLock(f"{self.engine.url.database}.lock"):
                    db.exec_driver_sql("PRAGMA journal_mode = WAL")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exc.IntegrityError, exc.ProgrammingError):
            raise  # Our mistake, not the database's state.
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            where = self.engine.url.database if self.is_sqlite else self.engine.url
            raise StoreError(f"Cannot use the database {where}: {cause}.") from error


def _engine(text: str) -> Engine:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        engine = create_engine(
            url, connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None}, max_overflow=-1
        )
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if url.get_backend_name() in ("postgresql", "postgres"):
        try:
            return create_engine(
                url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, max_overflow=30
            )
        except ImportError as error:
            raise StoreError(
                'PostgreSQL needs an optional extra: pip install ".[postgres]"'
            ) from error
    raise StoreError(
        "The database URL must look like sqlite:///path/to/file or postgresql://user@host/name."
    )


def _prepare_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    # FULL syncs the log at each commit, so "saved" holds even if the power fails.
    for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
