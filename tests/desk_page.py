"""Drives the pages and the desk in a browser tab, for any test that meets them."""

import re
from contextlib import contextmanager

import openpyxl
from playwright.sync_api import expect

from bioid_core.text.captions import Annotation, Caption


def given(text, names, **more):
    """A caption in which these names are spans, whatever the recognizer finds."""
    spans = (Annotation(*found.span(), "protein") for found in re.finditer(names, text))
    fields = {"id": "Figure 1", "article": "A", **more}
    return Caption(**fields, text=text, annotations=tuple(spans))


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def visit(page, name):
    """As the browser's history does, which spares loading the app again."""
    page.evaluate(
        "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')) }",
        "/" if name == "add_captions" else f"/{name}",
    )
    expect(page.get_by_role("heading", level=1)).to_have_text(name.replace("_", " ").capitalize())
    settle(page)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)


def cell(page, text):
    return page.get_by_role("gridcell", name=text, exact=True, include_hidden=True).first


class DeskPage:
    def __init__(self, page):
        self.page = page

    def wait(self):
        """Until an article is open, and the screen has all that the server made of the keys."""
        expect(self.page.locator(".bd-body[aria-busy='false'] .bd-text").first).to_be_attached()
        expect(self.page.locator(".bd[data-behind]")).to_have_count(0)
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def choose(self, key, text):
        """Open a list or a form, type into it, and press Enter."""
        self.press(key)
        self.page.keyboard.type(text)
        self.press("Enter")
        expect(self.dialog).to_have_count(0)

    def button(self, name):
        return self.page.locator(".bd").get_by_role("button", name=name)

    def mark(self, text, at=0):
        """In the legend that is shown."""
        return self.page.locator(".bd-legend mark").filter(has_text=re.compile(f"^{text}$")).nth(at)

    def gene(self, text):
        """Its line in the list, unless that is folded."""
        return self.page.locator(".bd-gene").filter(has_text=re.compile(text))

    def __getattr__(self, name):
        """`current`, `answers`, `dialog` and the other parts below."""
        return self.page.locator(_PARTS[name])

    def finish(self):
        """Accept the rest, and give the rows of the table that comes."""
        self.press(".")
        expect(self.dialog.locator("[data-primary]")).to_be_visible()
        return self.table(lambda: self.press("Enter"))

    def table(self, ask=None):
        """The downloaded gene table's rows, each by its headers."""
        with self.page.expect_download() as download:
            ask() if ask else self.press("e")
        assert download.value.suggested_filename.endswith(" genes.xlsx")
        with download.value.path().open("rb") as file:
            headers, *rows = openpyxl.load_workbook(file).active.values
        return [{name: cell or "" for name, cell in zip(headers, row, strict=True)} for row in rows]

    def select(self, text, meanwhile=lambda: None):
        """Drag the mouse over the text's first occurrence in the legend or the paper."""
        first, last = self.page.evaluate(_EDGES, text)
        self.page.mouse.move(first["left"] + 1, first["top"] + 8)
        self.page.mouse.down()
        meanwhile()
        self.page.mouse.move(last["right"] - 1, last["top"] + 8, steps=3)
        self.page.mouse.up()

    @contextmanager
    def delayed(self, routes="view|ask|move"):
        """These requests reach the server only when the block ends."""
        self.page.evaluate(_HOLD_BACK, routes)
        yield
        self.page.evaluate("release()")


_PARTS = {
    "current": ".bd-tab:not([hidden]) mark[aria-current]",
    "answers": ".bd-answer",
    "framed": ".bd-answer[data-proposed]",
    "ticks": ".bd-uses header b",
    "progress": ".bd-progress",
    "saved": ".bd-saved",
    "said": ".bd-said",
    "panel": ".bd-panel",
    "dialog": ".bd-dialog",
    "problem": ".bd .bd-problem",
    "notice": ".bd-notice",
}

_HOLD_BACK = """(routes) => {
  const fetch = window.fetch, { promise, resolve } = Promise.withResolvers();
  window.fetch = async (address, options) => {
    if (RegExp(`/desk/(${routes})`).test(address)) await promise;
    return fetch(address, options);
  };
  window.release = () => resolve((window.fetch = fetch, null));
}"""

_EDGES = """(wanted) => {
  const text = [...document.querySelectorAll(".bd-tab:not([hidden]) .bd-text")]
    .find((p) => p.textContent.includes(wanted));
  text.scrollIntoView({ block: "nearest" });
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
