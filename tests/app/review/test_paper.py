"""A whole paper on the desk and in the demo, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.examples import example_articles
from bioid_app.review.desk import Desk
from bioid_app.review.gene_list import gene_list, ticked
from bioid_core.text.article import Article, Passage
from db.queries.decisions import log
from tests.desk_page import DeskPage, given, settle

pytestmark = pytest.mark.browser


@pytest.fixture
def example(open_desk):
    return open_desk(*example_articles()[0].captions, reading=False)


def is_loaded(image):
    expect(image).to_have_js_property("complete", True)
    return image.evaluate("image => image.naturalWidth") > 0


def test_the_list_and_its_ticks_are_those_that_the_simulation_follows(example, pipeline):
    desk, server = example, Desk(example.store, pipeline, example.article_ids[0], example.user.id)
    for _ in range(2):
        genes = gene_list(server)
        waiting = [gene for gene in genes if gene.section == "check"]
        expect(desk.progress).to_contain_text(f"{len(waiting)} of" if waiting else "none to check")
        desk.page.locator(".bd-gene").first.click()
        for gene in genes[: len(genes) - sum(each.section == "out" for each in genes)]:
            expect(desk.page.locator(".bd-gene[aria-current]")).to_have_attribute(
                "data-gene", gene.key
            )
            expect(desk.current).to_have_attribute("data-place", "{}:{}:{}".format(*gene.best))
            expect(desk.ticks).to_contain_text(f"{len(ticked(server, gene))} of")
            expect(desk.answers.last).to_be_in_viewport(ratio=1)
            desk.press("ArrowDown")
        desk.gene("Sqstm1").click()
        desk.press("Shift+Enter")
        desk.wait()
        server.reload()


def test_a_paper_shows_its_type_figures_and_sentences(example):
    desk = example
    desk.gene("Atg5").first.click()
    legend = desk.page.locator(".bd-legend")
    expect(legend.locator(".bd-line")).to_have_text(
        [re.compile(p) for p in ("^Mouse", r"^\(A", r"^\(B")]
    )
    assert "".join(legend.locator("sup").all_inner_texts()) == "−/−"
    assert is_loaded(desk.page.locator(".bd-figure img"))
    desk.press("z")
    assert is_loaded(desk.dialog.get_by_role("img", name="Figure 1"))
    desk.press("z", "?")
    assert desk.dialog.locator(".bd-help .bd-button").count() <= 22
    assert desk.dialog.locator("mark").count() <= 6
    desk.press("Escape")

    desk.mark("p62").click()
    expect(desk.page.locator(".bd-quote").first).to_contain_text("(UniProt ")
    desk.press("q")
    expect(desk.page.locator(".bd-this-hit")).to_have_text("p62")
    sections = desk.page.get_by_label("Section", exact=True)
    expect(sections.locator("option")).to_have_text(["Title", "Abstract", "Results", "Methods"])
    expect(desk.page.get_by_role("heading", name="Methods")).not_to_be_in_viewport()
    sections.select_option(label="Methods")
    expect(desk.page.get_by_role("heading", name="Methods")).to_be_in_viewport()
    desk.press("Shift+Q", *"nucleoporin")
    expect(desk.page.locator(".bd-this-hit")).to_have_text(re.compile("nucleoporin", re.IGNORECASE))
    expect(desk.page.locator(".bd-this-hit")).to_be_in_viewport()
    assert desk.stored() == []
    desk.page.get_by_title("Choose NUP62, human").click()
    assert set(desk.symbols()) == {("p62", "NUP62")}


def test_a_gene_is_added_from_the_title_a_table_or_a_figures_lettering(open_desk):
    passages = (
        Passage("Methods", "antibody\tanti-LAMP1\tAbcam", "row", "Key resources table"),
        Passage("Results", "Cells without ULK1 grew."),
        Passage("", "Blot for TBK1 and ATG5 protein", "lettering", "Figure 1"),
    )
    paper = Article(title="BECN1 protein binds ATG5 in human cells", passages=passages)
    desk = open_desk(given("Blots of ATG5 in HeLa cells.", "ATG5", paper=paper), reading=False)
    expect(desk.gene("☐")).to_contain_text(["BECN1 Title", "TBK1 Figure 1"])
    assert [row["symbol"] for row in desk.table()] == ["ATG5"]
    for add in (
        lambda: desk.gene("BECN1").click(),
        lambda: desk.choose("a", "ULK1"),
        lambda: (desk.button("Paper").click(), desk.select("LAMP1")),
    ):
        add()
        expect(desk.panel).to_contain_text("Not in the table yet")
        expect(desk.framed).to_contain_text("human")
        desk.press("Enter")
    desk.gene("TBK1").click()
    desk.press("x")
    expect(desk.wait().gene("☐")).to_have_count(0)
    rows = {row["symbol"]: row["figures"] for row in desk.finish()}
    sources = {"BECN1": "Title", "ULK1": "Results", "LAMP1": "Key resources table"}
    assert rows == {"ATG5": "Figure 1", **sources}
    (caption,) = exported_captions(desk.store, desk.project_id)
    assert len(caption.annotations) == 1


def test_the_rest_is_accepted_audited_and_taken_back_without_the_audits_answers(open_desk):
    text = "HeLa: " + ", ".join(6 * ["ATG5", "ULK1"]) + " and Zqx1."
    desk = open_desk(given(text, r"ATG5|ULK1|Zqx1"), reading=False)
    desk.press(".")
    expect(desk.dialog).to_contain_text("Still without an ID: Zqx1")
    desk.dialog.get_by_label("Audit ten at random first").check()
    desk.button("Accept 3 and audit").click()
    expect(desk.panel).to_contain_text("Audit 1 of 10")
    desk.press("x", "g")
    desk.button("Move its end left").click()
    desk.button("Save").click()
    desk.press("0", *8 * ["Enter"])
    expect(desk.dialog).to_contain_text("The audit found 2 of 10 wrong")
    assert [d.how for d in desk.stored()].count("bulk") == 3
    desk.button("Take the bulk step back").click()
    outcomes = [d.outcome for d in desk.stored()]
    assert (outcomes.count("open"), outcomes.count("rejected"), len(outcomes)) == (3, 1, 13)
    with desk.store.reading() as db:
        states = log.read_states(db, desk.article_ids[0], desk.user.id)
    assert "complete" not in {each.outcome for each in states.values()}


def test_the_demo_stores_nothing_and_outlasts_quick_changes_of_page(desk_server, page):
    server, store = desk_server

    def stored():
        with store.reading() as db:
            count = "SELECT (SELECT count(*) FROM captions), (SELECT count(*) FROM actions)"
            return db.exec_driver_sql(count).one(), sorted(server.log.parent.glob("figures/*"))

    before = stored()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{server.url}/demo")
    desk = DeskPage(page).wait()
    assert is_loaded(page.locator(".bd-figure img"))
    desk.gene("Sqstm1").click()
    expect(desk.answers.last).to_be_in_viewport(ratio=1)
    desk.press("Enter")
    for _ in range(3):
        page.get_by_role("link", name="Articles").click()
        page.get_by_role("link", name="Demo").click()
    settle(page)
    expect(desk.wait().gene("Sqstm1")).to_contain_text("✓")
    assert {row["symbol"]: row["status"] for row in desk.table()}["Sqstm1"] == "decision"

    page.get_by_role("button", name="Try your own").click()
    page.get_by_label("Caption", exact=True).fill(
        "Immuno-\nblots of ATG5 in HeLa\ncells were ﬁxed."
    )
    page.get_by_role("button", name="Annotate").click()
    expect(page.locator(".bd-legend")).to_have_text("Immunoblots of ATG5 in HeLa cells were fixed.")
    expect(page.get_by_role("dialog")).to_have_count(0)
    desk.press("Enter")
    expect(desk.gene("ATG5")).to_contain_text("✓")
    assert stored() == before
    assert "outbox" not in page.evaluate("Object.keys(localStorage).join()")


def test_the_demo_promises_nothing_once_its_server_has_gone(desk_server, page):
    server, _ = desk_server
    page.goto(f"{server.url}/demo")
    desk = DeskPage(page).wait()
    server.kill()
    try:
        desk.press("Enter")
        expect(page.locator(".bd-problem")).to_have_text("The server does not answer.")
        expect(page.get_by_text("Not stored", exact=True)).to_be_visible()
    finally:
        server.start()
