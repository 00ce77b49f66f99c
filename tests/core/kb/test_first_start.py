import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from filelock import FileLock

from bioid_core.kb import open_knowledge_base
from bioid_core.kb.index import early_indexing, reading, starter
from bioid_core.kb.index.versions import STARTER
from bioid_core.support.errors import BioidError

DIES_WHILE_INDEXING = """
import os, pathlib, sys
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.index import starter
starter.PACKAGE_DATA = pathlib.Path(sys.argv[1])
open_knowledge_base(progress=lambda step, share: share > 0 and os._exit(9))
"""


def indexes(home):
    return sorted(path.name for path in (home / "kb").glob("starter*"))


def test_only_the_first_start_indexes_and_shows_progress(tiny_home):
    first, second = [], []
    open_knowledge_base(progress=lambda step, share: first.append(share))
    open_knowledge_base(progress=lambda step, share: second.append(share))
    assert first == sorted(first)
    assert (first[0], first[-1], second) == (0, 1, [])


def test_an_interrupted_start_leaves_nothing(tiny_home):
    def interrupt(step, share):
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        open_knowledge_base(progress=interrupt)
    assert indexes(tiny_home) == []
    assert open_knowledge_base().named("p62")


def test_a_killed_start_is_made_good_by_the_next(tiny_home, tiny_package):
    died = subprocess.run([sys.executable, "-c", DIES_WHILE_INDEXING, tiny_package])
    assert (died.returncode, indexes(tiny_home)) == (9, [])
    assert list(tiny_home.glob("kb/.*.draft"))
    assert open_knowledge_base().named("p62")
    assert indexes(tiny_home) == ["starter-3.v3.sqlite"]
    assert not list(tiny_home.glob("kb/.*.draft"))


def test_concurrent_starts_index_once(tiny_home):
    all_found_none, finished = threading.Barrier(3, timeout=30), []

    def start(_):
        calls = []

        def progress(step, share):
            calls.append(share)
            if len(calls) == 1:
                all_found_none.wait()
            if share == 1:
                finished.append(step)

        return len(open_knowledge_base(progress=progress).named("p62"))

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(start, range(3))) == [3, 3, 3]
    assert len(finished) == 1


def test_a_start_that_waits_shows_how_far_the_other_is(tiny_home, monkeypatch):
    monkeypatch.setattr(starter, "INDEX_BYTES", 1000)
    draft = tiny_home / "kb" / ".bioid-other.draft" / STARTER.path.name
    draft.parent.mkdir(parents=True)
    draft.write_bytes(bytes(123))
    (lock := FileLock(tiny_home / "kb" / "index.lock")).acquire()
    kb = open_knowledge_base(progress=lambda step, share: share == 0.123 and lock.release())
    assert kb.named("p62")


def test_another_process_indexes_only_what_is_missing(tiny_home, tiny_package, monkeypatch):
    children = []
    tiny = "import pathlib, bioid_core.kb.index.starter as starter\n"
    tiny += f"starter.PACKAGE_DATA = pathlib.Path({str(tiny_package)!r})"
    monkeypatch.setattr(early_indexing, "_PROGRAM", f"{tiny}\n{early_indexing._PROGRAM}")
    monkeypatch.setattr(
        early_indexing.atexit, "register", lambda kill: children.append(kill.__self__)
    )
    for _ in range(2):
        early_indexing.index_meanwhile.__wrapped__()
        assert [child.wait() for child in children] == [0]
        assert indexes(tiny_home) == ["starter-3.v3.sqlite"]


@pytest.mark.parametrize("kept", [0, 50, 20_000])
def test_a_cut_off_index_is_built_again(tiny_home, kept):
    path = open_knowledge_base().path
    path.write_bytes(path.read_bytes()[:kept])
    assert len(open_knowledge_base().named("p62")) == 3


def test_an_index_from_a_newer_release_is_refused(tiny_home):
    with closing(sqlite3.connect(open_knowledge_base().path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(BioidError, match=r"format 99.*Upgrade"):
        open_knowledge_base()


def test_an_unusable_folder_is_explained(tiny_home):
    tiny_home.mkdir()
    (tiny_home / "kb").touch()
    with pytest.raises(BioidError, match="Cannot index the knowledge base"):
        open_knowledge_base()


def test_the_stamp_does_not_load_numpy(tiny_home):
    script = "import sys, bioid_core.kb as kb; kb.active_stamp(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_missing_full_text_search_is_said_in_a_line(tiny_home, monkeypatch):
    monkeypatch.setattr(reading, "FULL_TEXT", "absent")
    with pytest.raises(BioidError, match=r"^This Python's SQLite lacks full-text search \(FTS5\)"):
        open_knowledge_base()


def test_damage_deep_in_an_index_is_named_with_the_next_step(tiny):
    query = "SELECT rootpage FROM sqlite_master WHERE name = 'placed_names'"
    ((page,),), ((size,),) = tiny.index.query(query), tiny.index.query("PRAGMA page_size")
    with tiny.path.open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with pytest.raises(BioidError, match=f"{tiny.path.name} is missing or damaged.*Delete it"):
        open_knowledge_base().named("p62")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\server\lab share\kb.sqlite", "file:////server/lab%20share/kb.sqlite"),
        (r"C:\Users\Zoë #1\kb.sqlite", "file:///C:/Users/Zo%C3%AB%20%231/kb.sqlite"),
    ],
)
def test_a_windows_path_gives_a_uri_without_a_host(path, uri):
    assert reading.file_uri(PureWindowsPath(path)) == uri


def test_a_folders_name_may_hold_what_a_uri_reserves(tiny_home, monkeypatch):
    monkeypatch.setenv("BIOID_HOME", str(tiny_home / "100% é #1 &mode=rw"))
    assert open_knowledge_base().named("p62")
