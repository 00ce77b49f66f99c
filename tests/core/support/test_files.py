import errno
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from pydantic import BaseModel

from bioid_core.support import files
from bioid_core.support.errors import BioidError


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_file_is_replaced_whole_or_stays(tmp_path):
    path = tmp_path / "notes.txt"
    files.write_file(path, "α-tubulin\n")
    with pytest.raises(KeyboardInterrupt), files.replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_bytes() == "α-tubulin\n".encode()
    assert names(tmp_path) == ["notes.txt"]


def test_the_content_is_synced_before_the_rename_and_the_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "model", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    with files.replacing(path) as draft:
        draft.mkdir()
        (draft / "weights").write_bytes(b"1")
    expected = [(path / "weights", False), (path, False), (tmp_path, True)]
    assert synced == [(each.stat().st_ino, there) for each, there in expected]


def test_the_draft_of_a_killed_run_is_cleared_and_that_of_a_living_one_is_not(tmp_path):
    code = (
        "import pathlib, sys\nfrom bioid_core.support.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as draft:\n"
        "    draft.write_text('half'); print(flush=True); input()"
    )
    command = [sys.executable, "-c", code, tmp_path / "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        files.write_file(tmp_path / "b", b"")
        assert [path.read_text() for path in tmp_path.glob("*/a")] == ["half"]
        writer.kill()
    files.write_file(tmp_path / "b", b"")
    assert names(tmp_path) == ["b"]


def test_a_lock_without_its_draft_is_cleared_unless_a_run_may_just_be_starting(tmp_path):
    for name in (".bioid-new.lock", ".bioid-old.lock"):
        (tmp_path / name).touch()
    os.utime(tmp_path / ".bioid-old.lock", (0, 0))
    files.write_file(tmp_path / "b", b"")
    assert names(tmp_path) == [".bioid-new.lock", "b"]


def test_a_full_disk_is_one_line(tmp_path):
    full = pytest.raises(BioidError, match=r"^Cannot write .*index: the disk is full\. [^\n]*$")
    with full, files.replacing(tmp_path / "index"):
        raise OSError(errno.ENOSPC, "No space left on device")
    with full, files.replacing(tmp_path / "index") as draft, closing(sqlite3.connect(draft)) as db:
        db.executescript("PRAGMA max_page_count = 2; CREATE TABLE t AS SELECT zeroblob(99999)")
    assert names(tmp_path) == []


def test_a_missing_folder_is_named_and_not_made(tmp_path):
    with pytest.raises(BioidError, match=r"Cannot write .*typo.a: No such file"):
        files.write_file(tmp_path / "typo" / "a", b"")
    assert names(tmp_path) == []


def test_a_file_that_is_open_for_a_moment_is_waited_for_as_on_windows(tmp_path, monkeypatch):
    refusals, replace = (
        [PermissionError(errno.EACCES, "Access is denied")] * 2,
        type(tmp_path).replace,
    )

    def refusing(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(type(tmp_path), "replace", refusing)
    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    files.write_file(tmp_path / "a", "new")
    assert (tmp_path / "a").read_text() == "new"


class Card(BaseModel):
    size: int


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", r"card\.json is damaged \(it is empty\)\. Put back a copy\.$"),
        ("{}", r"damaged \('format' is missing\)"),
        ('{"format": 1, "size": "x"}', r"damaged \(size: Input should be a valid integer[^\n]*$"),
        ('{"format": 2}', r"card\.json has format 2, and this release reads up to 1\. Upgrade"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_next_step(tmp_path, content, message):
    path = tmp_path / "card.json"
    path.write_text(content)
    with pytest.raises(BioidError, match=message), files.reading(path, "Put back a copy."):
        fields = json.loads(path.read_bytes())
        files.check_format(path, fields["format"], 1)
        Card.model_validate(fields)
