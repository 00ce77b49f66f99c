"""Moves the data folder's SQLite store into PostgreSQL."""

from bioid_app.backups.running import app_stopped
from bioid_core.support.errors import InputError
from bioid_core.support.home import home
from bioid_core.support.progress import Progress, silent
from db.contents import holds_work
from db.left_behind import note_move
from db.store import FILE_NAME, Store, database_url, sqlite_file, sqlite_url
from db.transfer import transfer


def move_to_postgresql(url: str | None = None, progress: Progress = silent) -> dict[str, int]:
    """Into `url`, or else BIOID_DATABASE_URL. Gives each table's size.

    The file stays, and is refused from then on.
    """
    url = url or database_url()
    if sqlite_file(url):
        raise InputError("Give the address of a PostgreSQL database: postgresql://user@host/name.")
    file = sqlite_file(database_url()) or home() / FILE_NAME
    if not file.exists():
        raise InputError(f"There is no store to move at {file}. Is BIOID_HOME set as usual?")
    with app_stopped("move the store"), Store(sqlite_url(file)) as source, Store(url) as target:
        if holds_work(target):
            raise InputError(
                f"{target.place} holds articles, projects or tokens already. Use an empty database."
            )
        sizes = transfer(source, target, progress)
        note_move(file, source.id, target.place)
    return sizes
