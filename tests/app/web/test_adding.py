"""From the preview to an export, in Chromium."""

import io
import json
import time
from pathlib import Path

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.articles.images import image_path
from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Annotation, Caption
from db.queries.papers import articles
from db.store import Store

pytestmark = pytest.mark.browser

PDFS = Path(__file__).parents[2] / "core" / "formats" / "failing"
JATS = b"""<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>
<article-id pub-id-type="pmc">77</article-id></article-meta></front>
<body><fig><label>Figure 1</label>
<caption><p>Loss of <italic>ATG5</italic> in HeLa cells.</p></caption>
<graphic xlink:href="one"/></fig>
</body></article>"""


@pytest.fixture(scope="module")
def app(new_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIOID_HOME", str(home := new_home()))
        with AppServer(home) as server, Store() as store:
            yield server.url, store
            assert "Traceback" not in server.log.read_text()


def stored(store, key):
    with store.reading() as db:
        ids = {name: at for at, name in articles.article_keys(db, 1).items()}
        return articles.read_article(db, ids[key])


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def cell(page, text):
    return page.get_by_role("gridcell", name=text, exact=True, include_hidden=True).first


def add(page, news):
    page.get_by_role("button", name="Add and review").locator("visible=true").click()
    expect(page.get_by_text(news)).to_be_visible()


def test_a_correction_outlives_a_change_of_the_paste(app, page):
    url, store = app
    page.goto(url)
    page.get_by_role("tab", name="Paste").click()
    paste = page.get_by_role("textbox", name="Captions")
    paste.fill("Figure 1. Blot of ATG7.")
    paste.blur()
    expect(cell(page, "Blot of ATG7.")).to_be_attached()
    settle(page)
    editor = page.get_by_test_id("portal").get_by_role("textbox")
    page.get_by_test_id("stDataFrame").dblclick(position={"x": 500, "y": 70}, delay=100)
    editor.fill("Blot of ATG5.")
    editor.press("Enter")
    expect(cell(page, "Blot of ATG5.")).to_be_attached()
    page.wait_for_timeout(500)  # The editor sends its edits after a pause.
    settle(page)
    paste.fill("Figure S1. Cell counts.\n\nFigure 1. Blot of ATG7.")
    page.get_by_role("textbox", name="Article (optional)").fill("pmc55")
    page.keyboard.press("Enter")
    expect(cell(page, "PMC55")).to_be_attached()
    add(page, "Added 2 captions in 1 article.")
    texts = [caption.text for caption in stored(store, "PMC55").captions.values()]
    assert texts == ["Cell counts.", "Blot of ATG5."]

    page.get_by_role("link", name="Articles").click()
    page.get_by_role("textbox", name="Find").fill(" pmc55 ")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Remove captions…").click()
    page.get_by_text("Cell counts.").click()
    page.get_by_role("button", name="Remove 1 caption").click()
    expect(page.get_by_text("Removed 1 caption.")).to_be_visible()
    assert len(stored(store, "PMC55").captions) == 1


def test_a_pdfs_legends_stand_beside_their_page_and_images_follow(app, page):
    url, store = app
    Image.new("RGB", (200, 100), "teal").save(png := io.BytesIO(), "PNG")
    files = {"a.pdf": (PDFS / "lost-after-and.pdf").read_bytes()}

    def upload():
        given = [{"name": n, "mimeType": "", "buffer": data} for n, data in files.items()]
        page.locator("input[type=file]").set_input_files(given)

    page.goto(url)
    page.get_by_role("tab", name="Upload files").click()
    upload()
    pictures = page.get_by_test_id("stImage").locator("img")
    expect(pictures).to_have_count(2)
    expect(pictures.first).not_to_have_js_property("naturalWidth", 0)
    page.get_by_text("Add Figure 2").click()
    expect(page.get_by_text("1 caption in 1 article")).to_be_visible()
    page.get_by_text("Correct", exact=True).first.click()
    page.get_by_role("textbox", name="Legend").fill("Immunoblot of ULK1.")
    page.get_by_role("textbox", name="Legend").blur()
    settle(page)

    files = {"b.xml": JATS, "one.png": png.getvalue()}
    upload()
    expect(page.get_by_text("2 captions in 2 articles")).to_be_visible()
    expect(page.get_by_text("With 1 image")).to_be_visible()
    add(page, "Added 2 captions in 2 articles.")
    assert [c.text for c in stored(store, "a.pdf").captions.values()] == ["Immunoblot of ULK1."]
    deadline = time.monotonic() + 60
    while not (images := stored(store, "PMC77").images) and time.monotonic() < deadline:
        time.sleep(0.1)
    (name,) = images.values()
    with Image.open(image_path(name)) as image:
        assert image.size == (200, 100)


def test_the_export_says_what_it_leaves_out(app, page, kb):
    url, store = app
    for curator, p62 in (("curator-a", "NCBI gene:8878"), ("curator-b", "NCBI gene:18412")):
        genes = Annotation(0, 3, "gene", (p62,)), Annotation(4, 8, "gene", ("NCBI gene:9474",))
        caption = Caption(id="Figure 1", article="Draft", text="p62 ATG5", annotations=genes)
        add_captions(store, kb, None, [caption], as_decisions=curator)

    def choose(format):
        page.get_by_role("combobox", name="Format").fill(format)
        page.get_by_role("option", name=format).click()

    def download():
        settle(page)
        with page.expect_download() as started:
            page.get_by_role("button", name="Download", exact=True).click()
        return started.value.path().read_bytes()

    page.goto(f"{url}/decisions")
    expect(cell(page, "ATG5")).to_be_attached()
    page.get_by_role("button", name="Export the project").click()
    expect(page.get_by_text("Left out 1 span on which curators disagree")).to_be_visible()
    assert len(json.loads(download().splitlines()[-1])["mentions"]) == 1
    choose("Alliance tags")
    expect(page.get_by_text("Left out 1 gene of articles without a PMID")).to_be_visible()
    expect(page.get_by_role("button", name="Download", exact=True)).to_be_disabled()
    choose("Gene table, Excel")
    expect(page.get_by_text("without a PMID")).to_have_count(0)
    headers, row = openpyxl.load_workbook(io.BytesIO(download())).active.values
    expected = {"article": "Draft", "symbol": "ATG5", "model_organism_id": "HGNC:589"}
    assert dict(zip(headers, row, strict=True)).items() >= expected.items()
