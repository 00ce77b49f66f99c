"""The SQLite files that a store leaves behind: one for each upgrade, and one when it is moved."""

import json
import sqlite3
from collections.abc import Iterator, Set
from contextlib import closing, suppress
from pathlib import Path

from bioid_core.support import files
from bioid_core.support.errors import BioidError

MOVED = ".moved"
"""Ends the name of the note beside a file whose store has gone to PostgreSQL."""

_FORMAT = 1


def note_move(file: Path, store_id: str, place: str) -> None:
    """If the file is an earlier state of the store that is now at `place`."""
    if not (note := Path(f"{file}{MOVED}")).exists() and _id_of(file) == store_id:
        files.write_file(note, json.dumps({"format": _FORMAT, "place": place}))


def refuse_if_moved(file: Path) -> None:
    if (note := Path(f"{file}{MOVED}")).exists():
        with files.reading(note, "The store was moved to PostgreSQL: set BIOID_DATABASE_URL."):
            fields = json.loads(note.read_bytes())
            files.check_format(note, fields["format"], _FORMAT)
            raise BioidError(
                f"The store was moved to {fields['place']}, and {file} is out of date. Set "
                f"BIOID_DATABASE_URL to that database. To use the old file anyway, delete {note}."
            )


def before_upgrades(file: Path) -> list[Path]:
    found = (each for each in file.parent.iterdir() if each.name.startswith(f"{file.name}.before-"))
    return sorted(each for each in found if each.name[-1].isdecimal())


def copies(file: Path, store_id: str) -> Iterator[Path]:
    """Those of this store, by the name of the file that it has or had."""
    moved = [file] if Path(f"{file}{MOVED}").exists() else []
    return (each for each in (*before_upgrades(file), *moved) if _id_of(each) == store_id)


def keep_only(copy: Path, articles: Set[int], captions: Set[int]) -> None:
    """Deletes what the store has since deleted. These columns are in every version's schema."""
    try:
        with closing(sqlite3.connect(copy)) as db:
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            with db:
                held = db.execute("SELECT id, article_id FROM captions").fetchall()
                gone = [(at,) for at, _ in held if at not in captions]
                for table in ("states", "decisions"):
                    db.executemany(f"DELETE FROM {table} WHERE caption_id = ?", gone)
                db.executemany("DELETE FROM captions WHERE id = ?", gone)
                # An article that was merged into another lives on in its captions.
                kept = {*articles, *(article for at, article in held if at in captions)}
                emptied = {article for _, article in held} - kept
                db.executemany("DELETE FROM articles WHERE id = ?", zip(emptied, strict=True))
    except sqlite3.Error as error:
        raise BioidError(
            f"The text was deleted, but may still be in {copy} ({error}). Delete that old copy."
        ) from error


def _id_of(file: Path) -> str:
    if file.is_file():
        with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as db:
            return "".join(db.execute("SELECT value FROM about WHERE key = 'id'").fetchone() or ())
    return ""
