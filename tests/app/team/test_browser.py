import pytest
import requests
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.access.users import allowed_user
from bioid_app.articles.projects import all_projects
from tests.app.team.provider import Provider

pytestmark = pytest.mark.browser

ADMIN, CURATOR = "first@example.org", "second@example.org"


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_nothing_before_sign_in_and_no_admins_work_for_a_curator(local_group, home, allow, page):
    group, server, frames = local_group, AppServer(home), []
    (article,) = group.add(1, prefix="Unpublished")
    group.review(group.a, article, {"p62": "18412"})
    group.review(group.b, article, {"p62": "8878"})
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))

    def sign_in(email, verified=True):
        provider.claims = {"email": email, "email_verified": verified}
        press(page, "Sign in")

    with Provider() as provider:
        allow([ADMIN], [CURATOR], server.url, provider.url)
        with server:
            # A fresh server's first session is the one that could skip app.py.
            for link in (f"review?article={article}&curator=admin", "adjudication", "__init__"):
                page.goto(f"{server.url}/{link}")
                expect(page.get_by_role("button", name="Sign in")).to_be_visible()
            page.goto(server.url)
            for email, verified, refusal in (
                ("third@example.org", True, "not among the people allowed"),
                (ADMIN, False, "no verified email address"),
            ):
                sign_in(email, verified)
                expect(page.get_by_text(refusal)).to_be_visible()
                press(page, "Sign out")
            assert frames
            assert not any(b"Unpublished" in frame or b"p62" in frame for frame in frames)
            assert requests.get(f"{server.url}/api/v1/export").status_code == 401

            sign_in(CURATOR)
            expect(page.get_by_role("button", name=CURATOR)).to_be_visible()
            page.goto(f"{server.url}/adjudication?curator={ADMIN}")
            expect(page.get_by_text("Only an admin can adjudicate")).to_be_visible()
            page.goto(f"{server.url}/team")
            expect(page.get_by_role("button", name="Share out")).to_be_disabled()
            expect(page.get_by_role("tab", name="Access")).to_have_count(0)
            assert any(b"Unpublished" in frame for frame in frames)

            # The role is checked when the work is done, not only when its button is drawn.
            allow([ADMIN, CURATOR], [], server.url, provider.url)
            page.goto(f"{server.url}/adjudication")
            expect(page.get_by_role("button", name="Agree with curator-a")).to_be_visible()
            allow([ADMIN], [CURATOR], server.url, provider.url)
            press(page, "Agree with curator-a")
            expect(page.get_by_text("Only an admin can adjudicate")).to_be_visible()
            assert group.exported() == []

            allow([ADMIN], [], server.url, provider.url)
            page.reload()
            press(page, "Sign out")
            sign_in(ADMIN)
            expect(page.get_by_role("button", name=ADMIN)).to_be_visible()
            page.goto(f"{server.url}/adjudication")
            press(page, "Agree with curator-a")
            expect(page.get_by_text("No disagreement is open")).to_be_visible()
    assert group.exported() == [("p62", "Uniprot:Q64337")]
    assert allowed_user(group.store, ADMIN).is_admin


def test_an_admin_adjudicates_and_manages_the_team(local_group, server, page):
    group = local_group
    article, _ = group.add(1, 1)
    group.review(group.a, article, {"p62": "18412", "+p62": "18412", "GFP": "no_id"})
    group.review(group.b, article, {"p62": "8878", "+p62": "8878"})

    page.goto(f"{server.url}/team?curator=admin")
    press(page, "Share out")
    page.get_by_role("combobox").last.fill("curator-b")
    page.keyboard.press("Enter")
    page.get_by_text("Share the unclaimed articles evenly among").click()
    press(page, "Share them out")
    expect(page.get_by_test_id("stMetric").filter(has_text="Unclaimed")).to_contain_text("0")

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

    page.goto(f"{server.url}/team?curator=admin")
    page.get_by_role("tab", name="Access").click()
    page.get_by_label("What it is for").fill("*script*")
    press(page, "Create token")
    headers = {"Authorization": f"Bearer {page.get_by_text('bioid_').inner_text()}"}
    assert requests.get(f"{server.url}/api/v1/projects", headers=headers).ok
    press(page, "Revoke")
    expect(page.get_by_text("No token is in use")).to_be_visible()
    assert requests.get(f"{server.url}/api/v1/projects", headers=headers).status_code == 401

    page.get_by_role("tab", name="Projects").click()
    page.get_by_label("New project").fill("[a](b)")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="admin · [a](b)")).to_be_visible()
    page.get_by_role("button", name="Rename").last.click()
    page.get_by_label("New name").last.fill("Mitophagy")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="admin · Mitophagy")).to_be_visible()
    press(page, "Archive")
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
    found = [(each.name, each.archived) for each in all_projects(group.store)]
    assert found == [("Default", True), ("Mitophagy", False)]
