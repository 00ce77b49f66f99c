import io
from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from bioid_app.access.users import user_named
from bioid_app.articles.projects import delete_articles, open_projects
from bioid_app.importing.adding import add_captions
from bioid_app.learning.evaluating import project_gold
from bioid_app.learning.reviewed import is_held_out
from bioid_app.suggesting.background import suggester
from bioid_app.web import evaluation_charts
from bioid_core.evaluation.tables import Table
from bioid_core.formats import write_captions
from bioid_core.support.errors import InputError

PAGE = Path(__file__).parents[3] / "pages/evaluation.py"


@pytest.fixture
def app(store, monkeypatch):
    monkeypatch.setattr(suggester, "wake", lambda: None)
    return AppTest.from_file(str(PAGE), default_timeout=120).run()


def press(app, label):
    return next(each for each in app.button if each.label == label).click().run()


def rows_of(download):
    return load_workbook(io.BytesIO(download.path().read_bytes())).active.values


def test_without_complete_captions_the_page_says_what_to_do(app, store, kb, corpus):
    add_captions(store, kb, None, corpus)
    assert "Mark captions complete in Review" in press(app, "Evaluate").error[0].value


def test_the_complete_captions_are_scored_up_to_the_limit(app, store, kb, corpus):
    add_captions(store, kb, None, corpus, as_decisions="curator-a")
    app.number_input[0].set_value(8)
    press(app, "Evaluate")
    assert "10 mentions in 8 captions of 2 articles" in app.caption[0].value
    assert "first 8 captions only" in app.text[0].value
    shown = {each.label: float(each.value) for each in app.metric}
    assert shown["Top-5"] == 1 and shown["Gene table F1"] > 0.5
    assert not press(app, "New evaluation").metric


def test_a_deleted_article_leaves_the_page(app, store, kb, corpus):
    added = add_captions(store, kb, None, corpus[:4], as_decisions="curator-a")
    assert press(app, "Evaluate").metric
    delete_articles(store, user_named(store, "curator-a"), added.article_ids[:1])
    assert not app.run().metric
    assert "An article was deleted" in app.info[0].value


def test_gold_without_any_id_can_be_shown(app, store, kb, marked):
    add_captions(store, kb, None, [marked("Cells with [GFP].")], as_decisions="curator-a")
    press(app, "Evaluate")
    assert not app.exception
    assert [each.value for each in app.metric if each.label == "Top-1"] == ["–"]


def test_the_held_out_articles_can_be_scored_alone(store, kb, corpus):
    add_captions(store, kb, None, corpus, as_decisions="curator-a")
    user = user_named(store, "curator-a")
    gold = project_gold(store, user, open_projects(store, user)[0].id, only_held_out=True)
    assert {c.article for c in gold} == {c.article for c in corpus if is_held_out(c.article)}


def test_a_blind_reader_is_not_scored_against_the_others_answers(store, kb, corpus):
    added = add_captions(store, kb, None, corpus[:4], as_decisions="curator-a")
    with store.writing() as db:
        db.exec_driver_sql("UPDATE articles SET blind = TRUE")
    assert list(project_gold(store, user_named(store, "curator-a"), added.project_id))
    with pytest.raises(InputError, match="no complete captions"):
        list(project_gold(store, user_named(store, "curator-b"), added.project_id))


def test_an_organisms_name_stays_text_in_a_chart():
    figure = evaluation_charts.groups(Table(("", "", "1", "5"), [("<b>x</b>", 2, 0.5, 1.0)]))
    assert figure.data[0].y == ("&lt;b&gt;x&lt;/b&gt; (2)",)


@pytest.mark.browser
def test_an_uploaded_file_is_scored_and_its_errors_can_be_browsed(server, page, marked, tmp_path):
    captions = [
        marked("Immunoblot of [p62=18412] in HeLa cells."),
        marked("Immunoblot of Keap1 and [p53=7157] in HeLa cells.", article="B"),
    ]
    with (gold := tmp_path / "my _gold_.jsonl").open("wb") as file:
        write_captions(captions, "jsonl", file)
    page.goto(f"{server.url}/evaluation")
    page.get_by_text("An annotated file").click()
    page.locator("input[type=file]").first.set_input_files(gold)
    # Streamlit drops a file if a click arrives in the same instant, before it shows the name.
    expect(page.get_by_test_id("stFileUploader").first).to_contain_text("_gold_")
    page.get_by_role("button", name="Evaluate").click()
    expect(page.get_by_text("of 2 articles, from my _gold_.jsonl.")).to_be_visible()
    expect(page.locator(".js-plotly-plot:visible")).to_have_count(3)
    page.get_by_role("tab", name="Errors").click()
    expect(page.get_by_text("2 errors.")).to_be_visible()
    page.get_by_text("No gene, but recognized · 1").click()
    expect(page.get_by_text("1 error.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these errors").click()
    _, row = rows_of(download.value)
    assert "Keap1" in row
    page.get_by_text("No gene, but recognized · 1").click()
    expect(page.get_by_text("2 errors.")).to_be_visible()
    page.get_by_placeholder("Find a name").fill("p62")  # No Enter: the click must use it.
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these errors").click()
    _, row = rows_of(download.value)
    assert "p62" in row
