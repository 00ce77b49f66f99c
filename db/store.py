"""Opens the database, brings its schema up to date, and hands out transactions."""

import os
import sqlite3
import threading
import uuid
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url, select, text

from bioid_core.support import files
from bioid_core.support.errors import DISK_FULL, BioidError, is_disk_full
from bioid_core.support.home import home
from db import left_behind
from db.schema.papers import ArticleRow, CaptionRow
from db.schema.team import About

FILE_NAME = "bioid.sqlite"
MIGRATIONS = Path(__file__).parent / "migrations"

RESTORE = "Put back the last backup: bioid restore FILE --force"

_WAIT_SECONDS = 30.0
_SMALLEST_FILE = 512
_MIGRATION_LOCK = 0xB101D
# Alembic keeps its connection in module globals, so a process migrates one store at a time.
_ALEMBIC = threading.Lock()
# PostgreSQL's codes for a missing right, no schema to create in, and another program's tables.
_NOT_OUR_MISTAKE = ("42501", "3F000", "42P07")


class StoreError(BioidError):
    """The database cannot be read or written now. Nothing of the transaction was stored."""


def database_url() -> str:
    """`BIOID_DATABASE_URL`, or the SQLite file in the data folder."""
    return os.environ.get("BIOID_DATABASE_URL") or sqlite_url(home() / FILE_NAME)


def sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def sqlite_file(url: str) -> Path | None:
    """None for a PostgreSQL database."""
    parsed = _parse(url)
    return Path(str(parsed.database)) if parsed.get_backend_name() == "sqlite" else None


class Store:
    def __init__(self, url: str | None = None) -> None:
        url = url or database_url()
        if file := sqlite_file(url):
            _ensure_file(file)
        self._open(_engine(_parse(url)))
        if not file and url == database_url():  # Also for a move that an earlier release made.
            left_behind.note_move(home() / FILE_NAME, self.id, self.place)

    @classmethod
    def in_memory(cls, like: "Store | None" = None) -> "Store":
        """Gone with the object, and never on disk. No URL leads here, lest decisions be lost.

        It starts as a copy of `like`, which is in memory too.
        """
        store = cls.__new__(cls)
        name = f"file:/{os.urandom(8).hex()}"
        engine = _engine(URL.create("sqlite", database=name, query={"vfs": "memdb", "uri": "true"}))
        # Its connections share one database, which lives until the last of them is closed.
        anchor = sqlite3.connect(f"{name}?vfs=memdb", uri=True, check_same_thread=False)
        weakref.finalize(store, anchor.close)
        weakref.finalize(store, engine.dispose)
        if like:
            with closing(sqlite3.connect(f"{like.place}?vfs=memdb", uri=True)) as source:
                source.backup(anchor)
            with anchor:  # Browsers tell stores apart by it.
                anchor.execute("UPDATE about SET value = ? WHERE key = 'id'", [uuid.uuid4().hex])
        store._open(engine)
        return store

    def _open(self, engine: Engine) -> None:
        self.engine = engine
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._turn = threading.Lock()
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

    @property
    def place(self) -> str:
        """Where the store is, for messages: never with a password."""
        url = self.engine.url
        if self.is_sqlite:
            return str(url.database)
        return URL.create(
            "postgresql", url.username, None, url.host, url.port, url.database
        ).render_as_string()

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
        with (
            self._explained(),
            self._in_turn(wait),
            self.engine.connect() as db,
            self._transaction(db, wait),
        ):
            yield db

    def scrub(self) -> None:
        """Leave no deleted text in SQLite's write-ahead log, or in the files left behind."""
        if self.is_sqlite:
            with self._explained(), self.engine.connect() as db:
                db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        file = Path(self.place) if self.is_sqlite else home() / FILE_NAME
        for copy in left_behind.copies(file, self.id):
            with self.reading() as db:
                kept = [set(db.scalars(select(row.id))) for row in (ArticleRow, CaptionRow)]
            left_behind.keep_only(copy, *kept)

    def copy_to(self, path: Path) -> None:
        """A consistent copy of a SQLite store, also while it is in use."""
        try:
            with (
                files.replacing(path) as draft,
                closing(sqlite3.connect(self.place, _WAIT_SECONDS)) as source,
                closing(sqlite3.connect(draft)) as copy,
            ):
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # One file, with no log beside it.
                draft.chmod(0o600)
        except sqlite3.Error as error:
            raise self._error(error) from error

    @contextmanager
    def _in_turn(self, wait: float) -> Iterator[None]:
        """SQLite's writers poll for its lock, and some would starve. Threads queue here instead."""
        if not self.is_sqlite:
            yield
            return
        if not self._turn.acquire(timeout=wait):
            raise StoreError(f"Cannot use the database {self.place}: database is locked.")
        try:
            yield
        finally:
            self._turn.release()

    @contextmanager
    def _transaction(self, db: Connection, wait: float) -> Iterator[None]:
        milliseconds = max(1, int(1000 * wait))
        with db.begin():
            if self.is_sqlite:
                db.exec_driver_sql(f"PRAGMA busy_timeout = {milliseconds}")
                # Taking the lock first means that what is read in the block stays true.
                db.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                db.exec_driver_sql(f"SET LOCAL lock_timeout = {milliseconds}")
            yield

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
        with self.reading() as db:
            found = MigrationContext.configure(db).get_current_revision()
            encoding = "UTF8" if self.is_sqlite else db.scalar(text("SHOW server_encoding"))
        if found is not None and found not in known:
            raise StoreError(
                f"The database has schema version {found}, from a newer release than this one "
                f"({known[0]}). It was not changed. Upgrade BioID Curator."
            )
        if encoding != "UTF8":
            raise StoreError(
                f"The database {self.place} has the encoding {encoding}, which cannot hold every "
                "caption. Make one with `createdb --encoding UTF8 --template template0`."
            )
        if self.is_sqlite and "vfs" not in self.engine.url.query:
            self._use_write_ahead_log()
        if found != known[0]:
            self._upgrade(config, found, known[0])

    def _upgrade(self, config: Config, found: str | None, newest: str) -> None:
        """In one transaction. Of two processes that start at once, the second finds it done."""
        with self._explained(), self.engine.connect() as db:
            if self.is_sqlite:
                # SQLite alters a table by making it anew, and dropping the old one would cascade.
                db.exec_driver_sql("PRAGMA foreign_keys = OFF")
                db.commit()
            with self._transaction(db, _WAIT_SECONDS):
                if not self.is_sqlite:
                    db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
                elif found and MigrationContext.configure(db).get_current_revision() == found:
                    self.copy_to(Path(f"{self.place}.before-{newest}"))
                config.attributes["connection"] = db
                with _ALEMBIC:
                    command.upgrade(config, "head")
                if self.is_sqlite and db.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise StoreError(f"Upgrading {self.place} would damage it. It was not changed.")
        self.engine.dispose()  # Later connections have their foreign keys on again.

    def _use_write_ahead_log(self) -> None:
        with self._explained(), self.engine.connect() as db:
            if db.exec_driver_sql("PRAGMA journal_mode").scalar() != "wal":
                # SQLite does not wait for its lock here, so two first starts must take turns.
                with FileLock(f"{self.place}.lock"):
                    db.exec_driver_sql("PRAGMA journal_mode = WAL")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError) as error:
            original = getattr(error, "orig", error)
            ours = isinstance(error, exc.IntegrityError | exc.ProgrammingError)
            if ours and getattr(original, "sqlstate", None) not in _NOT_OUR_MISTAKE:
                raise  # Our mistake, not the database's state.
            raise self._error(original) from error

    def _error(self, error: BaseException) -> StoreError:
        cause = str(error).strip().partition("\n")[0]
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return StoreError(files.damaged(self.place, cause, RESTORE))
        if is_disk_full(error):
            return StoreError(f"Cannot write to the database {self.place}. {DISK_FULL}")
        return StoreError(f"Cannot use the database {self.place}: {cause}.")


def _ensure_file(file: Path) -> None:
    """SQLite takes a file that was cut to nothing for a new one, so a new one is never empty."""
    try:
        with files.writing(file):
            left_behind.refuse_if_moved(file)
            if not file.exists():
                _make_file(file.resolve())
            if file.is_file() and file.stat().st_size < _SMALLEST_FILE:
                raise files.damaged(file, "it was cut off", RESTORE)
    except BioidError as error:
        raise StoreError(error) from error


def _make_file(file: Path) -> None:
    with files.scratch(file.parent) as folder, FileLock(f"{file}.lock"):
        if not file.exists():
            with closing(sqlite3.connect(folder / "new")) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            for end in ("-wal", "-shm"):  # A deleted store's log would be replayed into this one.
                Path(f"{file}{end}").unlink(missing_ok=True)
            (folder / "new").chmod(0o600)  # It may lie outside the data folder.
            files.put_in_place(folder / "new", file)


def _parse(written: str) -> URL:
    try:
        url = make_url(written)
    except (exc.ArgumentError, ValueError):
        url = URL.create("")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    if url.get_backend_name() in ("postgresql", "postgres"):
        query = {"connect_timeout": "10", "client_encoding": "utf8", **url.query}
        return url.set(drivername="postgresql+psycopg", query=query)
    raise StoreError(
        "The database URL must look like sqlite:///path/to/file or postgresql://user@host/name."
    )


def _engine(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        engine = create_engine(
            url, connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None}, max_overflow=-1
        )
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    try:
        return create_engine(url, pool_pre_ping=True, pool_size=20, max_overflow=20)
    except ImportError as error:
        raise StoreError('PostgreSQL needs an optional extra: pip install ".[postgres]"') from error


def _prepare_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    # FULL syncs the log at each commit, so "saved" holds even if the power fails.
    # On macOS it takes fullfsync to get past the drive's own cache.
    durable = "synchronous = FULL", "fullfsync = ON"
    for pragma in ("foreign_keys = ON", "secure_delete = ON", *durable):
        connection.execute(f"PRAGMA {pragma}")
