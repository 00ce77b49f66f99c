"""The desk says when a paper's organism lacks genes, and fetches them."""

import threading

import pytest
from playwright.sync_api import expect

import bioid_core
from benchmarks.harness import AppServer
from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_app.review.session import ReviewSession
from bioid_app.suggesting.background import suggester
from bioid_core.text.captions import Annotation, Caption
from db.store import Store

PINK1 = Caption(
    id="1",
    article="A",
    text="Blots of Pink1.",
    annotations=(Annotation(9, 14, "gene"),),
    organism="mouse",
)


def test_an_admin_fills_the_gap_and_the_desk_ranks_again(tiny, mouse_release, monkeypatch):
    done, pipeline = threading.Event(), bioid_core.load()
    monkeypatch.setattr(suggester, "wake", done.set)
    with Store() as store:
        project = add_captions(store, tiny, None, [PINK1]).project_id

        def fetch(session):
            question = {"id": 1, "kind": "fetch", "organism": 10090}
            session.receive(
                pipeline, {"id": 1, "scope": session.view(pipeline)["scope"], "question": question}
            )
            return session.view(pipeline)

        curator = ReviewSession(store, user_named(store, "curator-a", is_admin=False), project)
        view = fetch(curator)
        assert "only some genes of mouse" in view["ranking"]["gaps"][0]["message"]
        assert "Only an admin" in view["reply"]["answer"]["error"]
        assert mouse_release.requests == []

        fetch(ReviewSession(store, user_named(store, "admin"), project))
        assert done.wait(120)
        after = curator.view(bioid_core.load())
    assert (after["visit"], after["ranking"]["gaps"]) == (view["visit"], [])
    assert after["ranking"]["entries"]["NCBI gene:60005"]["symbol"] == "Pink1"


@pytest.mark.browser
def test_a_rare_organism_is_searched_for_and_a_failed_fetch_is_told(
    providers, home, store, kb, page
):
    add_captions(store, kb, None, [PINK1])
    with AppServer(home) as server:
        page.goto(f"{server.url}/review")
        expect(page.locator("mark[aria-current]")).to_be_visible()
        expect(page.locator(".bd-notice")).to_have_count(0)
        page.keyboard.press("o")
        page.keyboard.type("Nothobranchius furzeri")
        page.keyboard.press("Enter")
        notice = page.locator(".bd-notice")
        expect(notice).to_contain_text("genes of turquoise killifish")
        assert providers.requests == []
        notice.get_by_role("button", name="Fetch its genes").click()
        expect(notice).to_contain_text("404")
        assert providers.requests
        notice.get_by_role("button", name="Dismiss").click()
        expect(notice).to_have_count(0)
