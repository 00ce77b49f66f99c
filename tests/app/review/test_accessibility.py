"""axe finds nothing serious on any page, light or dark, and every table fits."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Annotation, Caption
from tests.desk_page import visit
from tests.examples import example_captions

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[3]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PAGES = sorted(path.stem for path in (ROOT / "pages").glob("[a-z]*.py"))
# Each key leads to another of the desk's views.
DESK_VIEWS = [*"/ifgaowzq?.", "m", "Enter"]
LONG_NAMES = {"article": "10.1000/a.journal.of.long.names.2020.123456", "title": 30 * "Long "}
# The dark theme differs in nothing else.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
CUT_OFF = "tables => tables.filter((each) => each.scrollWidth > each.clientWidth + 1).length"


@pytest.fixture
def url(desk_server, kb):
    """With a paper and with two curators who disagree, so that no page is empty."""
    server, store = desk_server
    add_captions(store, kb, "Every page", example_captions())
    for curator, gene in (("curator-a", "NCBI gene:8878"), ("curator-b", "NCBI gene:18412")):
        labels = (Annotation(0, 3, "gene", (gene,)), Annotation(8, 12, "gene", ("NCBI gene:9474",)))
        caption = Caption(id="Figure 1", text="p62 and ATG5.", annotations=labels, **LONG_NAMES)
        add_captions(store, kb, "Every page", [caption], as_decisions=curator)
    return f"{server.url}/?project=Every+page"


def add_axe(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; run `npm ci`")
    page.add_script_tag(path=AXE)
    # Colours are measured as they end up, not on their way there, nor dimmed during a rerun.
    page.add_style_tag(content="* { transition: none !important; animation: none !important }")
    page.add_style_tag(content="[data-stale] { opacity: 1 !important }")


def serious(page, where, within="html"):
    problems = []
    for scheme, rules in (("dark", {"runOnly": COLOUR_RULES}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
        options = {"resultTypes": ["violations"], **rules}
        found = page.evaluate("given => axe.run(...given)", [within, options])
        problems += [
            f"{where}, {scheme}: {each['id']}: {node['html'][:160]}: {node['failureSummary']}"
            for each in found["violations"]
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]
    return problems


def test_every_page(url, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(url)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    add_axe(page)
    problems = []
    for name in PAGES:
        visit(page, name)
        if name in ("review", "demo"):
            expect(page.locator("mark[aria-current]")).to_be_visible()
        problems += serious(page, name)
        if page.locator(".dvn-scroller:visible").evaluate_all(CUT_OFF):
            problems.append(f"{name}: a table has columns out of view")
    visit(page, "review")
    for key in DESK_VIEWS:
        page.keyboard.press(key)
        waiting = page.locator(".bd").get_by_text(re.compile("Searching|up to date|on its way"))
        expect(waiting).to_have_count(0)
        problems += serious(page, f"review {key}", ".bd")
        page.keyboard.press("Escape")
    assert not problems, "\n".join(problems)
