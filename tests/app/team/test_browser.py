"""A team without sign-in, in Chromium: two people in two browsers, reloads and second thoughts."""

import io
import json

import openpyxl
import pytest
import requests
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.articles import projects
from bioid_app.importing.adding import add_captions
from bioid_app.team import assigning
from bioid_core.text.captions import Caption
from db.records import ADJUDICATION
from tests.app.review.test_accessibility import add_axe, serious
from tests.app.team.conftest import menu, press
from tests.app.team.test_agreement import docket, settle
from tests.app.team.test_projects import holders
from tests.app.team.test_rulings import layers

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def url(module_home):
    with AppServer(module_home) as server:
        yield server.url
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def visit(url, own_group, new_browser):
    """Opens a page in a new browser, in the test's project."""

    def open_page(name, curator="admin"):
        page = new_browser()
        page.goto(f"{url}/{name}?curator={curator}&project={own_group.project_name}")
        expect(menu(page)).to_contain_text(own_group.project_name)
        return page

    return open_page


def choose(page, label, option):
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option).first.click()


def type_name(page, name):
    menu(page).click()
    page.get_by_role("textbox", name="Curator").fill(name)
    page.keyboard.press("Enter")
    expect(menu(page)).to_contain_text(f"{name} · ")


def keys_in(group, project):
    return [each.key for each in projects.article_progress(group.store, group.admin, project)]


def test_each_browser_keeps_its_name_and_project_and_each_tab_its_project(url, own_group, visit):
    group = own_group
    group.add(1)
    other = projects.create_project(group.store, group.admin, "Second thoughts")
    one, two = visit("articles"), visit("articles", "curator-b")
    earlier = one.context.new_page()
    earlier.goto(f"{url}/articles")
    expect(menu(earlier)).to_contain_text(f"admin · {group.project_name}")
    type_name(one, "curator-c")
    type_name(two, "curator-d")
    one.reload()
    menu(one).click()
    choose(one, "Project", other.name)
    expect(one.get_by_text("This project has no articles yet")).to_be_visible()
    one.keyboard.press("Escape")
    expect(one.get_by_role("combobox", name="Project")).to_have_count(0)
    menu(one).click()
    expect(one.get_by_role("combobox", name="Project")).to_have_value(other.name)

    expect(menu(earlier)).to_contain_text(f"curator-c · {group.project_name}")
    expect(earlier).to_have_url(f"{url}/articles?project_id={group.project}")
    for page, head in (
        (earlier, f"curator-c · {group.project_name}"),
        (one, f"curator-c · {other.name}"),
        (two, f"curator-d · {group.project_name}"),
    ):
        page.reload()
        expect(menu(page)).to_contain_text(head)


def test_captions_follow_a_rename_and_wait_for_an_answer_after_an_archive(url, own_group, visit):
    group, number = own_group, projects.create_project(own_group.store, own_group.a, "Next").id
    group.add(1)
    first, page = group.project, visit("")

    def paste(article):
        page.get_by_role("tab", name="Paste").click()
        page.get_by_role("textbox", name="Captions").fill("ATG5 in HeLa cells.")
        page.get_by_role("textbox", name="Article (optional)").fill(article)

    paste("After the rename")
    projects.rename_project(group.store, group.admin, first, "Renamed")
    press(page, "Add and review")
    expect(page.locator(".bd-text")).to_be_visible()
    expect(menu(page)).to_contain_text("Renamed")

    page.get_by_role("link", name="Add captions").click()
    paste("After the archive")
    projects.archive_project(group.store, group.admin, first)
    press(page, "Add and review")
    expect(page.get_by_text("Where do you want to go on?")).to_be_visible()
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("archived")
    choose(page, "Go on in", "Next")
    expect(menu(page)).to_contain_text("Next")
    press(page, "Add and review")
    expect(page.locator(".bd-text")).to_be_visible()
    assert keys_in(group, first) == ["Article 0", "After the rename"]
    assert keys_in(group, number) == ["After the archive"]

    page.goto(f"{url}/articles?project={group.project_name}")
    expect(menu(page)).to_contain_text("Renamed")
    page.goto(f"{url}/articles?project=Nowhere")
    expect(page.get_by_text("and there is none")).to_be_visible()


def test_ruling_at_the_desk_is_listed_and_ends_with_the_article(url, own_group, visit):
    group = own_group
    (disputed,) = group.add(1, text="ATG5 in HeLa cells.", prefix="Disputed")
    (free,) = group.add(1, text="ULK1 in HeLa cells.", prefix="Free")
    group.review(group.a, disputed, {"ATG5": "9474"})
    group.review(group.b, disputed, {"ATG5": "11793"})
    page = visit("adjudication")
    banner = page.get_by_role("button", name="Stop ruling")

    def accept(name, article):
        expect(page.locator("mark[aria-current]")).to_have_text(name)
        page.keyboard.press("1")
        expect(page.locator(".bd-saved")).to_have_text("All saved")
        return layers(group, article).keys() - {group.a.id, group.b.id}

    press(page, "Edit in Review")
    expect(banner).to_be_visible()
    assert accept("ATG5", disputed) == {ADJUDICATION}
    page.keyboard.press("n")
    expect(page.get_by_text("You have stopped ruling")).to_be_visible()
    expect(page).to_have_url(f"{url}/review?article={free}")
    page.reload()
    assert accept("ULK1", free) == {group.admin.id}
    expect(banner).to_have_count(0)

    page.goto(f"{url}/adjudication")
    page.get_by_role("tab", name="Rulings").click()
    press(page, "Take back")
    expect(page.get_by_text("no ruling to show")).to_be_visible()
    page.get_by_role("tab", name="Disputes").click()
    press(page, "Edit in Review")
    expect(page.locator("mark[aria-current]")).to_have_text("ATG5")


def test_share_out_shows_its_plan_and_does_only_that(own_group, visit):
    group = own_group
    first, second, _ = group.add(3, 2, 1)
    group.review(group.a, first, {})
    page = visit("team")
    press(page, "Claim")
    expect(page.get_by_text("Tick a row first")).to_be_visible()
    press(page, "Share out")
    for name in ("curator-a", "curator-b"):
        choose(page, "Share the unclaimed articles evenly among", name)
        expect(page.get_by_text(f"{name} gets")).to_be_visible()
    page.get_by_text("Share the unclaimed articles evenly among").click()
    expect(page.get_by_text("curator-b gets 1 article with 2 captions")).to_be_visible()
    assert holders(group) == [["curator-a"], [], []]
    assigning.claim(group.store, group.admin, [second])
    press(page, "Share out 2 articles")
    expect(page.get_by_text("Article 1 has gone to admin meanwhile")).to_be_visible()
    press(page, "Share out 1 article")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert holders(group) == [["curator-a"], ["admin"], ["curator-b"]]


def test_an_admin_rules_and_thinks_again_after_a_reload(own_group, visit):
    group = own_group
    (article,) = group.add(1)
    group.review(group.a, article, {"p62": "18412", "+p62": "18412", "GFP": "no_id"})
    group.review(group.b, article, {"p62": "8878", "+p62": "8878"})
    page = visit("team")
    page.get_by_role("tab", name="Agreement").click()
    press(page, "Adjudicate 3 spans")
    expect(page.get_by_text("𝛼 <b>*x*</b>").first).to_be_visible()
    press(page, "Agree with curator-b")
    expect(page.get_by_text("1 span here; 1 in 1 article")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("3 spans here; 3 in 1 article")).to_be_visible()
    press(page, "Another entry")
    page.get_by_label("Name or identifier").fill("113894")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sqstm1 mouse")).to_have_count(0)
    press(page, "Sqstm1 rat")
    expect(page.get_by_text("1 span here; 1 in 1 article")).to_be_visible()
    assert group.exported() == [("p62", "Uniprot:O08623")] * 2
    press(page, "Agree with curator-b")
    expect(page.get_by_text("No disagreement is open")).to_be_visible()

    page.reload()
    page.get_by_role("tab", name="Rulings").click()
    expect(page.get_by_role("button", name="Take back")).to_have_count(2)
    press(page, "Agree with curator-a")
    expect(page.get_by_text("Uniprot:O08623")).to_have_count(0)
    assert group.exported() == [("p62", "Uniprot:Q64337")] * 2
    press(page, "Take back")
    expect(page.get_by_role("button", name="Take back")).to_have_count(1)
    page.get_by_role("tab", name="Disputes").click()
    expect(page.get_by_text("2 spans here; 2 in 1 article")).to_be_visible()


def test_an_admin_manages_tokens_and_projects(url, own_group, visit):
    own_group.add(1)
    page = visit("team")
    page.get_by_role("tab", name="Access").click()
    page.get_by_label("What it is for").fill("*script*")
    page.get_by_role("button", name="Create token").dblclick(delay=80)
    headers = {"Authorization": f"Bearer {page.get_by_text('bioid_').inner_text()}"}
    assert requests.get(f"{url}/api/v1/projects", headers=headers).ok
    page.get_by_label("What it is for").fill("second")
    for _ in range(2):
        page.keyboard.press("Enter")
    expect(page.get_by_text("bioid_")).to_have_count(2)
    press(page, "I have copied it")
    expect(page.get_by_text("bioid_")).to_have_count(0)
    revoke = page.get_by_role("button", name="Revoke")
    expect(revoke).to_have_count(2)
    revoke.first.click()
    expect(revoke).to_have_count(1)
    # The second click of a slow double click, on the button that has moved under the pointer.
    revoke.dispatch_event("click", {"detail": 2})
    page.reload()
    page.get_by_role("tab", name="Access").click()
    press(page, "Revoke")
    expect(page.get_by_text("No token is in use")).to_be_visible()
    assert requests.get(f"{url}/api/v1/projects", headers=headers).status_code == 401

    page.get_by_role("tab", name="Projects").click()
    page.get_by_label("New project").fill("[a](b)")
    page.keyboard.press("Enter")
    expect(menu(page)).to_contain_text("admin · [a](b)")
    row = page.get_by_test_id("stHorizontalBlock").filter(has_text="Open now").last
    press(row, "Rename")
    page.get_by_label("New name").last.fill("Mitophagy")
    page.keyboard.press("Enter")
    expect(menu(page)).to_contain_text("admin · Mitophagy")
    press(row, "Archive")
    expect(page.get_by_text("Mitophagy has been archived")).to_be_visible()
    assert projects.project_named(own_group.store, "Mitophagy").archived
    press(page, "Restore it")
    expect(page.get_by_text("has been archived")).to_have_count(0)
    assert not projects.project_named(own_group.store, "Mitophagy").archived


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return io.BytesIO(download.value.path().read_bytes())


def column(file, header):
    headers, *rows = openpyxl.load_workbook(file).active.values
    return [row[headers.index(header)] for row in rows]


def test_decisions_opens_on_the_genes_and_each_download_is_what_was_typed(own_group, visit):
    group = own_group
    caption = Caption(id="Figure 1", article="10.1000/a", text="Blot of p62 and MARCH5 in red.")
    (article,) = add_captions(group.store, group.kb, group.project_name, [caption]).article_ids
    group.review(group.a, article, {"p62": "18412", "MARCH5": "54708"})
    page = visit("decisions")
    expect(page.get_by_text("2 genes in 1 article")).to_be_visible()
    assert column(downloaded(page, "Download the gene table"), "spellings") == ["p62", "MARCH5"]

    page.get_by_role("tab", name="Mentions").click()
    page.get_by_role("textbox", name="Find").fill("march")
    assert column(downloaded(page, "Download this table"), "Mention") == ["MARCH5"]

    page.get_by_role("tab", name="Export").click()
    choose(page, "Format", "Europe PMC annotations")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("without a PMCID")
    choose(page, "Format", "Alliance tags")
    for source in (12, 34):
        page.get_by_role("textbox", name="Provider").fill(str(source))
        tags = [json.loads(line) for line in downloaded(page, "Download")]
        assert [tag["tag_source_id"] for tag in tags] == [source, source]
    group.review(group.b, article, {"p62": "8878"}, complete=False)
    choose(page, "Format", "JSON Lines")
    expect(page.get_by_text("Left out 1 span on which curators disagree")).to_be_visible()


def test_a_toast_lets_clicks_through_except_on_its_own_button(own_group, visit):
    own_group.add(1)
    page = visit("articles")
    type_name(page, "curator-b")
    toast = page.get_by_test_id("stToast")
    toast.get_by_role("button").hover()
    takes_clicks = """(element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const hit = document.elementFromPoint(x + width / 2, y + height / 2);
        return Boolean(hit.closest('[data-testid="stToastContainer"]'));
    }"""
    assert not toast.get_by_text("You now work as").evaluate(takes_clicks)
    assert toast.get_by_role("button").evaluate(takes_clicks)


def test_axe_finds_nothing_serious_behind_the_tabs(own_group, visit):
    group = own_group
    (article,) = group.add(1)
    group.review(group.a, article, {"p62": "18412", "GFP": "no_id"})
    group.review(group.b, article, {"p62": "8878"})
    settle(group, docket(group, article), "curator-a")
    page, problems = visit("team"), []
    add_axe(page)
    for tab, last in (("Agreement", "On the captions that both"), ("Rulings", "Edit in Review")):
        if tab == "Rulings":
            press(page, "Adjudicate")
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab).get_by_text(last)).to_be_visible()
        problems += serious(page, tab)
    assert not problems, "\n".join(problems)
