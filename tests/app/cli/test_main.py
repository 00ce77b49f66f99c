"""What every command shares: its output's encoding, and a full disk."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

RELEASED = Path(__file__).parents[2] / "released/0.1.0"


@pytest.fixture
def bioid(home):
    shutil.copy(RELEASED / "home/bioid.sqlite", home)

    def run(*arguments, stdout=subprocess.PIPE, preexec_fn=None, **environment):
        return subprocess.run(
            [sys.executable, "-m", "bioid_app", *map(str, arguments)],
            env=os.environ | environment,
            stdout=stdout,
            stderr=subprocess.PIPE,
            preexec_fn=preexec_fn,
        )

    run.home = home
    return run


def test_the_release_is_named(bioid):
    assert bioid("--version").stdout.decode().split()[-1] == version("bioid-curator")


def test_output_is_utf8_where_windows_would_redirect_it_as_cp1252(bioid):
    assert "curator-β".encode() in bioid("token", "list", PYTHONIOENCODING="cp1252").stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
@pytest.mark.parametrize("command", ["agreement --project Blind --json", "training-data"])
def test_a_full_disk_under_standard_output_is_one_line(bioid, command):
    with Path("/dev/full").open("wb") as full:
        done = bioid(*command.split(), stdout=full)
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode == 2 and "disk is full" in line


def test_a_restore_onto_a_full_disk_is_one_line_and_changes_nothing(bioid):
    resource = pytest.importorskip("resource")
    before = (bioid.home / "bioid.sqlite").read_bytes()
    done = bioid(
        *("restore", RELEASED / "backup.zip", "--force"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.returncode == 2 and "disk is full" in done.stderr.decode().splitlines()[-1]
    assert b"Traceback" not in done.stderr and not list(bioid.home.glob(".bioid-*"))
    assert (bioid.home / "bioid.sqlite").read_bytes() == before


def test_a_store_cut_to_nothing_fails_its_check(bioid):
    (bioid.home / "bioid.sqlite").write_bytes(b"")
    done = bioid("database", "check")
    assert done.returncode == 2 and b"bioid restore" in done.stderr


def test_any_command_first_finishes_an_interrupted_restore(bioid):
    pending = bioid.home / "restoring"
    shutil.copytree(RELEASED / "home/models", pending / "new/models")
    (pending / "old").mkdir()
    plan = '{"format": 1, "places": {"models": "models"}, "database": "", "aside": ""}'
    (pending / "plan.json").write_text(plan)
    done = bioid("models", "--json")
    assert b'"v2"' in done.stdout and b"Finished a restore" in done.stderr
    assert not pending.exists()
