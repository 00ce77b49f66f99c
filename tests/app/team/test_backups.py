import json
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256

import pytest
import safetensors.numpy

from bioid_app.access.tokens import create_token, revoke_token, token_user
from bioid_app.access.users import OPERATOR, AccessError
from bioid_app.articles import projects
from bioid_app.backups.moving import move_to_postgresql
from bioid_app.backups.running import serving
from bioid_app.backups.saving import back_up, restore
from bioid_core.kb.lookup import lab
from bioid_core.models import versions
from bioid_core.support.errors import BioidError, InputError
from db.schema.base import Base
from db.soundness import faults
from db.store import Store, sqlite_url


def contents(url=None):
    with Store(url) as store, store.reading() as db:
        assert list(faults(db)) == []
        return {
            name: sorted(map(repr, db.execute(table.select())))
            for name, table in Base.metadata.tables.items()
        }


def fill(group):
    """Gives a token. The last article is deleted, and its number must stay taken."""
    first, second = group.add(2, 1)
    group.review(group.a, first, {"p62": "18412", "GFP": "no_id"})
    group.review(group.b, first, {"p62": "8878", "LC3": "rejected"})
    group.send(group.b, first, {"type": "undo"})
    projects.delete_articles(group.store, group.admin, [second])
    return create_token(group.store, group.admin, "curator-a", "test")


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    def go(url=""):
        folder = tmp_path / "elsewhere"
        monkeypatch.setenv("BIOID_HOME", str(folder))
        monkeypatch.setenv("BIOID_DATABASE_URL", url)
        return folder

    return go


@pytest.fixture
def archive(local_group, tmp_path):
    fill(local_group)
    back_up(tmp_path / "backup.zip")
    local_group.store.close()
    return tmp_path / "backup.zip"


@pytest.mark.parametrize("into", ["sqlite", pytest.param("postgresql", marks=pytest.mark.database)])
def test_a_backup_brings_everything_back_on_either_database(
    group, tmp_path, elsewhere, request, into
):
    secret = fill(group)
    lab.add_synonym(group.kb, "our p62", "8878")
    weights = safetensors.numpy.save({})
    with versions.draft() as folder:
        for part in ("recognizer", "linker"):
            (folder / f"{part}.safetensors").write_bytes(weights)
        versions.activate(versions.add(folder, versions.ModelVersion(name="")).version)
    expected, names = contents(), lab.read_lab()
    back_up(tmp_path / "backup.zip")

    elsewhere(request.getfixturevalue("postgres").new_database() if into == "postgresql" else "")
    assert restore(tmp_path / "backup.zip") is None
    assert (contents(), lab.read_lab()) == (expected, names)
    assert (versions.active_model() / "linker.safetensors").read_bytes() == weights
    with Store() as group.store:
        assert token_user(group.store, secret).name == "curator-a"
        assert group.add(1, prefix="New") == [3]
        group.review(group.a, 3, {"p62": "18412"})


def test_a_backup_during_work_is_consistent(group, tmp_path, elsewhere):
    (article,) = group.add(1)
    going, done = threading.Event(), threading.Event()

    def work():
        while not done.wait(0.01):
            group.review(group.a, article, {"p62": "18412", "LC3": "no_id"}, complete=False)
            going.set()

    with ThreadPoolExecutor(1) as pool, serving():
        working = pool.submit(work)
        going.wait(60)
        try:
            back_up(tmp_path / "backup.zip")
        finally:
            done.set()
        working.result()
    elsewhere()
    restore(tmp_path / "backup.zip")
    restored = contents()
    assert (
        len(restored["decisions"]) == len(restored["actions"]) == 2 * len(restored["clients"]) > 0
    )


def test_data_are_replaced_only_when_asked_and_are_then_set_aside(group, tmp_path):
    fill(group)
    earlier = contents()
    back_up(tmp_path / "backup.zip")
    group.review(group.a, 1, {"LC3": "no_id"})
    lab.add_synonym(group.kb, "our p62", "8878")
    later = contents()
    group.store.close()
    with pytest.raises(InputError, match="--force"):
        restore(tmp_path / "backup.zip")
    with serving(), pytest.raises(BioidError, match="Stop it"):
        restore(tmp_path / "backup.zip", overwrite=True)
    assert contents() == later
    aside = restore(tmp_path / "backup.zip", overwrite=True)
    assert (contents(), lab.read_lab()) == (earlier, lab.Lab())
    assert contents(sqlite_url(aside / "bioid.sqlite")) == later
    assert "our p62" in (aside / "kb" / "lab.json").read_text()


def test_a_ruined_store_is_not_backed_up_and_can_be_restored(archive, home):
    expected, good = contents(), archive.read_bytes()
    (home / "bioid.sqlite").write_bytes(b"ruined" * 1000)
    with pytest.raises(BioidError, match="not a database"):
        back_up(archive)
    assert archive.read_bytes() == good
    with pytest.raises(InputError, match="--force"):
        restore(archive)
    assert (restore(archive, overwrite=True) / "bioid.sqlite").read_bytes().startswith(b"ruined")
    assert contents() == expected


def repack(archive, changes, *, checksums=True, **fields):
    with zipfile.ZipFile(archive) as packed:
        files = {name: packed.read(name) for name in packed.namelist()} | changes
    manifest = json.loads(files.pop("backup.json")) | fields
    if checksums:
        manifest["files"] = {name: sha256(data).hexdigest() for name, data in files.items()}
    with zipfile.ZipFile(archive, "w") as packed:
        for name, data in (files | {"backup.json": json.dumps(manifest)}).items():
            packed.writestr(name, data)


def with_newer_store(archive):
    with zipfile.ZipFile(archive) as packed:
        path = packed.extract("bioid.sqlite", archive.parent)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9000'")
    repack(archive, {"bioid.sqlite": (archive.parent / "bioid.sqlite").read_bytes()})


def flip(archive):
    data = bytearray(archive.read_bytes())
    data[len(data) // 2] ^= 1
    archive.write_bytes(data)


DAMAGES = [
    (lambda path: path.write_bytes(path.read_bytes()[:-50]), "damaged"),
    (lambda path: path.write_bytes(b""), "damaged"),
    (lambda path: path.unlink(), "no file"),
    (flip, "damaged"),
    (lambda path: repack(path, {"bioid.sqlite": b"x"}, checksums=False), "checksum"),
    (lambda path: repack(path, {"bioid.sqlite": b"x" * 999}), "not a database"),
    (lambda path: repack(path, {"bioid.sqlite": b""}), "empty"),
    (lambda path: repack(path, {"models/1/../../access.toml": b"x"}), "wrong files"),
    (lambda path: repack(path, {}, format=3), "Upgrade"),
    (with_newer_store, "newer release"),
]


def test_a_bad_archive_changes_nothing_even_with_force(archive, home, tmp_path):
    expected = contents()
    for damage, cause in DAMAGES:
        copy = shutil.copy(archive, tmp_path / "copy.zip")
        damage(copy)
        with pytest.raises(BioidError, match=cause):
            restore(copy, overwrite=True)
    assert contents() == expected
    assert not [*home.glob("replaced-*"), *home.glob(".bioid-*")]


def test_a_backup_replaces_no_other_file_and_needs_something_to_save(archive, home, elsewhere):
    with pytest.raises(InputError, match="is no backup"):
        back_up(home / "bioid.sqlite")
    with pytest.raises(BioidError, match="Cannot write"):
        back_up(home / "absent" / "backup.zip")
    elsewhere()
    with pytest.raises(InputError, match="nothing to back up"):
        back_up(archive)


@pytest.mark.database
def test_the_move_copies_every_row_into_an_empty_database_only(local_group, postgres, home):
    fill(local_group)
    url, expected = postgres.new_database(), contents()
    with serving(), pytest.raises(BioidError, match="Stop it"):
        move_to_postgresql(url)
    assert move_to_postgresql(url)["decisions"] == 6
    assert contents(url) == expected
    (home / "bioid.sqlite.moved").unlink()
    with pytest.raises(InputError, match="holds articles, projects or tokens already"):
        move_to_postgresql(url)
    with pytest.raises(InputError, match="PostgreSQL database"):
        move_to_postgresql()


@pytest.mark.database
@pytest.mark.parametrize("by_an_earlier_release", [False, True])
def test_the_file_that_was_moved_refuses_and_loses_what_is_deleted(
    archive, home, postgres, monkeypatch, by_an_earlier_release
):
    move_to_postgresql(url := postgres.new_database())
    if by_an_earlier_release:
        (home / "bioid.sqlite.moved").unlink()
    with monkeypatch.context() as patch:
        patch.setenv("BIOID_DATABASE_URL", url)
        with Store() as store:
            projects.delete_articles(store, OPERATOR, [1])
    assert not [file for file in home.glob("bioid.sqlite*") if b"LC3-II" in file.read_bytes()]
    for work in (Store, lambda: back_up(archive), lambda: restore(archive)):
        with pytest.raises(BioidError, match=f"moved to {re.escape(store.place)}"):
            work()
    restore(archive, overwrite=True)
    assert len(contents()["captions"]) == 2


@pytest.mark.parametrize("since", ["nothing", "the store is ruined", "an earlier release revoked"])
def test_a_restore_revives_no_token(local_group, home, tmp_path, since):
    store = local_group.store
    revoked, kept = (create_token(store, OPERATOR, "curator-a", name) for name in "ab")
    back_up(archive := tmp_path / "backup.zip")
    revoke_token(store, OPERATOR, 1)
    store.close()
    if since == "the store is ruined":
        (home / "bioid.sqlite").write_bytes(b"ruined" * 1000)
    elif since == "an earlier release revoked":
        (home / "revoked-tokens.json").unlink()
    restore(archive, overwrite=True)
    with Store() as store:
        assert token_user(store, kept).name == "curator-a"
        with pytest.raises(AccessError, match="revoked"):
            token_user(store, revoked)


def test_the_commands_say_what_they_did(archive, elsewhere):
    def bioid(*arguments):
        command = [sys.executable, "-m", "bioid_app", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stdout or done.stderr.splitlines()[-1]

    elsewhere()
    assert bioid("restore", archive) == (0, f"Restored {archive}.")
    assert bioid("restore", archive)[0] == 2
    assert bioid("database", "check")[1].endswith("is sound.")
    assert json.loads(bioid("agreement", "--json")[1]) == {"pairs": [], "disputed_spans": 1}
