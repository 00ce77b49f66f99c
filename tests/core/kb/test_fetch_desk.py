"""The desk says when a paper's organism lacks genes, and fetches them."""

import threading

import pytest
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.access.users import AccessError, user_named
from bioid_app.importing.adding import add_captions
from bioid_app.review.serving.desks import Caller
from bioid_app.review.serving.questions import Question, answer
from bioid_app.review.serving.view import Look, view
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
    done = threading.Event()
    monkeypatch.setattr(suggester, "wake", done.set)
    with Store() as store:
        (article,) = add_captions(store, tiny, None, [PINK1]).article_ids
        look = Look(article=article, client="tab")
        fetch = Question(article=article, kind="fetch", organism=10090)
        curator = Caller(store, user_named(store, "curator-a", is_admin=False))
        assert "only some genes of mouse" in view(curator, look)["ranking"]["gaps"][0][1]
        with pytest.raises(AccessError, match="Only an admin"):
            answer(curator, fetch)
        assert mouse_release.requests == []

        answer(Caller(store, user_named(store, "admin")), fetch)
        assert done.wait(120)
        after = view(curator, look)["ranking"]
    assert (after["gaps"], after["entries"]["NCBI gene:60005"]["symbol"]) == ([], "Pink1")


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
