"""From the preview to an export, in Chromium."""

import io
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.articles.images import image_path
from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Caption
from db.queries.papers import articles
from db.store import Store
from tests.desk_page import settle

pytestmark = pytest.mark.browser

PDFS = Path(__file__).parents[2] / "core" / "formats" / "failing"
JATS = b"""<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>
<article-id pub-id-type="pmc">77</article-id></article-meta></front>
<body><fig><label>Figure 1</label>
<caption><p>Loss of <italic>ATG5</italic> in HeLa cells.</p></caption>
<graphic xlink:href="one"/></fig>
<fig><label>Figure 2</label><caption><p>Cell counts again.</p></caption>
<graphic xlink:href="two"/></fig>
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


def add(page, news):
    page.get_by_role("button", name="Add and review").locator("visible=true").click()
    expect(page.get_by_text(news)).to_be_visible()


def paste(page, url, text, name=""):
    page.goto(url)
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("textbox", name="Article (optional)").fill(name)
    page.get_by_role("textbox", name="Captions").fill(text)


def find(page, url, typed, button):
    """Without Enter, as a quick hand does."""
    page.goto(f"{url}/articles")
    page.get_by_role("textbox", name="Find").fill(typed)
    page.get_by_role("button", name=button).click()


def test_a_correction_outlives_a_quick_tap_and_a_change_of_the_paste(app, page):
    url, store = app
    paste(page, url, "Figure 1. Blot of ATG7.")
    page.get_by_role("textbox", name="Captions").blur()
    page.get_by_text("Correct", exact=True).click()
    settle(page)
    page.get_by_role("textbox", name="Legend").fill("Blot of ATG5.")
    page.get_by_text("Correct", exact=True).click(delay=0)
    expect(page.get_by_role("paragraph").filter(has_text="Blot of ATG5.")).to_be_visible()
    longer = "Figure S1. Cell counts.\n\nFigure 1. Blot of ATG7."
    page.get_by_role("textbox", name="Captions").fill(longer)
    page.get_by_role("textbox", name="Article (optional)").fill("pmc55")
    page.get_by_role("button", name="Add and review").locator("visible=true").dblclick()
    expect(page.get_by_text("Added 2 captions in 1 article.")).to_be_visible()
    texts = [caption.text for caption in stored(store, "PMC55").captions.values()]
    assert texts == ["Cell counts.", "Blot of ATG5."]

    page.set_viewport_size({"width": 1280, "height": 720})
    paste(page, url, longer, "PMC55")
    page.get_by_role("textbox", name="Captions").blur()
    expect(page.get_by_text("Keep it apart")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Stored already in PMC55, as Figure")).to_have_count(2)
    find(page, url, " pmc55 ", "Move or remove")
    page.get_by_text("Cell counts.").click()
    page.get_by_role("button", name="Remove for good").click()
    expect(page.get_by_text("Removed 1 caption.")).to_be_visible()
    assert len(stored(store, "PMC55").captions) == 1


def test_the_preview_asks_in_doubt_and_articles_are_merged_edited_and_split(app, page, kb):
    url, store = app
    legend = (
        "Roots were turned by ninety degrees, and PIN2 was imaged every ten minutes in the dark."
    )
    add_captions(store, kb, None, [Caption(id="Figure 2", article="Roots 1", text=legend)])
    page.set_viewport_size({"width": 1280, "height": 720})
    paste(page, url, f"Figure 1. Auxin.\n\nFigure 2. {legend}", "Roots 2")
    add(page, "Answer the question below first.")
    expect(page.get_by_text("Is Roots 2 the same paper as Roots 1?")).to_be_visible()
    expect(page.get_by_text("Keep it apart")).to_be_in_viewport(ratio=1)
    page.get_by_text("Keep it apart").click()
    add(page, "Added 2 captions in 1 article.")

    find(page, url, "roots", "Merge")
    expect(page.get_by_text("Tick two articles")).to_be_visible()
    settle(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 17, "y": 17}, delay=100)
    expect(page.get_by_text("Tick two articles")).to_have_count(0)
    page.get_by_role("button", name="Merge…").click()
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text("They were merged")).to_be_visible()
    assert [c.id for c in stored(store, "Roots 1").captions.values()] == ["Figure 1", "Figure 2"]

    find(page, url, "roots", "Edit")
    page.get_by_role("textbox", name="DOI").fill("https://doi.org/10.1000/roots")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    find(page, url, "doi:10.1000/ROOTS", "Move or remove")
    page.get_by_text("Auxin.").click()
    page.get_by_role("textbox", name="Or to a new article").fill("Shoots")
    page.get_by_role("button", name="Move, with their decisions").click()
    expect(page.get_by_text("Moved 1 caption.")).to_be_visible()
    assert [each.text for each in stored(store, "Shoots").captions.values()] == ["Auxin."]


def test_legends_stand_beside_their_page_and_picture_and_a_supplement_follows(app, page):
    url, store = app

    def upload(files):
        given = [{"name": n, "mimeType": "", "buffer": data} for n, data in files.items()]
        page.locator("input[type=file]").first.set_input_files(given)

    def png(width):
        Image.new("RGB", (width, 100), "teal").save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    page.goto(url)
    page.get_by_role("tab", name="Upload files").click()
    upload({"b.xml": JATS, "one.png": png(200), "two.png": png(300)})
    expect(page.get_by_text("With 2 images")).to_be_visible()
    expect(page.get_by_test_id("stImage")).to_have_count(2)
    settle(page)
    page.get_by_role("combobox", name="Picture for Figure 1").click()
    page.get_by_role("option", name="The picture of Figure 2").click()
    add(page, "Added 2 captions in 1 article.")
    for name in (images := stored(store, "PMC77").images).values():
        with Image.open(image_path(name)) as image:
            assert (len(images), image.size) == (2, (300, 100))

    find(page, url, "PMC77", "Add a supplement")
    expect(page.get_by_role("tab", name="Upload files")).to_be_visible()
    upload({"a.pdf": (PDFS / "lost-after-and.pdf").read_bytes()})
    pages = page.get_by_test_id("stImage").filter(has_text="Page").locator("img")
    expect(pages).to_have_count(2)
    expect(pages.first).not_to_have_js_property("naturalWidth", 0)
    page.get_by_text("Add Figure 2").click()
    page.get_by_text("Correct", exact=True).first.click()
    page.get_by_role("textbox", name="Legend").fill("Immunoblot of ULK1.")
    add(page, "Added 1 caption in 1 article.")
    *_, last = stored(store, "PMC77").captions.values()
    assert (last.figure, last.text) == ("Supplementary Figure 1", "Immunoblot of ULK1.")
