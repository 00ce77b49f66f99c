import json
import re

import pytest
from playwright.sync_api import expect

from bioid_app.learning import automatic
from bioid_core.models import versions
from tests.desk_page import visit

pytestmark = pytest.mark.browser


def test_from_an_empty_project_to_a_new_model_and_back(lab, server, page, tmp_path):
    page.goto(f"{server.url}/dashboard")
    expect(page.get_by_text("no decisions yet")).to_be_visible()
    visit(page, "models")
    expect(page.get_by_text("needs 20 more complete captions")).to_be_visible()
    expect(page.get_by_role("button", name="Retrain")).to_be_disabled()

    lab.decided(lab.gold(6, held_out=False) + lab.gold(12, held_out=True))
    visit(page, "dashboard")
    expect(page.get_by_text("108 / 108")).to_be_visible()
    expect(page.get_by_text("imported decisions have no time")).to_be_visible()
    article = lab.add("Blot of <b>p62</b>.", project="Default")
    lab.decide(article, "<b>p62</b>", 23636, shown={8878: 0.9}, seconds=150, model="<i>m</i>")
    visit(page, "models")
    visit(page, "dashboard")
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    expect(page.get_by_text("<i>m</i>")).to_be_visible()

    visit(page, "models")
    number, switch = page.get_by_role("spinbutton"), page.get_by_text("Retrain by itself after")
    number.fill("900")  # No Enter: the click must use it.
    switch.click()
    expect(page.get_by_text("of 900 new decisions")).to_be_visible()
    switch.click()
    expect(page.get_by_text("of 900 new decisions")).to_be_hidden()
    page.reload()
    expect(number).to_have_value("900")
    expect(page.get_by_text("The recognizer has enough")).to_be_visible()
    automatic.choose(lab.store, lab.user, 100)
    automatic.start_if_due(lab.store)
    expect(page.get_by_text("Started by automatic retraining")).to_be_visible()
    automatic.choose(lab.store, lab.user, 0)
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Retrain").dblclick(timeout=120_000)
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    context = page.context
    page.close()
    page = context.new_page()
    page.goto(f"{server.url}/models")
    expect(page.locator(".js-plotly-plot").first).to_be_attached(timeout=300_000)
    expect(page.get_by_text("v1 is in use")).to_be_visible(timeout=300_000)
    expect(page.get_by_text(re.compile("Accepted.*216 held-out mentions"))).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Training data").click()
    assert json.loads(download.value.path().read_text().splitlines()[0])["complete"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    download.value.save_as(tmp_path / "ours.zip")
    page.get_by_role("button", name="Roll back to").click()
    expect(page.get_by_role("button", name="Use v1")).to_be_enabled()
    assert versions.active_number() == 0

    page.get_by_role("button", name="Import").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "ours.zip")
    page.get_by_role("button", name="Add as a version").click()
    expect(page.get_by_text("Imported from ours.zip")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Use v2").click()
    expect(page.get_by_text("v2 is in use")).to_be_visible()
    assert versions.active_number() == 2
    assert "Traceback" not in server.log.read_text()
