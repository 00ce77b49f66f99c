"""What a curator can do at the desk, in Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

from bioid_app.exporting.captions import exported_captions
from bioid_core.text.captions import Annotation, Caption

pytestmark = pytest.mark.browser

MOUSE = (
    "Immunoblot of p62 and LC3 in MEFs expressing GFP-Parkin.",
    "Livers of mice were stained for p62, and p62 mRNA was measured.",
)


def summary(decisions):
    return [(d.text, d.outcome, d.identifiers, d.how) for d in decisions]


def looks(name):
    return "data-looks", re.compile(rf"\b{name}\b")


def test_a_paper_by_keyboard(open_desk):
    desk = open_desk(*MOUSE)
    expect(desk.answers).to_have_count(6)
    expect(desk.page.get_by_role("checkbox", name="Also 2 more in this article")).to_be_checked()
    desk.press("Enter")
    expect(desk.current).to_have_text("LC3")
    expect(desk.mark("p62", 1)).to_have_attribute(*looks("applied"))
    desk.press("Shift+D")
    expect(desk.page.locator(".bd-said")).to_contain_text("3 mentions still to decide")
    desk.press("2", "Enter", "x", "Shift+D")
    expect(desk.page.get_by_text("This article is complete")).to_be_visible()

    first, second, third, lc3, gfp, parkin = desk.stored()
    assert summary([first, second, third]) == [
        ("p62", "linked", ("Uniprot:Q64337",), "direct"),
        ("p62", "linked", ("Uniprot:Q64337",), "applied"),
        ("p62", "linked", ("NCBI gene:18412",), "applied"),
    ]
    assert (first.rank, lc3.rank, gfp.rank, gfp.outcome) == (1, 2, 0, "no_id")
    assert lc3.picks[0].key == lc3.shown[1][0]
    assert (parkin.outcome, first.curator, first.model[:7]) == ("rejected", "curator-a", "shipped")
    assert len(list(exported_captions(desk.store, desk.project_id, only_complete=True))) == 2


def test_far_captions_show_a_decision_and_a_jump_lands_in_sight(open_desk):
    filler = "Cells were fixed and then stained as before. "
    between = [f"Blot {at} of p62. {filler * (at % 12)}" for at in range(40)]
    desk = open_desk(*between, "Blot of ATG5.", *(f"Second {each}" for each in between))
    desk.press("Enter")
    expect(desk.current).to_have_text("ATG5")
    desk.stored()
    expect(desk.current).to_be_in_viewport(ratio=1)
    last = desk.mark("p62", 79)
    expect(last).to_have_attribute(*looks("applied"))
    last.click()
    expect(last).to_have_attribute("aria-current", "true")
    expect(desk.current).to_have_count(1)
    expect(last).to_be_in_viewport(ratio=1)


def test_the_mouse_does_the_same(open_desk):
    desk = open_desk(*MOUSE)
    desk.mark("Parkin").click()
    desk.page.get_by_role("button", name="Not a gene").click()
    desk.mark("p62").click()
    desk.page.get_by_role("checkbox").click()
    desk.page.get_by_role("button", name="Choose SQSTM1, human").click()
    assert summary(desk.stored()) == [
        ("Parkin", "rejected", (), "direct"),
        ("p62", "linked", ("Uniprot:Q13501",), "direct"),
    ]


def test_a_direct_decision_is_never_overwritten(open_desk):
    desk = open_desk(*MOUSE)
    desk.mark("p62", 1).click()
    desk.press("Shift+Digit0")
    desk.mark("p62").click()
    desk.press("1")
    assert [(d.outcome, d.how) for d in desk.stored()] == [
        ("no_id", "direct"),
        ("linked", "direct"),
        ("linked", "applied"),
    ]


def test_letter_case_keeps_names_apart_in_a_mixed_article(open_desk):
    desk = open_desk("Atg5 and ATG5 were blotted, and Atg5 was quantified.")
    desk.choose("o", "mouse")
    desk.press("o")
    desk.dialog.get_by_role("option", name="Homo sapiens").get_by_text("Add").click()
    expect(desk.page.get_by_role("button", name="Organism: mouse, human")).to_be_visible()
    expect(desk.page.get_by_role("checkbox", name="Also 1 more")).to_be_visible()
    desk.press("Enter")
    assert [d.text for d in desk.stored()] == ["Atg5", "Atg5"]


def test_the_organism_ranks_again(open_desk):
    desk = open_desk("Blots of SQSTM1 and LAMP1.")
    expect(desk.answers.first).to_contain_text("human")
    desk.choose("o", "rat")
    expect(desk.answers.first).to_contain_text("113894")
    desk.press("u")
    expect(desk.answers.first).to_contain_text("human")


def test_search_links_retired_unknown_and_malformed_identifiers(open_desk, kb):
    retired, successor = next(p for p in kb.retirements() if p[1] == "Uniprot:P04637")
    desk = open_desk("Blots of ATG5, ATG7, LAMP1, ULK1 and BECN1.")
    desk.choose("/", "https://www.uniprot.org/uniprotkb/Q64337/entry")
    desk.press("/")
    desk.page.keyboard.type(retired)
    expect(desk.page.locator(".bd-dialog")).to_contain_text(f"replaced by {successor}")
    desk.press("Enter")
    desk.choose("/", "999999999")
    desk.choose("v", "mouse")
    desk.press("/")
    desk.page.keyboard.type("UniProt:Q6")
    expect(desk.page.locator(".bd-dialog")).to_contain_text('"Q6" is not a UniProt accession')
    desk.press("Enter", "Escape")
    assert [(d.picks[0].identifier, d.picks[0].symbol) for d in desk.stored()] == [
        ("Uniprot:Q64337", "Sqstm1"),
        ("Uniprot:P04637", "TP53"),
        ("NCBI gene:999999999", ""),
        ("Uniprot:O70405", "Ulk1"),
    ]


def test_several_ids_isoform_kind_reason_skip_and_flag(open_desk):
    desk = open_desk("HeLa lysates were blotted for LC3, p53, LAMP1, GFP, ULK1 and ATG7.")
    desk.press("m", "1", "2", "3", "Enter")
    desk.choose("p", "p04637-2")
    desk.press("g", "Enter")
    desk.choose("i", "tag")
    desk.press("s")
    desk.choose("f", "see the methods")
    lc3, p53, lamp1, gfp, ulk1, atg7 = desk.stored()
    assert len(lc3.identifiers) == 3
    assert (p53.identifiers, lamp1.identifiers) == (("Uniprot:P04637-2",), ("NCBI gene:3916",))
    assert (gfp.reason, ulk1.outcome) == ("tag or reporter", "skipped")
    assert (atg7.outcome, atg7.note) == ("flagged", "see the methods")


def test_adding_and_resizing_count_code_points(open_desk):
    text = "🧬 𝛼 e\u0301\r\nThe control lane shows p62 and then the control again."
    desk = open_desk(text)
    desk.select("control")
    expect(desk.page.get_by_role("checkbox", name="Also add 1 other occurrence")).to_be_checked()
    desk.choose("/", "8878")
    desk.mark("p62").click()
    desk.press("1")
    desk.select("shows p62")
    desk.press("Shift+ArrowLeft", "]")
    found = desk.stored()
    assert [text[d.place.start : d.place.end] for d in found] == ["control", "control", "hows p6"]
    assert [d.added for d in found] == [True] * 3
    assert found[2].picks[0].symbol.upper() == "SQSTM1"
    desk.press("u", "u", "u")
    expect(desk.current).to_have_text("p62")
    assert [d.text for d in desk.stored()] == ["control", "control", "p62"]


def test_a_mention_is_added_by_keyboard_with_candidates(open_desk):
    desk = open_desk("Bars show the mean of three experiments over a period of a week.")
    expect(desk.page.get_by_text("No gene or protein was found")).to_be_visible()
    desk.choose("a", "period")
    expect(desk.answers.first).to_contain_text(re.compile("per", re.IGNORECASE))
    desk.press("1")
    assert [(d.text, d.rank, d.added) for d in desk.stored()] == [("period", 1, True)]


def test_bulk_is_previewed_marked_and_undone_as_one_after_a_reload(open_desk):
    desk = open_desk(*MOUSE)
    desk.press("b", "Home")
    expect(desk.page.locator(".bd-dialog")).to_contain_text("Sqstm1 (mouse)")
    desk.press("Enter")
    accepted = desk.stored()
    assert len(accepted) >= 4
    assert {d.how for d in accepted} == {"bulk"}
    desk.open(desk.page)
    desk.press("Control+z")
    assert desk.stored() == []
    desk.press("h")
    expect(desk.page.locator(".bd-dialog")).to_contain_text("bulk, undone")
    desk.press("Escape", "y")
    assert desk.stored() == accepted


def test_the_name_list_is_reviewed_and_downloaded(open_desk):
    desk = open_desk(*MOUSE)
    desk.press("l", "ArrowDown", "x", "ArrowUp", "ArrowUp", "Enter")
    cells = desk.page.locator(".bd tbody tr").first.locator("td")
    expect(cells).to_have_text(["p62", "3", "Sqstm1 (mouse)", "decided"])
    with desk.page.expect_download() as download:
        desk.press("e")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    columns = "spellings mentions symbol organism gene_id uniprot status".split()
    assert [rows[0][name] for name in columns] == "p62 3 Sqstm1 mouse 18412 Q64337 decision".split()
    assert "LC3" not in [row["spellings"] for row in rows]


def test_why_shows_the_evidence_and_the_attention(open_desk):
    desk = open_desk(*MOUSE)
    desk.press("w")
    expect(desk.answers.first).to_contain_text('synonym "p62"')
    expect(desk.answers.first).to_contain_text('organism from "MEFs"')
    expect(desk.page.locator(".bd-attended").first).to_have_text("Immunoblot")


def test_a_files_annotation_is_what_enter_accepts(open_desk):
    given = Annotation(9, 12, "protein", ("Uniprot:P04637",))
    desk = open_desk(Caption(id="1", article="A", text="Blots of p62.", annotations=(given,)))
    expect(desk.answers.first).to_contain_text("from the imported file")
    desk.press("Enter")
    assert summary(desk.stored()) == [("p62", "linked", ("Uniprot:P04637",), "direct")]


def test_the_curator_comes_back_to_where_they_stopped(open_desk):
    texts = {"A": "Blots of p53.", "B": "Blots of ATG5, ULK1 and LAMP1."}
    desk = open_desk(*(Caption(id="1", article=name, text=t) for name, t in texts.items()))
    desk.press("n")
    expect(desk.current).to_have_text("ATG5")
    desk.press("Enter")
    desk.stored()
    desk.open(desk.page)
    expect(desk.current).to_have_text("ULK1")


def test_the_queue_serves_captions_and_the_log_names_its_strategy(open_desk):
    desk = open_desk("Blots of p53.", "Blots of ATG5.")
    desk.page.get_by_role("button", name="Queue").click()
    desk.page.get_by_text("Random", exact=True).click()
    expect(desk.page.get_by_text("Drawn at random")).to_be_visible()
    desk.current.click()
    first = desk.current.inner_text()
    desk.press("Enter", "d")
    expect(desk.current).to_have_text({"p53": "ATG5", "ATG5": "p53"}[first])
    with desk.store.reading() as db:
        logged = db.exec_driver_sql("SELECT strategy FROM actions ORDER BY id DESC LIMIT 2")
        assert list(logged.scalars()) == ["random", "random"]


def test_html_and_markdown_stay_text(open_desk):
    odd = "<img src=x onerror=\"document.title='ran'\"> **bold** [a](b) :red[c]"
    desk = open_desk(Caption(id=odd, article=odd, title=odd, text=f"Blots of p53 {odd}"))
    desk.choose("f", odd)
    desk.press("ArrowLeft", "h")
    for part in (".bd-text", ".bd-title", ".bd-caption header", ".bd-panel", ".bd-dialog"):
        expect(desk.page.locator(part)).to_contain_text(odd)
    expect(desk.page.locator(".bd img, .bd strong")).to_have_count(0)
    assert desk.stored()[0].note == odd


def test_an_added_span_takes_its_names_answer_and_changes_no_other(open_desk):
    text = "Blots of p62 in MEFs, by lane; the last lane is empty."
    both = ("Uniprot:Q13501", "Uniprot:P37198")
    known = Annotation(text.index("lane"), text.index("lane") + 4, "protein", both)
    desk = open_desk(Caption(id="1", article="A", text=text, annotations=(known,)))
    desk.mark("lane").click()
    desk.press("Enter")
    desk.choose("a", "lane")
    expect(desk.page.get_by_text("Enter adds it with this name's answer")).to_be_visible()
    desk.press("Enter")
    assert [(d.identifiers, d.added) for d in desk.stored()] == [(both, False), (both, True)]


def test_no_id_takes_a_reason_by_number_or_a_note(open_desk):
    desk = open_desk("Blots of p62 and LAMP1 in MEFs.")
    desk.choose("i", "2")
    desk.choose("i", "a fusion of ours")
    assert [(d.outcome, d.reason, d.note) for d in desk.stored()] == [
        ("no_id", "not in the database", ""),
        ("no_id", "", "a fusion of ours"),
    ]


def test_the_first_ortholog_offered_is_of_a_usual_organism(open_desk):
    desk = open_desk("Blots of EED in HeLa cells.")
    desk.choose("v", "")
    assert desk.stored()[0].picks[0][1:3] == ("Eed", 10090)


def test_the_organism_that_an_entry_already_has_can_be_asked_for(open_desk):
    desk = open_desk("Blots of EED in HeLa cells.")
    expect(desk.answers.first).to_contain_text("human")
    desk.choose("v", "human")
    assert desk.stored()[0].picks[0][1:3] == ("EED", 9606)


def test_enter_still_accepts_after_the_queue_menu(open_desk):
    desk = open_desk(*MOUSE)
    desk.page.get_by_role("button", name="Queue: Whole articles").click()
    expect(desk.page.get_by_text("Most uncertain")).to_be_visible()
    desk.press("Escape")
    expect(desk.page.locator(".bd")).to_be_focused()
    desk.press("Enter")
    assert desk.stored()[0].text == "p62"


def test_a_colleagues_flag_shows_at_the_mention_that_a_link_opens(open_desk):
    desk = open_desk(*MOUSE)
    desk.mark("Parkin").click()
    desk.choose("f", "which isoform?")
    caption, start, end = desk.stored()[0].place
    article = re.search(r"article=\d+", desk.page.url)[0]
    colleague = desk.url.replace("curator-a", "curator-b")
    desk.page.goto(f"{colleague}&{article}&caption={caption}&start={start}&end={end}")
    expect(desk.current).to_have_text("Parkin")
    expect(desk.page.get_by_text("curator-a: Flagged · “which isoform?”")).to_be_visible()


def test_the_desk_warns_when_no_candidate_is_of_the_stated_organism(open_desk):
    desk = open_desk("Blots of LAMP1.")
    desk.choose("o", "tuberculosis")
    expect(desk.page.get_by_text("No candidate is from")).to_be_visible()
