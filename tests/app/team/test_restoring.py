"""A backup is all of it, a restore is all or nothing, and damage is noticed."""

import os
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from stat import S_IMODE

import pytest
from sqlalchemy import update

from bioid_app.access.sign_in import read_sign_in
from bioid_app.access.tokens import create_token
from bioid_app.access.users import OPERATOR, user_named
from bioid_app.articles import projects
from bioid_app.articles.images import FOLDER, image_path
from bioid_app.backups import archives
from bioid_app.backups.running import serving
from bioid_app.backups.saving import back_up, restore
from bioid_core.support import files
from bioid_core.support.errors import BioidError
from db.schema.papers import CaptionRow
from db.store import Store, StoreError
from tests.app.team.test_backups import contents

RELEASED = Path(__file__).parents[2] / "released/0.1.0"


def save_image(home, content):
    (home / FOLDER).mkdir(exist_ok=True)
    (home / FOLDER / f"{sha256(content).hexdigest()}.jpg").write_bytes(content)


@pytest.fixture
def go_home(tmp_path, monkeypatch):
    def go(name):
        monkeypatch.setenv("BIOID_HOME", str(tmp_path / name))
        return tmp_path / name

    return go


@pytest.fixture
def full(go_home, tmp_path):
    """A data folder with one of everything, and its backup."""
    home = shutil.copytree(RELEASED / "home", go_home("full"))
    shutil.copy(RELEASED / "access.toml", home)
    save_image(home, b"a figure")
    back_up(tmp_path / "backup.zip")
    return home, tmp_path / "backup.zip"


def own_files(home):
    found = (path for name in ("kb", "models", "figures") for path in (home / name).rglob("*"))
    return {
        path.relative_to(home): path.read_bytes()
        for path in found
        if path.is_file() and path.suffix != ".lock" and path.name[:7] not in ("starter", "retrain")
    }


def test_updates_figures_and_access_lists_come_back_and_secrets_do_not(full, go_home):
    home, archive = full
    settings, notes = read_sign_in(), []
    with zipfile.ZipFile(archive) as packed:
        packed_bytes = b"".join(map(packed.read, packed.namelist()))
    assert settings.cookie_secret.encode() not in packed_bytes
    assert settings.provider.client_secret.encode() not in packed_bytes

    other = go_home("other")
    restore(archive, report=notes.append)
    assert own_files(other) == own_files(home) and len(list(other.glob("kb/2*.sqlite"))) == 2
    assert image_path(next(home.glob("figures/*")).name).read_bytes() == b"a figure"
    assert read_sign_in() is None
    assert "enter cookie_secret and client_secret there again" in notes[0]
    text = (other / archives.ACCESS).read_text()
    text = text.replace('""', f'"{settings.cookie_secret}"', 1)
    (other / "access.toml").write_text(text.replace('""', f'"{settings.provider.client_secret}"'))
    assert read_sign_in() == settings

    restore(archive, overwrite=True, report=notes.append)
    assert len(notes) == 1 and not (other / archives.ACCESS).exists()


def test_a_backup_of_format_1_leaves_the_updates_that_are_here(full):
    home, _ = full
    before, notes = own_files(home), []
    restore(RELEASED / "backup.zip", overwrite=True, report=notes.append)
    assert own_files(home) == {k: v for k, v in before.items() if k.parts[0] != "figures"}
    assert "bioid kb update" in notes[0]


class Killed(BaseException):
    pass


def test_a_restore_that_is_stopped_at_any_step_is_whole_or_undone(
    any_database, go_home, monkeypatch, tmp_path
):
    home = go_home("home")
    (home / "kb").mkdir(parents=True)

    def work(name):
        with Store() as store:
            projects.create_project(store, OPERATOR, name)
        (home / "kb/lab.json").write_text(f'{{"format": 1, "mark": "{name}"}}')
        save_image(home, name.encode())
        return state()

    def state():
        with Store() as store:
            return [each.name for each in projects.all_projects(store)], own_files(home)

    new, rename, outcomes = work("In the backup"), files.rename, []
    back_up(archive := tmp_path / "backup.zip")
    for last in count():
        old, steps = work(f"Made since {last}"), count()

        def dying(source, path, last=last, steps=steps):
            if next(steps) >= last:
                raise Killed
            rename(source, path)

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(files, "rename", dying)
            restore(archive, overwrite=True)
            break
        with serving():
            outcomes.append([old, new].index(state()))
        if outcomes[-1]:
            assert own_files(max(home.glob("replaced-*"))) == old[1]
    assert outcomes == sorted(outcomes) and set(outcomes) == {0, 1}
    assert not [*home.glob(".bioid-*"), *home.glob("restoring")]


def test_the_app_clears_the_drafts_that_killed_runs_left(go_home):
    home = go_home("home")
    for folder in (home, home / "kb", home / "models"):
        (folder / ".bioid-0a.draft/half").mkdir(parents=True)
    with serving():
        assert not list(home.rglob(".bioid-*"))


@pytest.mark.parametrize("work", ["nothing", "project", "token"])
def test_projects_and_tokens_are_not_replaced_unasked(go_home, work):
    go_home("new")
    with Store() as store:
        user = user_named(store, "curator-a")
        projects.open_projects(store, user)
        if work == "project":
            projects.create_project(store, user, "Planned")
        if work == "token":
            create_token(store, user, user.name, "LIMS")
    if work == "nothing":
        assert restore(RELEASED / "backup.zip") is None
    else:
        with pytest.raises(BioidError, match="--force"):
            restore(RELEASED / "backup.zip")


def test_no_damage_takes_the_place_of_a_sound_backup(full):
    home, archive = full
    good = archive.read_bytes()
    sound = (home / "bioid.sqlite").read_bytes()
    image, index = (min(home.glob(each)) for each in ("figures/*", "kb/2*.sqlite"))
    weights = home / "models/1/linker.safetensors"
    for name, left, message in (
        ("bioid.sqlite", b"", r"bioid\.sqlite is damaged \(it is empty\)\. .*bioid restore"),
        ("bioid.sqlite", sound[:1], r"bioid\.sqlite is damaged .*bioid restore"),
        ("bioid.sqlite", sound[:9000], r"bioid\.sqlite is damaged .*bioid restore"),
        ("bioid.sqlite", None, r"backup of another store .*bioid restore"),
        ("kb/lab.json", b"", r"lab\.json is damaged"),
        ("kb/active.json", b"[", r"active\.json is damaged"),
        ("models/active.json", b"", r"active\.json is damaged"),
        ("kb/live.json", b"{", r"live\.json is damaged"),
        ("models/1/model.json", b"{", r"model\.json is damaged"),
        (weights, weights.read_bytes()[:-9], r"linker\.safetensors is damaged"),
        (weights, None, r"linker\.safetensors is missing"),
        (index, index.read_bytes()[:40_000], r"sqlite is damaged"),
        (index, b"", r"sqlite is damaged"),
        (index, None, r"sqlite is missing, and .* still holds it"),
        (image, b"a fig", r"jpg is damaged"),
    ):
        whole = (home / name).read_bytes()
        (home / name).unlink()
        if left is not None:
            (home / name).write_bytes(left)
        with pytest.raises(BioidError, match=message):
            back_up(archive)
        assert archive.read_bytes() == good
        assert left is None or (home / name).read_bytes() == left
        (home / name).write_bytes(whole)
    expected = contents()
    (home / "bioid.sqlite").write_bytes(b"")
    restore(archive, overwrite=True)
    assert contents() == expected


def test_a_backup_that_holds_a_lost_image_is_not_replaced(full, tmp_path):
    home, archive = full
    (image,) = home.glob("figures/*")
    with Store() as store, store.writing() as db:
        db.execute(update(CaptionRow).values(image=image.name))
    image.unlink()
    with pytest.raises(BioidError, match="still holds it"):
        back_up(archive)
    back_up(tmp_path / "another.zip")


def test_what_is_deleted_for_good_leaves_the_copy_from_before_an_upgrade(full):
    home, _ = full
    (copy,) = home.glob("bioid.sqlite.before-*")

    def texts():
        with closing(sqlite3.connect(copy)) as db:
            assert not db.execute("PRAGMA foreign_key_check").fetchall()
            return set(db.execute("SELECT article_id, text FROM captions"))

    before = texts()
    with Store() as store:
        projects.delete_articles(store, OPERATOR, [1])
    kept = {each for each in before if each[0] != 1}
    assert texts() == kept != before
    stored = b"".join(file.read_bytes() for file in home.glob("bioid.sqlite*"))
    gone = {text for _, text in before} - {text for _, text in kept}
    assert gone and not [text for text in gone if text.encode() in stored]


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's folders private itself")
@pytest.mark.parametrize(("mode", "then"), [(None, 0o700), (0o755, 0o700), (0o1777, 0o1777)])
def test_the_data_folder_is_private_also_where_it_exists(go_home, mode, then):
    home = go_home("home")
    if mode:
        home.mkdir()
        home.chmod(mode)
    Store().close()
    assert [S_IMODE(each.stat().st_mode) for each in (home, home / "bioid.sqlite")] == [then, 0o600]


def test_the_log_of_a_store_that_was_cut_to_nothing_is_kept(go_home):
    home = go_home("cut")
    Store().close()
    with closing(sqlite3.connect(home / "bioid.sqlite")) as db:
        db.executescript("INSERT INTO about VALUES ('a', 'b')")
        log = (home / "bioid.sqlite-wal").read_bytes()
    (home / "bioid.sqlite").write_bytes(b"")
    (home / "bioid.sqlite-wal").write_bytes(log)
    with pytest.raises(StoreError, match="it is empty"):
        Store()
    assert (home / "bioid.sqlite-wal").read_bytes() == log


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_LIST_SIZE"])
def test_an_archive_past_a_limit_is_refused(go_home, monkeypatch, limit):
    go_home("new")
    monkeypatch.setattr(archives, limit, 3)
    with pytest.raises(BioidError, match="past the limits"):
        restore(RELEASED / "backup.zip")


def test_too_many_files_are_refused_before_their_list_is_loaded(go_home, monkeypatch, tmp_path):
    go_home("new")
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)  # As past 65,535 files.
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as packed:
        for name in "abcd":
            packed.writestr(name, "")
    monkeypatch.setattr(archives, "MAX_FILES", 3)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(BioidError, match="past the limits"):
        restore(tmp_path / "many.zip")


def test_an_archive_larger_than_the_disk_is_refused(go_home, monkeypatch):
    usage = shutil.disk_usage(go_home("new").parent)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
    with pytest.raises(BioidError, match="unpacks to 1 MB"):
        restore(RELEASED / "backup.zip")
