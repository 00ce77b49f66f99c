"""Papers go from their upload to the gene table by keyboard alone, and by mouse alone."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bioid_app import importing
from bioid_app.access.users import user_named
from bioid_app.articles.projects import create_project
from tests.desk_page import DeskPage, settle

pytestmark = pytest.mark.browser

EXAMPLE = Path(importing.__file__).with_name("example_paper")
PAPERS = {"example": (EXAMPLE, "")}
# A browser test may not skip, so these exist only where the real papers are.
if corpora := os.environ.get("BIOID_CORPORA"):
    PAPERS = {
        "pdf": (Path(corpora, "samples/articles/elife-00790.pdf"), "10.7554/elife.00790"),
        "jats": (Path(corpora, "samples/figures/elife-30274-v1"), "10.7554/elife.30274"),
    }


class Keyboard(DeskPage):
    def use(self, target):
        expect(target).to_be_enabled()
        for _ in range(120):
            if target.evaluate("element => element === document.activeElement"):
                return self.press("Enter")
            self.press("Tab")
        pytest.fail(f"Tab does not reach {target}")

    def do(self, key, target):
        expect(target).to_be_visible()
        self.press(key)


class Mouse(DeskPage):
    def use(self, target):
        target.click()

    def do(self, key, target):
        target.click()


@pytest.mark.parametrize("hands", [Keyboard, Mouse])
@pytest.mark.parametrize("paper", PAPERS)
def test_from_the_upload_to_the_table(desk_server, page, paper, hands):
    (server, store), (path, doi), desk = desk_server, PAPERS[paper], hands(page)
    project = f"{paper} by {hands.__name__}"
    create_project(store, user_named(store, "admin"), project)
    # The system's file dialog is taken over only some time after this listener is added.
    files = sorted(path.iterdir()) if path.is_dir() else path
    page.on("filechooser", lambda chooser: chooser.set_files(files))
    page.goto(f"{server.url}/?project={project}")
    desk.use(page.get_by_test_id("stFileUploaderDropzone").locator("button"))
    add = page.get_by_role("button", name="Add and review")
    expect(add).to_be_visible()
    settle(page)
    desk.use(add)

    expect(desk.wait().current).to_be_visible()
    desk.do("z", page.locator(".bd-figure button"))
    page.wait_for_function("document.querySelector('.bd-enlarged img').naturalWidth > 300")
    desk.do("Escape", desk.button("Close"))
    for _ in range(3):
        if desk.current.count():
            desk.do("Enter", desk.framed.locator(".bd-rank").first)
            desk.wait()
    desk.do(".", desk.button("Finish").first)
    rows = desk.table(lambda: desk.do("Enter", desk.dialog.locator("[data-primary]")))
    expect(desk.panel).to_contain_text("This article is complete")
    assert {row["doi"].lower() for row in rows} == {doi}
    statuses = "|".join(row["status"] for row in rows)
    assert len(rows) > 1
    assert "decision" in statuses
    assert "suggestion" not in statuses
