"""A whole paper on the desk and in the demo, in Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

from bioid_app.importing.examples import example_captions
from bioid_app.review.desk import Desk
from bioid_app.review.spreading import followers
from bioid_app.review.view import place_key
from bioid_core.text.captions import Annotation, Caption, Entity, by_article
from bioid_core.text.markup import Markup
from db.records import Place

pytestmark = pytest.mark.browser

NUP62, MOUSE_SQSTM1 = "23636", "18412"


@pytest.fixture(scope="module")
def paper():
    return by_article(example_captions())[0]


def given(text, name, **more):
    spans = (Annotation(*found.span(), "protein") for found in re.finditer(name, text))
    return Caption(**{"id": "Figure 1", **more}, article="A", text=text, annotations=tuple(spans))


def gene_table(page):
    with page.expect_download() as download:
        page.keyboard.press("e")
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def is_loaded(image):
    expect(image).to_have_js_property("complete", True)
    return image.evaluate("image => image.naturalWidth") > 0


def test_a_paper_shows_its_type_panels_figures_and_sentences(open_desk, paper):
    desk = open_desk(*paper)
    first = desk.page.locator(".bd-caption").first
    expect(first.locator(".bd-text")).to_have_js_property("textContent", paper[0].text)
    expect(first.locator(".bd-line")).to_have_text(
        [re.compile(p) for p in ("^Mouse", r"^\(A", r"^\(B")]
    )
    assert "".join(first.locator("i").all_inner_texts()) == "Atg5"
    assert "".join(first.locator("sup").all_inner_texts()) == "−/−"
    assert is_loaded(first.locator("img"))
    desk.press("z")
    assert is_loaded(desk.dialog.get_by_role("img", name="Figure 1"))
    desk.press("z")

    desk.mark("p62").click()
    quotes = desk.page.locator(".bd-paper")
    expect(quotes.locator(".bd-quote").first).to_contain_text("Methods Mouse p62/Sqstm1")
    expect(quotes.locator("code").first).to_have_text("Q64337")
    expect(quotes.locator(".bd-entity").first).to_have_text("Mouse")
    expect(
        desk.answers.filter(has_text=MOUSE_SQSTM1).get_by_role("link", name="MGI:107931")
    ).to_be_visible()
    desk.press("w")
    cut = "lines => lines.filter((line) => line.scrollWidth > line.clientWidth).length"
    assert desk.page.locator(".bd-about").evaluate_all(cut) == 0
    desk.press("q")
    expect(desk.dialog.locator(".bd-quote")).to_have_count(8)


def test_a_selection_across_styles_and_after_panels_has_exact_offsets(open_desk):
    text = "𝛼 Title. (A) Blots in HeLa cells. (B) Bars of the lane 𝛽2/− show means."
    start = text.index("lane")
    markup = (Markup(start - 4, start + 2, "italic"), Markup(start + 6, start + 9, "sup"))
    cell = Entity(text.index("HeLa"), text.index("HeLa") + 4, "CVCL_0030")
    desk = open_desk(Caption(id="1", article="A", text=text, markup=markup, other_entities=(cell,)))
    expect(desk.page.get_by_title("Cell CVCL_0030")).to_have_text("HeLa")
    desk.select("lane 𝛽2")
    desk.press("0")
    (added,) = desk.stored()
    assert (added.text, added.place.start) == ("lane 𝛽2", start)


def test_a_reply_that_comes_during_a_drag_leaves_the_selection_whole(open_desk):
    desk = open_desk(given("Blots of ATG5 and of its long partner in HeLa cells.", "ATG5"))
    redraw = """() => {
      const desk = document.querySelector(".bd").view;
      Object.defineProperty(desk, "attention", { value: [[0, 5, 0.5], [25, 29, 0.3]] });
      desk.draw();
    }"""
    desk.select("long partner", meanwhile=lambda: desk.page.evaluate(redraw))
    desk.press("0")
    assert [each.text for each in desk.stored()] == ["long partner"]


def test_the_words_behind_a_candidates_organism_are_pointed_at(open_desk):
    desk = open_desk(given("Blots of ATG5 in HeLa cells.", "ATG5"))
    expect(desk.page.locator(".bd-cue")).to_have_text("HeLa")


def test_the_desk_outlines_the_mentions_that_the_server_would_spread_to(open_desk, pipeline):
    desk = open_desk(given("p62 p62 p62 p62 p62", "p62"), given("p62.", "p62", id="Figure 2"))
    server = Desk(desk.store, pipeline, desk.article_ids[0], desk.user.id)
    seen = set()
    for at, keys in ((5, ["Shift+Digit0", "d"]), (3, ["t", "s"]), (0, ["1"]), (2, ["x"])):
        desk.mark("p62", at).click()
        desk.press(*keys)
        desk.stored()
        server.reload()
        for mark in desk.page.locator(".bd-text mark").all():
            mark.click()
            place = Place(*map(int, mark.get_attribute("data-place").split(":")))
            outlined = desk.page.locator('[data-looks~="following"]').all()
            wanted = [place_key(each) for each in followers(server, place, "linked")]
            assert [each.get_attribute("data-place") for each in outlined] == wanted
            seen.add(len(wanted))
    assert seen >= {0, 1, 2, 3, 4}


def test_the_uses_of_a_name_are_ticked_and_decided_in_one_step(open_desk):
    desk = open_desk(given("First p62, second p62, third p62, and fourth p62.", "p62"))
    desk.press("j", "ArrowDown", "Space")
    expect(desk.page.locator(".bd-uses")).to_contain_text("3 of 4 uses ticked")
    desk.choose("/", MOUSE_SQSTM1)
    assert [d.how for d in desk.stored()] == ["direct", "listed", "listed"]
    desk.choose("/", NUP62)
    in_order = sorted(desk.stored(), key=lambda decision: decision.place)
    assert [d.picks[0].symbol for d in in_order] == ["Sqstm1", "NUP62", "Sqstm1", "Sqstm1"]
    desk.press("u", "u")
    assert desk.stored() == []


def test_a_panels_organism_ranks_its_mentions_and_keeps_other_answers_out(open_desk):
    desk = open_desk(given("(A) Blots of ATG5. (B) Blots of ATG5. (C) Images of ATG5.", "ATG5"))
    desk.choose("o", "human")
    desk.press("ArrowRight")
    desk.choose("Shift+O", "rat")
    expect(desk.page.locator(".bd-line").nth(1)).to_have_attribute("data-organism", "rat")
    expect(desk.answers.first).to_contain_text("rat")
    desk.stored()
    desk.open(desk.page)
    desk.press("Enter", "Enter")
    in_order = sorted(desk.stored(), key=lambda decision: decision.place)
    assert [d.picks[0].tax_id for d in in_order] == [9606, 10116, 9606]


def test_a_family_or_some_of_its_members_is_the_answer(open_desk):
    desk = open_desk(given("ERK in HeLa cells, and AMPK too.", "ERK|AMPK"))
    desk.choose("o", "human")
    expect(desk.answers.filter(has_text="family or complex")).to_contain_text("MAPK3")
    desk.press("6", "m")
    for symbol in ("PRKAA1", "PRKAG3"):
        desk.page.get_by_role("button", name=f"Choose {symbol}, human").click()
    desk.press("Enter")
    erk, ampk = desk.stored()
    assert (erk.family, {pick.symbol for pick in erk.picks}) == ("FamPlex:ERK", {"MAPK1", "MAPK3"})
    assert (ampk.family, [pick.symbol for pick in ampk.picks]) == ("", ["PRKAA1", "PRKAG3"])


def test_one_key_changes_a_role_and_the_table_says_that_it_is_confirmed(open_desk):
    desk = open_desk(given("Blots of ATG5 in HeLa cells, and images of ATG5.", "ATG5"))
    desk.press("ArrowRight", "k")
    role = desk.page.get_by_role("button", name=re.compile("Role: .*, confirmed")).text_content()
    desk.press("ArrowLeft", "Enter")
    first, second = sorted(desk.stored(), key=lambda decision: decision.place)[-2:]
    assert (first.role_confirmed, second.role_confirmed, second.how) == (False, True, "applied")
    assert second.role in role
    assert [row["confirmed_roles"] for row in gene_table(desk.page)] == [second.role]


def test_tags_are_settled_together_and_the_grid_leads_to_what_is_open(open_desk):
    names = "FLAG|GFP|ATG5|ULK1"
    first = given("FLAG-ATG5 and GFP-ULK1 in HeLa cells.", names)
    desk = open_desk(first, given("Images of GFP-ULK1 and ULK1.", names, id="Figure 2"))
    desk.press("Shift+B", "Enter")
    assert [(d.text, d.how) for d in desk.stored()] == [(n, "bulk") for n in ("FLAG", "GFP", "GFP")]
    desk.press("Enter", ".")
    grid = desk.page.get_by_role("table", name="Genes by figure")
    expect(grid.get_by_role("button", name="ATG5 in Figure 1")).to_have_text(re.compile("^✓"))
    expect(grid.get_by_role("button", name="ULK1 in Figure 2")).to_have_attribute(
        "title", re.compile("2 open")
    )
    while "ULK1 in Figure 2" not in grid.locator("[aria-current]").get_attribute("title"):
        desk.press("ArrowRight")
    desk.press("Enter")
    expect(desk.page.locator(".bd-caption[data-current] [aria-current]")).to_have_text("ULK1")
    expect(desk.page.locator(".bd-caption[data-current] header b")).to_have_text("Figure 2")
    expect(desk.page.locator('[data-looks~="following"]')).to_have_text(["ULK1"])


def test_the_demo_corrects_spreads_and_exports_but_stores_nothing(desk_server, page):
    server, store = desk_server

    def stored():
        with store.reading() as db:
            rows = [
                db.exec_driver_sql(f"SELECT count(*) FROM {t}").scalar()
                for t in ("captions", "actions")
            ]
        return rows, sorted(server.log.parent.glob("figures/*"))

    before = stored()
    page.goto(f"{server.url}/demo")
    expect(page.locator(".bd-title")).to_contain_text("Model-written")
    assert is_loaded(page.locator(".bd-figure img").first)
    p62 = page.locator(".bd-text mark").filter(has_text="p62")
    for at, gene in ((0, MOUSE_SQSTM1), (3, NUP62)):
        p62.nth(at).click()
        page.keyboard.press("/")
        page.keyboard.type(gene)
        page.keyboard.press("Enter")
        expect(p62.last).to_have_attribute("title", re.compile("NUP62" if at else "Sqstm1"))
    for key, figure in (("ArrowUp", "Figure 1"), ("ArrowDown", "Figure 3")):
        page.keyboard.press(key)
        page.keyboard.press(key)
        expect(page.locator("[data-current] header b")).to_have_text(figure)
        expect(page.locator("mark[aria-current]")).to_be_in_viewport()
    rows = {row["symbol"]: row for row in gene_table(page)}
    assert (rows["Sqstm1"]["figures"], rows["NUP62"]["figures"]) == (
        "Figure 1|Figure 2",
        "Figure 3",
    )
    assert (rows["NUP62"]["mentions"], rows["NUP62"]["status"]) == ("3", "decision")

    page.get_by_role("link", name="Articles").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Articles")
    page.get_by_role("link", name="Demo").click()
    assert is_loaded(page.locator(".bd-figure img").last)
    assert stored() == before
    assert "outbox" not in page.evaluate("Object.keys(localStorage).join()")
