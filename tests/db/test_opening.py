from concurrent.futures import ThreadPoolExecutor

import pytest

from db.queries.team.projects import ensure_project, projects
from db.store import Store, StoreError, sqlite_url


def test_a_store_in_memory_serves_any_thread_alone_and_touches_no_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOID_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    store, other = Store.in_memory(), Store.in_memory()

    def add(number):
        with store.writing() as db:
            ensure_project(db, f"Project {number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(8)))
    with store.reading() as db, other.reading() as other_db:
        assert (len(projects(db)), len(projects(other_db))) == (8, 0)
    assert list(tmp_path.iterdir()) == []


def test_a_copy_in_memory_is_a_store_of_its_own():
    store = Store.in_memory()
    with store.writing() as db:
        ensure_project(db, "First")
    copy = Store.in_memory(store)
    with copy.writing() as db:
        ensure_project(db, "Second")
    with store.reading() as db, copy.reading() as copy_db:
        assert (len(projects(db)), len(projects(copy_db))) == (1, 2)
    assert copy.id != store.id


def test_a_commit_asks_macos_for_the_disk_itself(tmp_path):
    with Store(sqlite_url(tmp_path / "store")) as store, store.writing() as db:
        asked = [db.exec_driver_sql(f"PRAGMA {n}").scalar() for n in ("fullfsync", "synchronous")]
    assert asked == [1, 2]


def test_a_mistyped_folder_is_named_and_not_made(tmp_path):
    with pytest.raises(StoreError, match=r"typo.store: No such file"):
        Store(sqlite_url(tmp_path / "typo/store"))
    assert list(tmp_path.iterdir()) == []


def test_new_stores_are_made_side_by_side(tmp_path):
    def made(number):
        with Store(sqlite_url(tmp_path / str(number))) as store, store.writing() as db:
            ensure_project(db, "Project")
            return store.id

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(made, range(8)))) == 8
