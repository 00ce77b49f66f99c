"""The server's part in sign-in, before a stand-in for Streamlit. No request leaves this process."""

import asyncio
from datetime import timedelta

import pytest
from sqlalchemy import insert, update
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from bioid_app.access import browsers
from bioid_app.access.sign_in import read_sign_in
from bioid_app.access.users import allowed_user, local_user
from bioid_app.articles.resources import current_store
from bioid_app.web.cookies import BROWSER_COOKIE, BROWSER_HEADER, BrowserCookie
from bioid_app.web.signing_in import SigningIn
from db.schema.base import now
from db.schema.team import About, BrowserRow
from tests.app.team.conftest import PUBLIC

FIRST, SECOND = "first@example.org", "second@example.org"


def streamlit(request):
    response = RedirectResponse("/")
    if "code" in request.query_params:
        response.set_cookie("_streamlit_user", "signed")
    elif request.url.path == "/auth/logout":
        response.delete_cookie("_streamlit_user")
    elif request.url.path not in ("/auth/login", "/oauth2callback"):
        return PlainTextResponse(request.headers[BROWSER_HEADER])
    return response


async def echo(websocket):
    await websocket.accept()
    async for text in websocket.iter_text():
        await websocket.send_text(text)


async def long_run(websocket):
    await websocket.accept()
    for _ in range(1000):
        await websocket.send_text("part of a page")
        await asyncio.sleep(0.01)
    raise AssertionError("The run reached its end")


def new_client():
    sign_in = read_sign_in()
    tabs = [WebSocketRoute("/stream", echo), WebSocketRoute("/run", long_run)]
    inner = Starlette(routes=[Route("/{path:path}", streamlit), *tabs])
    app = BrowserCookie(SigningIn(inner, sign_in), sign_in)
    return TestClient(app, PUBLIC, headers={"Accept": "text/html"}, follow_redirects=False)


@pytest.fixture
def client(local_group, allow):
    """Signed in as SECOND, who has seen a page."""
    allow([FIRST], [SECOND])
    client, store = new_client(), current_store()
    client.get("/oauth2callback?code=1")
    browser = browsers.read_browser(store, client.get("/").text)
    browsers.remember(store, browser, curator_id=allowed_user(store, SECOND).id)
    assert client.get("/media/table.csv").headers["cache-control"] == "no-store"
    assert client.get("/media/table.csv").status_code == 200
    return client


def test_the_cookie_is_kept_from_scripts_and_the_store_and_nothing_stands_in_for_it(client, home):
    response = client.get("/")
    assert {"HttpOnly", "Secure", "SameSite=lax"} < set(response.headers["set-cookie"].split("; "))
    cookie = client.cookies[BROWSER_COOKIE].encode()
    assert not any(cookie in file.read_bytes() for file in home.glob("bioid.sqlite*"))
    other = new_client().get("/media/table.csv", headers={BROWSER_HEADER: response.text})
    assert other.status_code == 403


@pytest.mark.parametrize("change", ["unlisted", "a month later", "new secret", "damaged"])
def test_files_are_closed_once_the_sign_in_no_longer_holds(client, allow, home, change):
    path, cookies = home / "access.toml", client.cookies
    if change == "unlisted":
        allow([FIRST])
    elif change == "a month later":
        with current_store().writing() as db:
            db.execute(update(BrowserRow).values(signed_in_at=now() - timedelta(days=31)))
    elif change == "new secret":
        path.write_text(path.read_text().replace("s" * 32, "t" * 32))
        (client := new_client()).cookies = cookies
    else:
        path.write_text("")
    assert client.get("/media/table.csv").status_code == (503 if change == "damaged" else 403)


def test_an_open_tab_gets_no_message_through_after_signing_out(client):
    address = f"{PUBLIC.replace('https', 'wss')}/stream"
    with client.websocket_connect(address) as tab:
        tab.send_text("a decision")
        assert tab.receive_text() == "a decision"
        before = type(client.cookies)(client.cookies)
        client.get("/auth/logout")
        tab.send_text("another")
        with pytest.raises(WebSocketDisconnect):
            tab.receive_text()
    client.cookies = before  # As if the answer had been lost on its way.
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(address):
        pass
    client.get("/")
    with client.websocket_connect(address):
        assert client.get("/media/table.csv").status_code == 403


def test_a_tab_that_waits_for_the_rest_of_a_page_is_cut_off_too(client):
    with client.websocket_connect(f"{PUBLIC.replace('https', 'wss')}/run") as tab:
        assert tab.receive_text() == "part of a page"
        client.get("/auth/logout")
        while (message := tab.receive())["type"] == "websocket.send":
            pass
        assert message["type"] == "websocket.close"


@pytest.mark.parametrize(
    ("came_from", "answer", "lands_on"),
    [
        (f"{PUBLIC}/review?article=7&sign_in=failed", "code=1", "/review?article=7"),
        (f"{PUBLIC}/team?project=A+%26+%CE%B2", "code=1", "/team?project=A+%26+%CE%B2"),
        (f"{PUBLIC}/review?article=7", "error=access_denied", "/review?article=7&sign_in=failed"),
        (f"{PUBLIC}.other.example/review", "code=1", "/"),
        ("", "code=1", "/"),
    ],
)
def test_sign_in_leads_back_only_to_the_apps_own_pages(client, came_from, answer, lands_on):
    client.get("/auth/login", headers={"Referer": came_from})
    assert client.get(f"/oauth2callback?{answer}").headers["location"] == PUBLIC + lands_on


def test_the_one_name_of_a_released_store_is_still_its_browsers_default(store):
    with store.writing() as db:
        db.execute(insert(About).values(key="local curator", value="curator-a"))
    assert local_user(store).name == "curator-a"
