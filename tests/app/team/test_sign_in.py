"""Sign-in, in Chromium, against a provider on loopback."""

import io
from types import SimpleNamespace

import openpyxl
import pytest
import requests
from playwright.sync_api import expect

from benchmarks.harness import AppServer
from bioid_app.access.users import allowed_user
from bioid_app.articles import images
from tests.app.team.conftest import menu, press, write_access
from tests.app.team.provider import Provider

pytestmark = pytest.mark.browser

ADMIN, CURATOR = "first@example.org", "second@example.org"


@pytest.fixture(scope="module")
def running(module_home):
    server = AppServer(module_home)
    with Provider() as provider:
        write_access(module_home, [ADMIN], [], server.url, provider.url)
        with server:
            yield server, provider
    assert "Exception in ASGI" not in server.log.read_text()


@pytest.fixture
def site(running, module_home):
    server, provider = running

    def allow(admins, curators=()):
        write_access(module_home, admins, curators, server.url, provider.url)

    def sign_in(page, email, verified=True):
        provider.claims = {"email": email, "email_verified": verified}
        press(page, "Sign in")

    allow([ADMIN], [CURATOR])
    provider.failing = ""
    return SimpleNamespace(url=server.url, provider=provider, allow=allow, sign_in=sign_in)


def test_nothing_before_sign_in_and_no_admins_work_for_a_curator(site, own_group, new_browser):
    group, page, frames = own_group, new_browser(), []
    (article,) = group.add(1, prefix="Unpublished")
    group.review(group.a, article, {"p62": "18412"})
    group.review(group.b, article, {"p62": "8878"})
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))

    # A fresh server's first session is the one that could skip app.py.
    for link in (f"review?article={article}&curator=admin", "adjudication", "__init__"):
        page.goto(f"{site.url}/{link}")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    page.goto(site.url)
    for email, verified, refusal in (
        ("third@example.org", True, "not among the people allowed"),
        (ADMIN, False, "no verified email address"),
    ):
        site.sign_in(page, email, verified)
        expect(page.get_by_text(refusal)).to_be_visible()
        assert page.request.get(f"{site.url}/media/any.csv").status == 403
        scope = f"{group.store.id}:{group.a.id}"
        asked = page.request.post(f"{site.url}/desk/view?scope={scope}", data={"article": article})
        assert (asked.status, "sign" in asked.json()["error"].lower()) == (403, True)
        press(page, "Sign out")
    assert frames
    assert not any(b"Unpublished" in frame or b"p62" in frame for frame in frames)
    assert requests.get(f"{site.url}/api/v1/export").status_code == 401

    site.sign_in(page, CURATOR)
    expect(menu(page)).to_contain_text(CURATOR)
    page.goto(f"{site.url}/adjudication?curator={ADMIN}&project={group.project_name}")
    expect(page.get_by_text("Only an admin can adjudicate")).to_be_visible()
    page.goto(f"{site.url}/team")
    expect(page.get_by_role("button", name="Share out")).to_be_disabled()
    expect(page.get_by_role("tab", name="Access")).to_have_count(0)
    assert any(b"Unpublished" in frame for frame in frames)

    # The role is checked when the work is done, not only when its button is drawn.
    site.allow([ADMIN, CURATOR])
    page.goto(f"{site.url}/adjudication")
    button = page.get_by_role("button", name="Agree with curator-a").element_handle()
    site.allow([ADMIN], [CURATOR])
    button.dispatch_event("click")
    expect(page.get_by_text("Only an admin can adjudicate").first).to_be_visible()
    assert group.exported() == []

    site.allow([ADMIN])
    expect(page.get_by_text("not among the people allowed")).to_be_visible()
    press(page, "Sign out")
    site.sign_in(page, ADMIN)
    expect(menu(page)).to_contain_text(f"{ADMIN} · {group.project_name}")
    page.goto(f"{site.url}/adjudication")
    press(page, "Agree with curator-a")
    expect(page.get_by_text("No disagreement is open")).to_be_visible()
    assert group.exported() == [("p62", "Uniprot:Q64337")]
    assert allowed_user(group.store, ADMIN).is_admin


def test_a_link_outlives_sign_in_also_when_the_provider_fails(site, own_group, new_browser):
    own_group.add(1)
    (article,) = own_group.add(1, text="ATG5 in HeLa cells.", prefix="Linked")
    page = new_browser()
    page.goto(f"{site.url}/review?article={article}")
    for failing, message in (("/metadata", "cannot be reached"), ("/keys", "or was refused")):
        site.provider.failing = failing
        site.sign_in(page, CURATOR)
        expect(page.get_by_text(message)).to_be_visible()
    site.provider.failing = ""
    site.sign_in(page, CURATOR)
    expect(page.locator(".bd-text")).to_have_text("ATG5 in HeLa cells.")
    expect(menu(page)).to_contain_text(own_group.project_name)
    assert "sign_in" not in page.url


def test_signing_out_ends_every_tab_and_file_of_that_browser_alone(
    site, own_group, module_home, new_browser
):
    (article,) = own_group.add(1, text="ATG5 in HeLa cells.")
    own_group.review(own_group.a, article, {"ATG5": "9474"})
    image = module_home / images.FOLDER / f"{'a' * 64}.jpg"
    image.parent.mkdir(exist_ok=True)
    image.write_text("<script>no image</script>")
    first, elsewhere = new_browser(), new_browser()
    for page in (first, elsewhere):
        page.goto(f"{site.url}/decisions?project={own_group.project_name}")
        site.sign_in(page, ADMIN)
        expect(menu(page)).to_contain_text(ADMIN)
    cookies = {each["name"]: each["value"] for each in first.context.cookies()}
    # Streamlit drops a prepared file after any two runs, so a slow machine can come too late.
    for _ in range(5):
        with first.expect_download() as download:
            press(first, "Download the gene table")
        if (reply := requests.get(download.value.url, cookies=cookies)).status_code != 404:
            break
    assert "ATG5" in list(openpyxl.load_workbook(io.BytesIO(reply.content)).active.values)[1]
    files = download.value.url, f"{site.url}/figures/{image.name}"
    assert requests.get(files[0]).status_code == 403
    assert requests.get(files[1], cookies=cookies).ok
    headers = first.request.get(files[1]).headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("image/jpeg", "nosniff")
    assert headers["cache-control"].startswith("private, max-age=")
    for name in ("0" * 64 + ".jpg", "..%2Faccess.toml"):
        assert first.request.get(f"{site.url}/figures/{name}").status in (400, 404)

    second = first.context.new_page()
    second.goto(site.url)
    second.get_by_role("tab", name="Upload files").click()
    upload = {"name": "legend.txt", "mimeType": "text/plain", "buffer": b"Figure 1. Blot of ULK1."}
    with second.expect_response("**/upload_file/**") as uploaded:
        second.locator("input[type=file]").set_input_files(upload)
    assert uploaded.value.ok
    assert requests.put(uploaded.value.url, files={"file": b"x"}).text == "Sign in first."

    menu(first).click()
    press(first, "Sign out")
    for page in (first, second):
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    for url in files:
        assert requests.get(url).status_code == 403
        assert requests.get(url, cookies=cookies).status_code == 403
        assert first.request.get(url).status == 403
    assert elsewhere.request.get(files[1]).ok
    site.sign_in(first, CURATOR)
    expect(menu(second)).to_contain_text(CURATOR)
