import json

import pytest
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.adding import add_captions
from bioid_core.kb.live import set_live_search
from bioid_core.text.captions import Annotation, Caption

PROTEIN = {
    "entryType": "UniProtKB reviewed (Swiss-Prot)",
    "primaryAccession": "Q0ZZZ1",
    "organism": {"taxonId": 9606},
    "genes": [{"geneName": {"value": "Qzxwv"}}],
}


@pytest.mark.browser
def test_the_desk_asks_about_an_unknown_name_only_after_opting_in(providers, home, store, kb, page):
    providers.replies["/uniprot/uniprotkb/search"] = [json.dumps({"results": [PROTEIN]}).encode()]
    given = (Annotation(16, 21, "protein"),)
    caption = Caption(id="1", article="A", text="Secret blots of Qzxwv.", annotations=given)
    add_captions(store, kb, None, [caption])
    with AppServer(home) as server:
        page.goto(f"{server.url}/review")
        expect(page.get_by_text("has no entry of this name")).to_be_visible()
        page.keyboard.press("/")
        expect(page.get_by_text("Nothing matches")).to_be_visible()
        page.wait_for_timeout(1500)
        assert providers.requests == []

        set_live_search(True)
        page.reload()
        expect(page.locator(".bd-answer").first).to_contain_text("found live")
        page.keyboard.press("1")
        expect(page.locator(".bd-saved")).to_have_text("All saved")
    (annotation,) = next(exported_captions(store, 1)).annotations
    assert (annotation.identifiers, annotation.details["symbol"]) == (("Uniprot:Q0ZZZ1",), "Qzxwv")
    assert "secret" not in str(providers.requests).lower()
