import pytest
from playwright.sync_api import expect

from bioid_core.kb.lookup import lab


@pytest.mark.browser
def test_a_synonym_goes_once_to_what_was_typed_last(server, page):
    page.goto(f"{server.url}/knowledge_base?curator=Ada")
    page.get_by_role("tab", name="The lab's names").click()
    add, query = page.get_by_role("button", name="Add synonym"), page.get_by_label("Its symbol")
    page.get_by_label("Synonym", exact=True).fill("ours")
    query.fill("p62")
    add.click()
    expect(page.get_by_text("Nothing was added yet")).to_be_visible()

    query.fill("9474")
    add.dblclick()  # Leaving the field is what sends the new query.
    expect(page.get_by_text("ours now finds ATG5 (human).")).to_be_visible()
    assert lab.read_lab().synonyms == [lab.Synonym("ours", "NCBI gene:9474")]
