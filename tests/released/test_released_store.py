"""The store, and what was made from it: a backup, training data and events not yet sent."""

import json
import lzma
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from playwright.sync_api import expect
from starlette.testclient import TestClient

from benchmarks.harness import AppServer
from bioid_app.api.application import create_api
from bioid_core.formats import read_captions
from db.store import Store
from tests.released.comparing import as_released
from tests.released.surface import bioid

# The first names the schema, and the second only saves time.
MAY_CHANGE = ("alembic_version", "comparisons", "sqlite_sequence")


def lines(*arguments):
    return [json.loads(line) for line in bioid(*arguments).splitlines()]


def plain(value):
    """Alike for both databases."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S.%f}"
    if isinstance(value, int | float):
        return float(value)
    return json.dumps(value) if isinstance(value, list) else value


def assert_whole(frozen, said):
    """Each released row is there as it was, and means what it meant."""
    uri = f"{(frozen / 'home/bioid.sqlite').as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as old, Store() as store, store.reading() as new:
        tables = [
            row[0] for row in old.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        for table in set(tables) - set(MAY_CHANGE):
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{each[0]}"' for each in rows.description)
            now = new.exec_driver_sql(f"SELECT {columns} FROM {table}")
            before, after = ({tuple(map(plain, row)) for row in each} for each in (rows, now))
            assert before and before <= after, table
            assert table == "about" or len(before) == len(after), table
    bioid("database", "check")
    for project, captions in said["export"].items():
        assert as_released(lines("export", "--project", project), captions) == captions
    agreement = lines("agreement", "--project", "Blind", "--json")[0]
    assert as_released(agreement, said["agreement"]) == said["agreement"]


@pytest.fixture
def upgraded(any_database, frozen, home):
    """The release's store in each kind of database, not yet opened by today's code."""
    if any_database.startswith("sqlite"):
        shutil.copy(frozen / "home/bioid.sqlite", home)
    else:
        import psycopg

        with psycopg.connect(any_database) as connection:
            connection.execute(lzma.decompress((frozen / "postgresql.sql.xz").read_bytes()))


def test_the_store_opens_whole_and_work_goes_on(upgraded, frozen, said):
    assert_whole(frozen, said)
    api = TestClient(create_api())

    def ask(token, path, body=None):
        headers = {"Authorization": f"Bearer {said['tokens'][token]}"}
        return api.request("POST" if body else "GET", f"/v1/{path}", json=body, headers=headers)

    def names():
        exported = lines("export", "--project", "Autophagy", "--curator", "curator-β")
        return [mention["text"] for caption in exported for mention in caption["mentions"]]

    assert ask("revoked", "projects").status_code == 401
    assert names() == ["Atg5", "p62", "Becn1"]
    for number, step in enumerate(("redo", "undo", "undo"), 1):
        event = {"type": step, "number": number, "article": 2}
        assert ask("curator", "decisions", {"client": "new", "events": [event]}).is_success
        assert names() == ["Atg5", "p62", "Becn1", "p53"][: 5 - number]
    bioid("import", frozen / "gold.jsonl", "--project", "Later", "--no-suggest")
    # 15 was deleted, and a late event for it must not land on another article.
    assert [each["id"] for each in ask("admin", "articles?project=Later").json()] == [16, 17]


def test_a_backup_restores_whole(any_database, home, frozen, said):
    bioid("restore", frozen / "backup.zip")
    assert_whole(frozen, said)
    kept = [frozen / "home/kb/lab.json", *(frozen / "home/models").glob("[0-9]/*")]
    for path in (*kept, frozen / "home/models/active.json"):
        assert (home / path.relative_to(frozen / "home")).read_bytes() == path.read_bytes()


def test_training_data_are_read_and_written_as_they_were(released_store, frozen):
    path = frozen / "training-data.jsonl"
    released = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    assert [
        (each.text, [(a.start, a.end, a.kind, list(a.identifiers)) for a in each.annotations])
        for each in read_captions([str(path)])
    ] == [
        (
            line["text"],
            [(m["start"], m["end"], m["kind"], m["identifiers"]) for m in line["mentions"]],
        )
        for line in released
    ]
    assert as_released(lines("training-data"), released) == released


@pytest.mark.browser
def test_events_left_in_a_browser_are_stored_from_any_page(released_store, home, frozen, browser):
    unsent = json.loads((frozen / "unsent.json").read_text("utf-8"))
    cases = {
        "curator-a": ("review", {"ATG5": ["NCBI gene:9474"], "EGFR": ["NCBI gene:1956"]}),
        "curator-β": ("articles", {"MDM2": ["NCBI gene:4193"], "ULK1": ["NCBI gene:8408"]}),
    }
    with AppServer(home) as server:
        for name, (path, expected) in cases.items():
            kept = [{"name": key, "value": value} for key, value in unsent[name].items()]
            state = {"origins": [{"origin": server.url, "localStorage": kept}]}
            with browser.new_context(storage_state=state) as context:
                page, errors = context.new_page(), []
                page.set_default_timeout(120_000)
                page.on("pageerror", lambda error, errors=errors: errors.append(error))
                page.goto(f"{server.url}/{path}?curator={name}&project=Unsent by {name}")
                page.wait_for_function(
                    "keys => !keys.some(k => k in localStorage)", arg=[*unsent[name]]
                )
                expect(page.locator(".bd-problem:visible")).to_have_count(0)
                assert errors == []
            (caption,) = lines("export", "--project", f"Unsent by {name}", "--complete")
            assert {each["text"]: each["identifiers"] for each in caption["mentions"]} == expected
