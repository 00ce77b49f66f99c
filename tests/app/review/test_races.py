"""An action applies to what was on the screen, however late the server or a colleague is."""

import re

import pytest
from playwright.sync_api import expect

from bioid_app.access.users import user_named
from bioid_app.articles.projects import delete_articles
from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.adding import add_captions
from bioid_app.team.assigning import assign
from db.queries.decisions import log
from db.records import ADJUDICATION
from tests.desk_page import given

pytestmark = pytest.mark.browser

THREE = given("ATG5, LAMP1 and ULK1 in HeLa cells.", "ATG5|LAMP1|ULK1")
OTHER = given("TBK1 in HeLa cells.", "TBK1", article="B")


def test_a_key_never_answers_with_candidates_that_were_not_shown(open_desk):
    desk = open_desk(given("EGFR and LAMP1 in HeLa cells, by the mean.", "EGF|LAMP1"))
    desk.choose("/", "1950")
    desk.wait()
    with desk.delayed():
        desk.select("EGFR")
        desk.press("Enter", "1")
        expect(desk.said).to_contain_text("Nothing was decided")
    expect(desk.framed).to_contain_text("EGFR")
    assert [(d.text, d.outcome) for d in desk.stored()] == [("EGFR", "open")]
    desk.press("Enter", "o", *"rat")
    expect(desk.dialog.locator("li").first).to_contain_text("Rattus norvegicus")
    with desk.delayed():
        desk.press("Enter", "Enter")
        desk.choose("a", "mean")
        desk.press("Enter", "Escape")
    expect(desk.framed).to_contain_text("rat")
    assert desk.symbols() == [("EGFR", "EGFR")]


def test_a_double_click_is_one_decision(open_desk):
    desk = open_desk(THREE)
    desk.answers.first.locator(".bd-rank").dblclick()
    assert desk.symbols() == [("ATG5", "ATG5")]
    desk.press("/")
    desk.dialog.locator("li b").first.dblclick()
    assert [each.text for each in desk.stored()] == ["ATG5", "LAMP1"]


def test_undo_and_redo_are_drawn_after_a_reload_also_without_the_server(open_desk):
    desk = open_desk(THREE)
    desk.press("Enter", "Enter", "Enter", "u")
    desk.stored()
    desk.open(desk.page)
    desk.page.route("**/desk/*?scope=*", lambda route: route.abort())
    desk.press("y")
    expect(desk.said).to_have_text("Redone: “ULK1” as ULK1 (human)")
    desk.press("u", "Control+z")
    expect(desk.said).to_have_text("Undone: “LAMP1” as LAMP1 (human)")
    desk.press("d")
    expect(desk.said).to_contain_text("2 mentions still to decide")
    desk.press("y", "Enter", "x", "y")
    expect(desk.said).to_have_text("There is nothing to redo.")
    desk.press("d")
    desk.page.unroute_all()
    assert desk.symbols() == [("ATG5", "ATG5"), ("LAMP1", "LAMP1"), ("ULK1",)]
    (caption,) = exported_captions(desk.store, desk.project_id, only_complete=True)
    assert len(caption.annotations) == 2


def test_a_slow_move_is_given_up_and_a_deleted_article_stops_the_desk(open_desk):
    desk = open_desk(THREE, OTHER)
    with desk.delayed():
        desk.press("n", "x", "Escape", "0")
    assert [(d.text, d.outcome) for d in desk.stored()] == [("ATG5", "no_id")]
    desk.wait()
    delete_articles(desk.store, desk.user, desk.article_ids[:1])
    desk.press("Enter")
    expect(desk.page.get_by_role("heading", name="A has been deleted")).to_be_visible()
    desk.press("Enter", "Enter")
    assert desk.on_disk() == []
    desk.press("n")
    expect(desk.current).to_have_text("TBK1")


def test_quick_changes_of_page_keep_the_desk_and_a_claim_made_elsewhere_reaches_it(open_desk):
    desk = open_desk(THREE, OTHER)
    page = desk.page
    for name in ("LAMP1", "ULK1"):
        desk.press("Enter")
        page.get_by_role("link", name="Articles").click()
        page.get_by_role("link", name="Review").click()
        page.wait_for_url("**/review?article=*")
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        desk.wait().current.click()
        expect(desk.current).to_have_text(name)
    assert len(desk.stored()) == 2
    assign(desk.store, user_named(desk.store, "admin"), desk.article_ids[:1], ["curator-c"])
    expect(desk.notice).to_contain_text("with curator-c")


def test_ruling_ends_visibly_and_the_overruled_curator_sees_the_ruling(open_desk, kb):
    desk = open_desk(THREE, OTHER)
    desk.choose("/", "11793")
    desk.stored()
    add_captions(desk.store, kb, desk.project, [THREE], as_decisions="curator-b")
    first, second = desk.article_ids
    desk.page.goto(f"{desk.url}&article={first}&adjudicate=1")
    expect(desk.notice).to_contain_text("Ruling:")
    desk.mark("ATG5").click()
    desk.choose("/", "9474")
    desk.press("n")
    expect(desk.notice).to_have_text(re.compile("You have stopped ruling"))
    desk.page.wait_for_url(lambda url: f"article={second}" in url and "adjudicate" not in url)
    desk.press("x", "Shift+N")
    desk.mark("ATG5").click()
    expect(desk.panel).to_contain_text("an admin's ruling")
    assert [row["symbol"] for row in desk.table() if row["status"] == "decision"] == ["ATG5"]
    with desk.store.reading() as db:
        assert ADJUDICATION in log.read_layers(db, first)
        assert list(log.read_layers(db, second)) == [desk.user.id]


def test_the_desk_goes_on_through_a_restart_and_a_note_outlasts_it(open_desk, desk_server):
    server, _ = desk_server
    desk = open_desk(THREE, OTHER)
    page = desk.page
    # Streamlit's dialog comes after a few failed attempts to connect.
    page.evaluate(
        """() => new MutationObserver(() => {
          window.sawDialog ||= Boolean(document.querySelector('[data-testid="stDialog"]'));
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    server.kill()
    try:
        desk.press("n")
        expect(desk.said).to_contain_text("This article stays open")
        desk.press("e")
        expect(desk.said).to_contain_text("No table was downloaded. The server does not answer")
        desk.press("Enter", "f", *"next ")
        page.wait_for_function("window.sawDialog")
        expect(page.get_by_test_id("stDialog")).to_have_count(0)
        expect(desk.dialog).to_contain_text("1 decision not saved yet")
        desk.press(*"x 1 ")
    finally:
        server.start()
    expect(page.get_by_test_id("stApp")).to_have_attribute(
        "data-test-connection-state", "CONNECTED"
    )
    expect(desk.saved).to_have_text("All saved")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    desk.wait().press(*"and", "Enter")
    assert [(d.text, d.note) for d in desk.stored()] == [("ATG5", ""), ("LAMP1", "next x 1 and")]
    assert "ATG5" in [row["symbol"] for row in desk.table()]
