"""The store, and what was made from it: a backup, training data and events not yet sent."""

import csv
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
from db.queries.papers import articles
from db.store import Store
from tests.released.comparing import as_released
from tests.released.readings import bioid, lines

# These name the schema, or hold what is worked out anew from the others.
MAY_CHANGE = ("alembic_version", "sqlite_sequence", "comparisons", "suggestions", "names")


def released_database(frozen):
    uri = f"{(frozen / 'home/bioid.sqlite').as_uri()}?immutable=1"
    return closing(sqlite3.connect(uri, uri=True))


def asking(said):
    """Asks the REST API with one of the release's tokens."""
    api = TestClient(create_api())

    def ask(token, path, body=None):
        headers = {"Authorization": f"Bearer {said['tokens'][token]}"}
        return api.request("POST" if body else "GET", f"/v1/{path}", json=body, headers=headers)

    return ask


def plain(value):
    """Alike for both databases."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S.%f}"
    if isinstance(value, int | float):
        return float(value)
    return json.dumps(value) if isinstance(value, list) else value


def assert_whole(frozen, said):
    """Each released row is there as it was, and means what it meant."""
    with released_database(frozen) as old, Store() as store, store.reading() as new:
        tables = [
            row[0] for row in old.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        for table in set(tables) - set(MAY_CHANGE):
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{each[0]}"' for each in rows.description)
            now = new.exec_driver_sql(f"SELECT {columns} FROM {table}")
            before, after = ({tuple(map(plain, row)) for row in each} for each in (rows, now))
            assert before and before <= after, table
            assert table in ("about", "aliases") or len(before) == len(after), table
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
    ask = asking(said)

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
    # The last article was deleted, and a late event for it must not land on another.
    with released_database(frozen) as old:
        (deleted,) = old.execute("SELECT max(id) + 1 FROM articles").fetchone()
    later = [each["id"] for each in ask("admin", "articles?project=Later").json()]
    assert later == [deleted + 1, deleted + 2]


def test_a_half_done_article_is_finished_and_the_released_model_retrained(
    released_home, frozen, said
):
    with released_database(frozen) as old:
        captions = dict(old.execute("SELECT id, text FROM captions WHERE article_id = 2"))
    last = max(captions)
    start = captions[last].index("p53")
    span = {"caption": last, "start": start, "end": start + 3, "text": "p53"}
    verdict = {"span": span, "outcome": "linked", "chosen": [{"key": "NCBI gene:22059"}]}
    events = [
        {"type": "decide", "number": 1, "article": 2, "verdict": verdict},
        {"type": "complete", "number": 2, "article": 2, "captions": list(captions)},
    ]
    assert asking(said)("curator", "decisions", {"client": "new", "events": events}).is_success
    mine = "--project", "Autophagy", "--curator", "curator-β"
    assert len(lines("export", *mine, "--complete")) == 2
    rows = csv.DictReader(bioid("export", *mine, "--to", "genes").splitlines(), delimiter="\t")
    assert {row["symbol"] for row in rows} == {"Atg5", "Sqstm1", "Becn1", "Trp53"}

    assert bioid("retrain", "--no-suggest").startswith("Version 3.")
    newest = json.loads(bioid("models", "--json"))[-1]
    assert newest["base"] == 1 and newest["gate"]["new"]["strict"] > 0.8


def test_a_backup_restores_whole(any_database, home, frozen, said):
    bioid("restore", frozen / "backup.zip")
    assert_whole(frozen, said)
    kept = ["kb/lab.json", "models/[0-9]/*", "models/active.json", "figures/*"]
    if frozen.name != "0.1.0":
        kept += "kb/[0-9]*.sqlite", "kb/active.json"
    for path in (path for pattern in kept for path in frozen.glob(f"home/{pattern}")):
        assert (home / path.relative_to(frozen / "home")).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("frozen", ["0.2.0"], indirect=True)
def test_a_whole_paper_keeps_its_prose_markup_and_figures(released_store):
    with Store() as store, store.reading() as db:
        number = db.exec_driver_sql("SELECT id FROM articles WHERE pmid = '99000003'").scalar()
        stored = articles.read_article(db, number)
    assert "A cDNA of human ULK1 was cloned behind GFP." in (p.text for p in stored.paper.passages)
    assert any(caption.markup for caption in stored.captions.values())
    assert {*stored.images.values()} == {path.name for path in released_store.glob("figures/*")}
    assert len(stored.images) == 2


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
            linked = {m["text"]: m["identifiers"] for m in caption["mentions"] if m["identifiers"]}
            assert linked == expected
