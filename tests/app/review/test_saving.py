"""No decision is lost, doubled or reordered, whatever happens to the tab or the server."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from db.queries.decisions import log
from tests.desk_page import given

pytestmark = pytest.mark.browser

KEYS = {"x": "rejected", "0": "no_id"}
# Its "Connection error" takes the focus for a moment, and a key may come just then.
ZERO_INTO_STREAMLITS_DIALOG = """() => document.addEventListener("focusin", ({ target }) => {
  if (window.wasPressed || !target.closest("[role=dialog]")) return;
  window.wasPressed = true;
  target.dispatchEvent(new KeyboardEvent("keydown", { key: "0", bubbles: true }));
})"""


def many(number):
    """A legend with so many mentions, of which no two share a name."""
    return given(", ".join(f"Zqx{at:03}" for at in range(number)), r"Zqx\d+")


def burst(desk, start, stop):
    for at in range(start, stop):
        desk.page.keyboard.press("x00"[at % 3], delay=30)


def expected(number):
    return [(f"Zqx{at:03}", KEYS["x00"[at % 3]]) for at in range(number)]


def on_disk(desk):
    with desk.store.reading() as db:
        actions = log.actions(db, desk.article_ids[0], desk.user.id)
    return [(d.text, d.outcome) for at in sorted(actions) for _, d in actions[at].changes]


def logged(desk):
    desk.stored()
    return on_disk(desk)


@contextmanager
def locked(desk):
    with closing(sqlite3.connect(desk.store.engine.url.database, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def unheard(desk):
    """What the tab sends reaches no server, so that only the browser has it."""
    desk.page.context.route("**/desk/save*", lambda route: route.abort())
    yield
    expect(desk.page.locator(".bd-saved")).not_to_have_text("All saved")


def test_200_keys_30_ms_apart_land_once_and_in_order(open_desk):
    desk = open_desk(many(200))
    burst(desk, 0, 200)
    assert logged(desk) == expected(200)
    assert desk.page.evaluate("Object.keys(localStorage).join()").count("outbox") == 0


def test_a_reload_resends(open_desk):
    desk = open_desk(many(20))
    burst(desk, 0, 5)
    desk.stored()
    with unheard(desk):
        burst(desk, 5, 10)
    assert len(desk.on_disk()) == 5
    desk.page.goto("about:blank")
    desk.page.context.unroute_all()
    desk.open(desk.page)
    burst(desk, 10, 15)
    assert logged(desk) == expected(15)


def test_another_page_resends(open_desk):
    desk = open_desk(many(10))
    with unheard(desk):
        burst(desk, 0, 6)
    assert desk.on_disk() == []
    desk.page.get_by_role("link", name="Articles").click()
    expect(desk.page.locator(".bd-line-of-page[role=alert]")).to_contain_text(
        "6 decisions not saved yet"
    )
    desk.page.context.unroute_all()
    desk.page.wait_for_function("!Object.keys(localStorage).join().includes('outbox')")
    assert on_disk(desk) == expected(6)


def test_a_reopened_tab_resends(open_desk):
    desk = open_desk(many(10))
    with unheard(desk):
        burst(desk, 0, 7)
    assert desk.on_disk() == []
    desk.page.close()
    desk.page.context.unroute_all()
    desk.open(desk.page.context.new_page())
    assert logged(desk) == expected(7)


def test_a_server_killed_mid_burst_loses_nothing(open_desk, desk_server):
    server, _ = desk_server
    desk = open_desk(many(60))
    burst(desk, 0, 10)
    desk.stored()
    burst(desk, 10, 20)
    desk.page.evaluate(ZERO_INTO_STREAMLITS_DIALOG)
    server.kill()
    assert len(desk.on_disk()) >= 10
    desk.page.wait_for_function("window.wasPressed")
    burst(desk, 21, 40)
    expect(desk.page.locator(".bd-problem")).to_contain_text("not saved yet")
    server.start()
    assert logged(desk) == expected(40)
    burst(desk, 40, 45)
    assert logged(desk) == expected(45)


def test_two_tabs_do_not_overwrite_each_other_in_silence(open_desk):
    desk = open_desk(many(10))
    first = desk.page
    with desk.delayed("view"):  # Or the first tab may hear of the other's decision in time.
        desk.open(first.context.new_page())
        desk.press("x")
        desk.stored()
        desk.page = first
        desk.press("0", "0")
    expect(first.locator(".bd-problem")).to_contain_text("was changed in another tab")
    assert logged(desk) == [("Zqx000", "rejected"), ("Zqx001", "no_id")]
    expect(desk.mark("Zqx000")).to_have_attribute("data-looks", "rejected")


def test_a_locked_database_shows_an_error_and_keeps_the_decisions(open_desk):
    desk = open_desk(many(10))
    with locked(desk):
        burst(desk, 0, 4)
        expect(desk.page.locator(".bd-problem")).to_contain_text("database is locked")
        expect(desk.page.locator(".bd-saved")).to_have_text("4 decisions not saved yet")
    assert logged(desk) == expected(4)
    expect(desk.page.locator(".bd-problem")).to_have_count(0)


def test_an_unwritable_database_shows_an_error_and_keeps_the_decisions(open_desk, desk_server):
    resource = pytest.importorskip("resource")
    server, _ = desk_server
    desk = open_desk(many(10))
    # Permissions do not stop an open file or root; a limit on file size stops both.
    limits = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        burst(desk, 0, 3)
        expect(desk.page.locator(".bd-problem")).to_contain_text("Cannot use the database")
        assert desk.on_disk() == []
    finally:
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, limits)
    assert logged(desk) == expected(3)
