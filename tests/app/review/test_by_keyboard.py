"""Papers go from their upload to the gene table by keyboard alone."""

import csv
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bioid_app import articles

pytestmark = pytest.mark.browser


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}")


def upload(page, url, files, ready):
    # The system's file dialog is taken over only some time after this listener is added.
    page.on("filechooser", lambda chooser: chooser.set_files(files))
    page.goto(url)
    tab_to(page, page.get_by_test_id("stFileUploaderDropzone").locator("button"))
    page.keyboard.press("Enter")
    expect(page.get_by_text(ready).first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    tab_to(page, page.get_by_role("button", name="Add and review"))
    page.keyboard.press("Enter")


def curate(page):
    """Accepts every proposal, and gives the gene table's rows."""
    expect(page.locator("mark[aria-current]")).to_be_visible()
    expect(page.locator(".bd-caption[data-current] img")).to_be_attached()
    page.keyboard.press("z")
    page.wait_for_function("document.querySelector('.bd-enlarged img').naturalWidth > 300")
    page.keyboard.press("Escape")
    expect(page.locator(".bd-paper")).to_be_visible()
    for key in ("b", "Home", "Enter"):
        page.keyboard.press(key)
    while True:
        while page.locator("mark[aria-current]").count():
            page.keyboard.press("Enter")
        page.keyboard.press("Shift+D")
        if not page.locator("mark[aria-current]").count():
            break
    page.keyboard.press(".")
    expect(page.get_by_role("table", name="Genes by figure")).to_be_visible()
    expect(page.get_by_text("This article is complete")).to_be_visible()
    with page.expect_download() as download:
        page.keyboard.press("e")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert not [row for row in rows if "suggestion" in row["status"]]
    return rows


def test_the_example_papers_folder(desk_server, page):
    folder = Path(articles.__file__).with_name("example_paper")
    upload(page, desk_server[0].url, sorted(folder.iterdir()), "With 3 images")
    assert "Atg5" in {row["symbol"] for row in curate(page)}


# A browser test may not skip, so these exist only where the real papers are.
if os.environ.get("BIOID_CORPORA"):

    def test_a_real_pdf(desk_server, page, shared):
        file = shared / "samples/articles/elife-00790.pdf"
        upload(page, desk_server[0].url, file, "Add Figure 8")
        rows = curate(page)
        assert {row["doi"].lower() for row in rows} == {"10.7554/elife.00790"}
        assert len(rows) > 1

    def test_a_real_jats_folder_with_its_images(desk_server, page, shared):
        folder = shared / "samples/figures/elife-30274-v1"
        upload(page, desk_server[0].url, sorted(folder.iterdir()), "With 5 images")
        rows = curate(page)
        assert {row["doi"].lower() for row in rows} == {"10.7554/elife.30274"}
        assert len(rows) > 1
