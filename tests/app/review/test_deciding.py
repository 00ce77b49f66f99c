"""What a curator can say of a gene at the desk, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from bioid_app.exporting.captions import exported_captions
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.markup import Markup
from tests.desk_page import given

pytestmark = pytest.mark.browser

NUP62, MOUSE_SQSTM1 = "23636", "18412"


def test_the_legends_are_read_in_order_and_completed(open_desk):
    first = given("Blots of p62 and ATG5 in MEFs, in a lane.", "p62|ATG5|lane")
    desk = open_desk(first, given("Livers of mice were stained for p62.", "p62", id="Figure 2"))
    expect(desk.ticks).to_have_text("2 of 2 uses ticked")
    expect(desk.page.locator(".bd-cue")).to_have_text("MEFs")
    desk.press("Enter")
    expect(desk.said).to_have_text("“p62” as Sqstm1 (mouse), in 2 uses")
    desk.press("Shift+D")
    expect(desk.said).to_contain_text("2 mentions still to decide")
    desk.wait().press("2", "x", "d")
    expect(desk.panel).to_contain_text("Is a gene unmarked in Figure 2?")
    desk.press("d")
    expect(desk.panel).to_contain_text("This article is complete")

    p62, atg5, lane, again = desk.stored()
    assert (p62.identifiers, p62.rank, p62.as_proposed) == (("Uniprot:Q64337",), 1, True)
    assert (again.identifiers, again.how, lane.outcome) == (p62.identifiers, "applied", "rejected")
    assert (atg5.rank, atg5.picks[0].key, atg5.as_proposed) == (2, atg5.shown[1][0], False)
    assert len(list(exported_captions(desk.store, desk.project_id, only_complete=True))) == 2


def test_every_command_acts_on_the_ticked_uses(open_desk):
    desk = open_desk(
        given("First p62, second p62, third p62, and fourth p62.", "p62"), reading=False
    )

    def with_ticks(*wanted):
        desk.wait().mark("p62", wanted[0]).click()
        if not desk.ticks.inner_text().startswith("1 of"):
            desk.press("Shift+Space")
        for at in wanted[1:]:
            desk.page.locator(".bd-tick").nth(at).click()
        expect(desk.ticks).to_have_text(f"{len(wanted)} of 4 uses ticked")

    with_ticks(0, 2, 3)
    desk.choose("/", MOUSE_SQSTM1)
    assert [d.how for d in desk.stored()] == ["direct", "listed", "listed"]
    expect(desk.current).to_have_attribute("data-looks", "open")
    desk.choose("/", NUP62)
    assert [symbol for _, symbol in desk.symbols()] == ["Sqstm1", "NUP62", "Sqstm1", "Sqstm1"]
    expect(desk.wait().gene("Sqstm1")).to_contain_text("3×")

    with_ticks(0, 3)
    desk.press("g")
    desk.dialog.get_by_label("Kind").select_option("gene")
    desk.button("Save").click()
    assert [d.identifiers[0][:4] for d in desk.stored()] == ["NCBI", "Unip", "Unip", "NCBI"]
    with_ticks(2, 3)
    desk.choose("f", "ask the authors")
    with_ticks(0, 1)
    desk.press("x")
    assert [d.outcome for d in desk.stored()] == 2 * ["rejected"] + 2 * ["flagged"]
    desk.press("d")
    expect(desk.said).to_contain_text("complete")
    desk.wait().press(",", ",")
    expect(desk.panel).to_contain_text("Only 2 flagged uses left")
    desk.gene("flagged").click()
    desk.press("Enter")
    assert [(d.picks[0].symbol, d.note) for d in desk.stored()[2:]] == 2 * [
        ("Sqstm1", "ask the authors")
    ]


def test_the_editor_and_joined_rows_reach_the_table(open_desk):
    desk = open_desk(given("HeLa: p53, Zqx1, Zqxa, OCT1 and Zqx2.", r"p53|Zqx\w|OCT1"))
    desk.press("g")
    desk.dialog.get_by_label("Use", exact=True).select_option("control")
    desk.dialog.get_by_label("Role").select_option("normalizing")
    desk.dialog.get_by_label("Variant of 1 use").fill("R175H")
    desk.dialog.get_by_label("Accession").fill("p04637-2")
    desk.press("Enter")
    desk.mark("Zqx1").click()
    desk.choose("i", "cloned here")
    for name, typed in (("Zqxa", "Zqx1"), ("Zqx2", "Other")):
        desk.wait().mark(name).click()
        desk.button("Join or split").click()
        desk.page.keyboard.type(typed)
        desk.press("Enter")
    desk.mark("OCT1").click()
    desk.press("0")
    rows = {row["symbol"]: row for row in desk.table()}
    columns = "uniprot use variants confirmed_roles".split()
    assert [rows["TP53"][each] for each in columns] == [
        "P04637-2",
        "control",
        "R175H",
        "normalizing",
    ]
    columns = "spellings no_id_reason note".split()
    assert [rows["Zqx1"][each] for each in columns] == ["Zqx1|Zqxa", "new gene", "cloned here"]
    assert (rows["Other"]["spellings"], rows["OCT1"]["spellings"]) == ("Zqx2", "OCT1")


def test_search_takes_links_organisms_and_retired_unknown_or_malformed_identifiers(open_desk, kb):
    retired, successor = next(p for p in kb.retirements() if p[1] == "Uniprot:P04637")
    names = "ATG5, ATG7, LAMP1, ULK1, EED, BECN1"
    desk = open_desk(given(f"Blots of {names} in HeLa cells.", names.replace(", ", "|")))
    desk.choose("/", "https://www.uniprot.org/uniprotkb/Q64337/entry")
    desk.press("/")
    desk.page.keyboard.type(retired)
    expect(desk.dialog).to_contain_text(f"replaced by {successor}")
    desk.press("Enter")
    desk.choose("/", "999999999")
    desk.choose("/", "rat")
    desk.choose("/", "")
    desk.press("/")
    desk.page.keyboard.type("UniProt:Q6")
    expect(desk.dialog).to_contain_text('"Q6" is not a UniProt accession')
    desk.press("Enter", "Escape")
    picks = [d.picks[0] for d in desk.stored()]
    assert [pick.identifier for pick in picks[:3]] == [
        "Uniprot:Q64337",
        successor,
        "NCBI gene:999999999",
    ]
    assert [pick[1:3] for pick in picks[3:]] == [("Ulk1", 10116), ("Eed", 10090)]


def test_a_family_or_some_of_its_members_is_the_answer(open_desk):
    desk = open_desk(given("ERK in HeLa cells, and AMPK too.", "ERK|AMPK", organism="human"))
    expect(desk.answers.filter(has_text="family or complex")).to_contain_text("MAPK3")
    expect(desk.answers.last).to_be_in_viewport(ratio=1)
    desk.press("6", "m")
    for symbol in ("PRKAA1", "PRKAG3"):
        desk.button(f"Choose {symbol}, human").click()
    desk.press("Enter")
    erk, ampk = desk.stored()
    assert (erk.family, {pick.symbol for pick in erk.picks}) == ("FamPlex:ERK", {"MAPK1", "MAPK3"})
    assert (ampk.family, [pick.symbol for pick in ampk.picks]) == ("", ["PRKAA1", "PRKAG3"])


def test_organisms_of_the_article_and_of_a_panel_rank_again(open_desk):
    desk = open_desk(given("(A) Blots of ATG5. (B) Blots of ATG5. (C) Images of ATG5.", "ATG5"))
    desk.choose("o", "5499")
    expect(desk.notice).to_contain_text("no genes of taxon 5499")
    expect(desk.button("Fetch its genes")).to_be_visible()
    expect(desk.panel).to_contain_text("No candidate is from taxon 5499")
    desk.choose("o", "human")
    desk.press("ArrowRight")
    desk.choose("Shift+O", "rat")
    expect(desk.page.locator(".bd-line").nth(1)).to_have_attribute("data-organism", "rat")
    expect(desk.framed).to_contain_text("rat")
    desk.wait().press("Enter", "Enter")
    assert [d.picks[0].tax_id for d in desk.stored()] == [9606, 10116, 9606]


def test_adding_and_resizing_count_code_points_across_styles_and_panels(open_desk):
    text = "🧬 𝛼 e\u0301\r\nTitle. (A) The lane 𝛽2 of HeLa shows p62. (B) Again the lane 𝛽2."
    start, cell = text.index("lane"), text.index("HeLa")
    more = {
        "markup": (Markup(start - 4, start + 2, "italic"), Markup(start + 5, start + 7, "sup")),
        "other_entities": (Entity(cell, cell + 4, "CVCL_0030"),),
    }
    desk = open_desk(given(text, "p62", **more))
    expect(desk.page.get_by_title("Cell CVCL_0030")).to_have_text("HeLa")
    # The desk is drawn again during the drag.
    desk.select("lane 𝛽2", meanwhile=lambda: desk.press("Enter"))
    expect(desk.ticks).to_have_text("2 of 2 uses ticked")
    desk.choose("/", "8878")
    desk.select("shows p62")
    desk.press("g")
    for name in ("Move its end left", "Move its start right"):
        desk.button(name).click()
    desk.button("Save").click()
    found = desk.stored()
    assert [text[d.place.start : d.place.end] for d in found] == ["lane 𝛽2", "hows p6", "lane 𝛽2"]
    assert [d.added for d in found] == [True] * 3
    desk.press("u", "u")
    expect(desk.said).to_have_text("Undone: “p62” changed to “shows p62”")
    expect(desk.current).to_have_text("p62")
    assert desk.symbols()[1][1].upper() == "SQSTM1"


def test_a_files_answer_is_offered_also_to_a_span_that_is_added(open_desk):
    text = "EGFR by lane; the last lane is empty."
    both = ("Uniprot:Q13501", "Uniprot:P37198")
    spans = Annotation(0, 4, "protein"), Annotation(8, 12, "protein", both)
    desk = open_desk(Caption(id="1", article="A", text=text, annotations=spans))
    desk.press("a", *"EGF")
    expect(desk.dialog).to_contain_text("only found in “EGFR”")
    desk.press("Enter", "Escape", "ArrowRight")
    expect(desk.answers.first).to_contain_text("from the imported file")
    desk.press("Enter")
    desk.choose("a", "lane")
    expect(desk.framed).to_have_count(2)
    desk.press("Enter")
    assert [(d.identifiers, d.added) for d in desk.stored()] == [(both, False), (both, True)]


def test_the_queue_serves_captions_and_the_log_names_its_strategy(open_desk):
    desk = open_desk(
        given("Blots of p53.", "p53"), given("Of ATG5.", "ATG5", id="2"), reading=False
    )
    desk.page.get_by_role("button", name="Queue").click()
    desk.page.get_by_text("Random", exact=True).click()
    expect(desk.page.get_by_text("Drawn at random")).to_be_visible()
    desk.press("Escape")
    expect(desk.page.locator(".bd").first).to_be_focused()
    first = desk.current.inner_text()
    desk.press("Enter", "d")
    expect(desk.current).to_have_text({"p53": "ATG5", "ATG5": "p53"}[first])
    with desk.store.reading() as db:
        logged = db.exec_driver_sql("SELECT strategy FROM actions ORDER BY id DESC LIMIT 2")
        assert list(logged.scalars()) == ["random", "random"]
    desk.page.wait_for_url("**order=random*")


def test_a_flag_stays_text_and_a_colleague_sees_it_where_a_link_opens(open_desk):
    odd = "<img src=x onerror=\"document.title='ran'\"> **bold** [a](b) :red[c]"
    desk = open_desk(
        given(f"Blots of ATG5 and p53 {odd}", "ATG5|p53", id=odd, article=odd, title=odd)
    )
    desk.mark("p53").click()
    desk.choose("f", odd)
    caption, start, end = desk.stored()[0].place
    desk.press("ArrowRight", "w")
    for part in (".bd-legend", ".bd-title", ".bd-tab header", ".bd-panel", ".bd-dialog"):
        expect(desk.page.locator(part).first).to_contain_text(odd)
    expect(desk.page.locator(".bd img, .bd strong")).to_have_count(0)
    colleague = desk.url.replace("curator-a", "curator-b")
    where = f"article={desk.article_ids[0]}&caption={caption}&start={start}&end={end}"
    desk.page.goto(f"{colleague}&{where}")
    expect(desk.current).to_have_text("p53")
    expect(desk.panel).to_contain_text(f"flagged · by curator-a · “{odd}”")
    desk.page.wait_for_url(re.compile(r"article=\d+$"))
