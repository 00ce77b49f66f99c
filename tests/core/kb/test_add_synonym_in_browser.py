import pytest
from playwright.sync_api import expect

from bioid_core.kb.lookup import lab


@pytest.mark.browser
def test_a_synonym_goes_only_to_the_entry_on_screen(server, page):
    page.goto(f"{server.url}/knowledge_base?curator=Ada")
    page.get_by_role("tab", name="The lab's names").click()
    add, query = page.get_by_role("button", name="Add synonym"), page.get_by_label("Its symbol")
    page.get_by_label("Synonym", exact=True).fill("ours")
    expect(add).to_be_disabled()
    query.fill("8878")
    query.press("Enter")
    expect(page.get_by_text("sequestosome 1")).to_be_visible()

    query.fill("9474")
    add.click()  # Leaving the field is what sends the new query.
    expect(page.get_by_text("autophagy related 5")).to_be_visible()
    assert lab.read_lab().synonyms == []
    add.click()
    expect(page.get_by_text("Added ours.")).to_be_visible()
    assert lab.read_lab().synonyms == [lab.Synonym("ours", "NCBI gene:9474")]
