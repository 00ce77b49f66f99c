import threading
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from bioid_app.access.users import user_named
from bioid_app.articles.resources import current_store
from bioid_app.suggesting.background import suggester
from bioid_core.kb import live, open_knowledge_base
from bioid_core.kb.lookup import lab
from bioid_core.kb.updating.background import updater

PAGE = Path(__file__).parents[3] / "pages/knowledge_base.py"


@pytest.fixture
def page(tiny, monkeypatch):
    monkeypatch.setattr(suggester, "wake", lambda: None)
    monkeypatch.setattr(updater, "_job", type(updater)()._job)
    st.cache_resource.clear()
    return AppTest.from_file(str(PAGE), default_timeout=30)


def labelled(widgets, start):
    return next(each for each in widgets if each.label.startswith(start))


def text_of(elements):
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u200b", "")


def update_mouse(page):
    labelled(page.run().multiselect, "Organisms to update").select("mouse (Mus musculus)").run()
    labelled(page.button, "Update").click().run()
    for thread in threading.enumerate():
        if thread.name == "Updating the knowledge base":
            thread.join()
    return page.run()


def test_an_update_and_its_rollback(page, mouse_release):
    assert "dated 2013 to 2026" in text_of(page.run().markdown)
    assert "mouse: 9 entries" in text_of(update_mouse(page).success)
    labelled(page.text_input, "Name or identifier").input("MGI:107931").run()
    assert "(https://www.informatics.jax.org/marker/MGI:107931)" in text_of(page.markdown)
    labelled(page.button, "Roll back").click().run()
    assert (open_knowledge_base().version, list(page.success)) == ("starter-3", [])
    assert text_of(page.info).startswith("No decision names an identifier that only version")
    labelled(page.button, "Return to").click().run()
    assert open_knowledge_base().identified("MGI:107931")


def test_an_update_of_nothing_asks_for_an_organism(page):
    labelled(page.run().button, "Update").click().run()
    assert ("Choose an organism" in text_of(page.warning), updater.state.error) == (True, "")


def test_a_failed_update_is_explained(page, mouse_release):
    mouse_release.replies["/ncbi_files/gene_history.gz"] = [None]
    assert "Cannot download gene_history.gz" in text_of(update_mouse(page).error)


def test_a_synonym_goes_to_the_identifier_typed_or_to_the_entry_chosen(page):
    def add(name, query):
        labelled(page.text_input, "Synonym").input(name)
        labelled(page.text_input, "Its symbol").input(query)
        labelled(page.button, "Add synonym").click().run()

    page.run()
    add("ours", "999999999")
    assert "No entry matches" in text_of(page.caption)
    add("ours", "8878")
    assert lab.read_lab().synonyms == [lab.Synonym("ours", "NCBI gene:8878")]
    assert labelled(page.text_input, "Synonym").value == ""
    add("theirs", "SQSTM1")
    assert "Nothing was added yet" in text_of(page.warning)
    labelled(page.selectbox, "Entry").select("NCBI gene:18412").run()
    assert "**Sqstm1** · mouse" in text_of(page.markdown)
    labelled(page.button, "Add synonym").click().run()
    assert lab.read_lab().synonyms[1:] == [lab.Synonym("theirs", "NCBI gene:18412")]


def test_an_open_page_does_not_switch_live_search_back_on(page):
    page.run().toggle[0].set_value(True).run()
    assert live.live_search_enabled()
    live.set_live_search(False)
    assert not page.run().toggle[0].value
    assert not live.live_search_enabled()


def test_a_curator_can_only_look(page):
    page.session_state["user"] = user_named(current_store(), "Ada", is_admin=False)
    controls = [*page.run().button, *page.toggle]
    assert [each.disabled for each in controls] == [True] * 4
