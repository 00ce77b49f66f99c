"""The pages, in Chromium."""

import io
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from bioid_app.access.users import user_named
from bioid_app.exporting.captions import exported_captions
from bioid_app.exporting.decision_table import DecisionFilters, decisions
from bioid_app.importing.adding import add_captions
from bioid_app.learning.reviewed import reviewed_papers
from bioid_core.formats import write_captions
from bioid_core.text.captions import Annotation, Caption
from tests.desk_page import DeskPage, cell, given, settle, visit

pytestmark = pytest.mark.browser

PAGES = (
    "review articles decisions demo dashboard models evaluation team adjudication knowledge_base"
)


def test_a_newcomers_first_decisions_outlive_a_restart(server, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.goto(server.url)
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("textbox", name="Captions").fill("Immunoblot of p62 and LAMP1 in MEFs.")
    page.get_by_role("button", name="Add and review").click()
    desk = DeskPage(page).wait()
    expect(page.locator(".bd-legend mark")).to_have_text(["p62", "LAMP1"])
    desk.mark("p62").click()
    expect(page.locator(".bd-answer:has(a) .bd-score")).to_have_count(5)
    expect(desk.answers.first).to_contain_text(re.compile("Sqstm1.*mouse.*18412.*%"))
    desk.press("Enter")
    desk.mark("LAMP1").click()
    desk.button("Choose LAMP1, human").click()
    expect(page.locator(".bd-saved")).to_have_text("All saved")

    server.kill()
    server.start()
    page.goto(f"{server.url}/decisions")
    expect(cell(page, "Q64337")).to_be_attached()
    expect(cell(page, "P11279")).to_be_attached()
    assert hosts - {None} == {"127.0.0.1"}


def test_the_desk_stays_in_place_once_the_models_have_loaded(server, page, store, kb):
    add_captions(store, kb, None, [Caption(id="1", article="A", text="Blot of p62 in MEFs.")])
    page.goto(f"{server.url}/review")
    expect(DeskPage(page).current).to_have_text("p62")
    first_desk = page.locator(".bd:not(.bd-outside)").element_handle()
    page.get_by_role("button", name="Queue").click()
    page.get_by_text("Most uncertain", exact=True).click()
    expect(page).to_have_url(re.compile("order=uncertain"))
    settle(page)
    assert first_desk.evaluate("desk => desk.isConnected")


def test_every_page_opens_by_deep_link_with_nothing_stored(server, page, store):
    for name in PAGES.split():
        page.goto(f"{server.url}/{name}")
        expect(page.get_by_role("heading", level=1)).to_have_text(
            name.replace("_", " ").capitalize()
        )
        settle(page)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    visit(page, "evaluation")
    page.get_by_text("An annotated file").click()
    page.get_by_role("button", name="Evaluate").click()  # As before an upload has ended.
    expect(page.get_by_text("as soon as it is uploaded")).to_be_visible()
    write_captions([given("Blots of p53.", "p53")], "jsonl", gold := io.BytesIO())
    file = {"name": "gold.jsonl", "mimeType": "", "buffer": gold.getvalue()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_text("from gold.jsonl.")).to_be_visible()

    visit(page, "demo")
    desk = DeskPage(page).wait()
    page.get_by_role("button", name="Try your own").click()
    typed = "Wing discs stained for Yorkie and <b>GFP</b>."
    page.get_by_role("textbox", name="Caption").press_sequentially(typed)
    page.get_by_role("button", name="Annotate").click()
    expect(desk.answers.first).to_contain_text("yki")
    expect(page.locator(".bd-text").first).to_have_text(typed)
    expect(page.get_by_role("dialog")).to_have_count(0)
    desk.press("Enter")
    expect(desk.said).to_contain_text("yki")
    assert list(exported_captions(store, 1)) == []
    assert "Traceback" not in server.log.read_text()


def test_uploads_are_previewed_and_added_once_and_articles_are_deleted(server, page, store):
    table = "paper;legend;remark\nP1;Blots of p53.;Blots of ATG5.\nP1;Blots of ULK1.;Blots of FOS."
    files = [
        {"name": "legends.csv", "mimeType": "text/csv", "buffer": table.encode()},
        {"name": "*bad*.xml", "mimeType": "text/xml", "buffer": b"<collection><document>"},
    ]
    for news in ("Added 2 captions in 1 article.", "Already there: 2 captions."):
        page.goto(server.url)
        page.get_by_role("tab", name="Upload files").click()
        page.locator("input[type=file]").set_input_files(files)
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("*bad*.xml")
        expect(page.get_by_text("Blots of p53.")).to_be_visible()
        page.get_by_role("combobox", name="Caption").click()
        page.get_by_role("option", name="remark").click()
        expect(page.get_by_text("Blots of ATG5.")).to_be_visible()
        page.get_by_role("button", name="Add and review").click()
        expect(page.get_by_text(news)).to_be_visible()
    assert [c.text for c in exported_captions(store, 1)] == ["Blots of ATG5.", "Blots of FOS."]

    page.get_by_role("link", name="Articles").click()
    page.get_by_role("button", name="Delete…").click()
    assert len(list(exported_captions(store, 1))) == 2
    page.get_by_role("button", name="Delete 1 article").click()
    page.get_by_role("button", name="Add captions").click()
    assert list(exported_captions(store, 1)) == []
    page.get_by_role("button", name="Try the examples").click()
    desk = DeskPage(page).wait()
    expect(desk.gene("Atg5")).to_have_count(1)
    desk.press("Enter")
    expect(desk.said).to_contain_text(" as ")
    desk.wait()
    assert list(exported_captions(store, 1)) == list(reviewed_papers(store)) == []

    visit(page, "add_captions")
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("textbox", name="Captions").fill("Blots of FOS.")
    page.get_by_role("button", name="Add and review").click()
    toast = page.get_by_test_id("stToast").filter(has_text="Added 1 caption")
    expect(toast).to_be_visible()
    box = toast.bounding_box()
    expect(page.locator(".bd-legend")).to_have_text("Blots of FOS.")
    assert box["x"] + box["width"] < desk.panel.bounding_box()["x"]
    assert [caption.text for caption in exported_captions(store, 1)] == ["Blots of FOS."]


def test_decisions_on_retired_identifiers_are_listed_not_rewritten(store, kb):
    retired = next(old for old, new in kb.retirements() if new == "Uniprot:P04637")
    labels = (
        Annotation(0, 3, "protein", (retired,)),
        Annotation(4, 7, "gene", ("NCBI gene:8878",)),
    )
    caption = Caption(id="1", article="A", text="p53 p62", annotations=labels)
    project = add_captions(store, kb, None, [caption], as_decisions="curator-a").project_id

    def listed(**filters):
        found = decisions(
            store, user_named(store, "curator-a"), project, DecisionFilters(**filters)
        )
        return [each.decision.identifiers[0] for each in found]

    assert listed(identifier_test=kb.is_retired) == [retired]
    assert (listed(text="sqstm"), listed(text="%")) == (["NCBI gene:8878"], [])
