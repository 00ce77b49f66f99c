"""axe finds nothing serious on any page, light or dark."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Annotation, Caption
from tests.examples import example_captions

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[3]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PAGES = sorted(path.stem for path in (ROOT / "pages").glob("[a-z]*.py"))
# Each key leads to another of the desk's views.
DESK_VIEWS = [*"/ifgaowzq?.", "m", "Enter"]


@pytest.fixture
def url(desk_server, kb):
    """With a paper and with two curators who disagree, so that no page is empty."""
    server, store = desk_server
    add_captions(store, kb, None, example_captions())
    for curator, gene in (("curator-a", "NCBI gene:8878"), ("curator-b", "NCBI gene:18412")):
        labels = (Annotation(0, 3, "gene", (gene,)), Annotation(8, 12, "gene", ("NCBI gene:9474",)))
        caption = Caption(id="Figure 1", article="A", text="p62 and ATG5.", annotations=labels)
        add_captions(store, kb, None, [caption], as_decisions=curator)
    return server.url


def add_axe(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; run `npm ci`")
    page.add_script_tag(path=AXE)
    # Colours are measured as they end up, not on their way there, nor dimmed during a rerun.
    page.add_style_tag(content="* { transition: none !important; animation: none !important }")
    page.add_style_tag(content="[data-stale] { opacity: 1 !important }")


def serious(page, where, within="html"):
    problems = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
        found = page.evaluate("within => axe.run(within, { resultTypes: ['violations'] })", within)
        problems += [
            f"{where}, {scheme}: {each['id']}: {node['html'][:160]}: {node['failureSummary']}"
            for each in found["violations"]
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]
    return problems


def visit(page, name):
    """As the browser's history does, which spares loading the app again."""
    page.evaluate(
        "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')) }",
        "/" if name == "add_captions" else f"/{name}",
    )
    expect(page.get_by_role("heading", level=1)).to_have_text(name.replace("_", " ").capitalize())
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    if name in ("review", "demo"):
        expect(page.locator("mark[aria-current]")).to_be_visible()


def test_every_page(url, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(url)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    add_axe(page)
    problems = []
    for name in PAGES:
        visit(page, name)
        problems += serious(page, name)
    visit(page, "review")
    for key in DESK_VIEWS:
        page.keyboard.press(key)
        waiting = page.locator(".bd").get_by_text(re.compile("Searching|up to date|on its way"))
        expect(waiting).to_have_count(0)
        problems += serious(page, f"review {key}", ".bd")
        page.keyboard.press("Escape")
    assert not problems, "\n".join(problems)
