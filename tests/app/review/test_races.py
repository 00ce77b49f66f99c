"""A key acts on what the curator sees, however late the server or a colleague is."""

import re

import pytest
from playwright.sync_api import expect

from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_app.team.assigning import assign
from bioid_core.text.captions import Annotation, Caption
from db.queries.decisions import log
from db.records import ADJUDICATION

pytestmark = pytest.mark.browser


def given(text, *names, article="A"):
    """The names are spans, whatever the recognizer finds."""
    spans = (Annotation(text.index(n), text.index(n) + len(n), "protein") for n in names)
    return Caption(id="Figure 1", article=article, text=text, annotations=tuple(spans))


def symbols(decisions):
    return [(d.text, *(pick.symbol for pick in d.picks)) for d in decisions]


def two_articles():
    return given("ATG5 in HeLa cells.", "ATG5"), given("ULK1 in HeLa cells.", "ULK1", article="B")


def test_enter_after_a_resize_waits_for_the_new_spans_candidates(open_desk):
    desk = open_desk(given("ATG12 and LAMP1 in HeLa cells.", "ATG1", "LAMP1"))
    with desk.delayed():
        desk.press("Shift+ArrowRight", "1")
        expect(desk.said).to_contain_text("still on their way")
        desk.press("Enter", "x")
        expect(desk.current).to_have_text("ATG12")
        expect(desk.answers).to_have_text([re.compile("No ID")])
    expect(desk.mark("LAMP1")).to_have_attribute("data-looks", "rejected")
    assert symbols(desk.stored()) == [("ATG12", "ATG12"), ("LAMP1",)]


def test_enter_after_setting_the_organism_waits_and_escape_takes_it_back(open_desk):
    desk = open_desk(given("Blots of ATG5 and LAMP1.", "ATG5", "LAMP1"))
    desk.press("o")
    desk.page.keyboard.type("rat")
    expect(desk.dialog.locator("li").first).to_contain_text("Rattus norvegicus")
    with desk.delayed():
        desk.press("Enter", "Enter")
        expect(desk.page.get_by_text("Your key waits")).to_be_visible()
    expect(desk.current).to_have_text("LAMP1")
    assert [d.picks[0].tax_id for d in desk.stored()] == [10116]
    with desk.delayed():
        desk.press("o", "Enter", "Enter", "Escape")
    expect(desk.page.locator("[data-proposed]")).to_be_visible()
    assert len(desk.stored()) == 1


def test_enter_waits_for_an_added_spans_candidates(open_desk):
    desk = open_desk("Bars show the mean over a week.")
    with desk.delayed():
        desk.choose("a", "mean")
        desk.press("Enter")
    expect(desk.said).to_contain_text("mean: ")
    assert [(d.text, d.added) for d in desk.stored()] == [("mean", True)]


def test_adding_a_name_never_shrinks_a_longer_one(open_desk):
    text = "EGFR in the glands, and of the gland itself."
    desk = open_desk(given(text, "EGFR", "glands"))
    desk.press("Enter", "Enter", "a")
    desk.page.keyboard.type("EGF")
    expect(desk.dialog).to_contain_text("only found in “EGFR”")
    desk.press("Enter", "Escape")
    desk.choose("a", "gland")
    desk.press("0")
    stored = [(d.text, d.place.start) for d in desk.stored()]
    assert stored == [("EGFR", 0), ("glands", 12), ("gland", text.rindex("gland"))]


def test_enter_on_a_flagged_mention_keeps_the_curators_choice(open_desk):
    desk = open_desk(given("ATG5 and LAMP1 in HeLa cells.", "ATG5", "LAMP1"))
    desk.choose("/", "11793")
    desk.press("x")
    for name in ("LAMP1", "ATG5"):
        desk.mark(name).click()
        desk.choose("f", "ask the authors")
        desk.mark(name).click()
        desk.press("Enter")
    lamp1, atg5 = desk.stored()
    assert (lamp1.outcome, lamp1.picks) == ("flagged", ())
    assert (atg5.outcome, atg5.picks[0].key) == ("linked", "NCBI gene:11793")
    assert atg5.note == "ask the authors"


def test_resizing_in_a_complete_caption_keeps_the_answer_or_reopens_it(open_desk):
    desk = open_desk(given("ATG12 and LAMP1 in HeLa cells.", "ATG1", "LAMP1"))
    desk.choose("/", "8408")
    desk.press("x", "d")
    desk.mark("ATG1").click()
    desk.press("Shift+ArrowRight")
    expect(desk.page.get_by_text("That was chosen for “ATG1”")).to_contain_text("propose ATG12")
    expect(desk.page.get_by_text("✓ Complete")).to_be_visible()
    desk.mark("LAMP1").click()
    desk.press("Shift+ArrowLeft")
    expect(desk.said).to_contain_text("reopened the caption")
    assert ("ATG12", "ULK1") in symbols(desk.stored())
    expect(desk.page.get_by_text("✓ Complete")).to_have_count(0)
    desk.press("u")
    desk.stored()
    expect(desk.page.get_by_text("✓ Complete")).to_be_visible()


def test_a_move_that_got_no_answer_is_given_up_by_the_next_key(open_desk):
    desk = open_desk(*two_articles())
    with desk.delayed():
        desk.press("n")
        desk.page.wait_for_url(f"**article={desk.article_ids[1]}*")
        desk.page.evaluate("() => { const then = Date.now() + 5000; Date.now = () => then; }")
        desk.press("x")
    assert symbols(desk.stored()) == [("ATG5",)]
    desk.page.wait_for_url(f"**article={desk.article_ids[0]}*")
    expect(desk.page.locator(".bd-text")).to_contain_text("ATG5")


def test_a_claim_made_elsewhere_reaches_an_open_desk(open_desk, browser):
    desk = open_desk(*two_articles())
    with browser.new_context() as context:
        other = context.new_page()
        other.goto(desk.url.replace("curator-a", "curator-b"))
        expect(other.locator("mark[aria-current]")).to_have_text("ULK1")
    assign(desk.store, user_named(desk.store, "admin"), desk.article_ids[:1], ["curator-c"])
    expect(desk.page.locator(".bd-notice")).to_contain_text("This article is with curator-c")


def test_ruling_ends_visibly_with_its_article(open_desk, kb):
    desk = open_desk(*two_articles())
    add_captions(desk.store, kb, desk.project, two_articles()[:1], as_decisions="curator-b")
    first, second = desk.article_ids
    desk.page.goto(f"{desk.url}&article={first}&adjudicate=1")
    expect(desk.page.locator(".bd-notice")).to_contain_text("Ruling:")
    desk.mark("ATG5").click()
    desk.press("x", "n")
    expect(desk.page.locator(".bd-notice")).to_have_text(re.compile("You have stopped ruling"))
    desk.page.wait_for_url(lambda url: f"article={second}" in url and "adjudicate" not in url)
    desk.press("x")
    desk.stored()
    with desk.store.reading() as db:
        assert ADJUDICATION in log.read_layers(db, first)
        assert list(log.read_layers(db, second)) == [desk.user.id]


def test_with_the_server_away_the_desk_says_so_and_goes_on(open_desk, desk_server):
    server, _ = desk_server
    desk = open_desk(given("ATG5 and LAMP1 in HeLa cells.", "ATG5", "LAMP1"), two_articles()[1])
    # Streamlit's dialog comes after a few failed attempts to connect.
    desk.page.evaluate(
        """() => new MutationObserver(() => {
          window.sawDialog ||= Boolean(document.querySelector('[data-testid="stDialog"]'));
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    server.kill()
    try:
        desk.page.wait_for_function("window.sawDialog")
        expect(desk.page.get_by_test_id("stDialog")).to_have_count(0)
        expect(desk.page.get_by_role("alert")).to_contain_text("The server does not answer")
        desk.press("n")
        expect(desk.said).to_contain_text("This article stays open")
        desk.press("/")
        expect(desk.dialog).to_contain_text("The server does not answer")
        desk.press("Escape", "Enter", "x")
        expect(desk.page.locator(".bd-saved")).to_have_text("2 decisions not saved yet")
    finally:
        server.start()
    assert symbols(desk.stored()) == [("ATG5", "ATG5"), ("LAMP1",)]
    expect(desk.page.locator(".bd-text")).to_contain_text("ATG5")
