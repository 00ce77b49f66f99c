import itertools
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.access.users import user_named
from bioid_app.exporting.decision_table import DecisionFilters, decisions
from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Caption
from db.store import Store

_projects = itertools.count(1)


class DeskPage:
    """One article in a project of its own, in a browser tab, with the store behind it."""

    def __init__(self, server, store, kb, page, captions):
        self.store, self.page, self.errors = store, page, []
        self.user = user_named(store, "curator-a")
        self.project = f"Project {next(_projects)}"
        captions = [
            each if isinstance(each, Caption) else Caption(id=f"Fig. {n}", article="A", text=each)
            for n, each in enumerate(captions, 1)
        ]
        added = add_captions(store, kb, self.project, captions)
        self.project_id, self.article_ids = added.project_id, added.article_ids
        self.query = urlencode({"project": self.project, "curator": self.user.name})
        self.url = f"{server.url}/review?{self.query}"
        self.open(page)

    def open(self, page):
        self.page = page
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(self.url)
        page.locator(".bd-text").first.wait_for()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def choose(self, key, text):
        """Open a list, type into it and take its first option."""
        self.press(key)
        self.page.keyboard.type(text)
        self.press("Enter")
        expect(self.page.locator(".bd-dialog")).to_have_count(0)

    def mark(self, text, at=0):
        return self.page.locator(".bd-text").locator("mark").get_by_text(text, exact=True).nth(at)

    @property
    def current(self):
        return self.page.locator("mark[aria-current]")

    @property
    def answers(self):
        return self.page.locator(".bd-answer")

    @property
    def said(self):
        return self.page.locator(".bd-said")

    @property
    def dialog(self):
        return self.page.locator(".bd-dialog")

    @contextmanager
    def delayed(self):
        """The server's replies come only when the block ends."""
        self.page.evaluate(_HOLD_BACK)
        yield
        self.page.evaluate("release()")

    def stored(self, **filters):
        """The decisions that hold, oldest first, once the desk says that all is saved."""
        expect(self.page.locator(".bd-saved")).to_have_text("All saved")
        return self.on_disk(**filters)

    def on_disk(self, **filters):
        found = decisions(self.store, self.user, self.project_id, DecisionFilters(**filters))
        return [each.decision for each in found][::-1]

    def select(self, text, meanwhile=lambda: None):
        """Drag the mouse over the text's first occurrence."""
        first, last = self.page.evaluate(_EDGES, text)
        self.page.mouse.move(first["left"] + 1, first["top"] + 8)
        self.page.mouse.down()
        meanwhile()
        self.page.mouse.move(last["right"] - 1, last["top"] + 8, steps=3)
        self.page.mouse.up()


# The desk counts silence as the server being away, so its clock stands still meanwhile.
_HOLD_BACK = """() => {
  const desk = document.querySelector(".bd").view, now = Date.now, frozen = now(), held = [];
  Date.now = () => frozen;
  desk.receive = (data) => held.push(data);
  window.release = () => {
    delete desk.receive;
    for (const data of held) desk.receive(data);
    Date.now = now;
  };
}"""

_EDGES = """(wanted) => {
  const text = [...document.querySelectorAll(".bd-text")]
    .find((p) => p.textContent.includes(wanted));
  const range = new Range(), walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  let start = text.textContent.indexOf(wanted), end = start + wanted.length;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (start >= 0 && start < node.length) range.setStart(node, start);
    if (end > 0 && end <= node.length) range.setEnd(node, end);
    start -= node.length, end -= node.length;
  }
  const boxes = [...range.getClientRects()];
  return [boxes[0].toJSON(), boxes.at(-1).toJSON()];
}"""


@pytest.fixture(scope="module")
def desk_server(new_home):
    home = new_home()
    with AppServer(home) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIOID_HOME", str(home))  # Figures' images are files in there.
        with Store() as store:
            yield server, store


@pytest.fixture
def open_desk(desk_server, kb, page):
    opened = []

    def open_desk(*captions):
        opened.append(DeskPage(*desk_server, kb, page, captions))
        return opened[-1]

    yield open_desk
    assert [error for desk in opened for error in desk.errors] == []
