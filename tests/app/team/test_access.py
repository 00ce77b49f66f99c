import os
import subprocess
import sys

import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from benchmarks.harness import free_port
from bioid_app.access import tokens
from bioid_app.access.sign_in import read_sign_in
from bioid_app.access.users import OPERATOR, AccessError, allowed_user, colleagues
from bioid_app.team import assigning
from bioid_app.web.guard import Guard
from bioid_app.web.server import app_script
from bioid_core.support.errors import BioidError, InputError

FIRST, SECOND = "first@example.org", "second@example.org"
PUBLIC = "https://curation.example.org"


def guarded(origin=None, *, client="127.0.0.1", server="127.0.0.1"):
    """The requests never leave this process."""

    async def greet(websocket):
        await websocket.accept()
        await websocket.close()

    inner = Starlette(routes=[Route("/", PlainTextResponse("in")), WebSocketRoute("/", greet)])
    return TestClient(Guard(inner, origin), f"http://{server}:8501", client=(client, 1))


@pytest.mark.parametrize(
    ("origin", "headers", "allowed"),
    [
        (None, {}, True),
        (None, {"Host": "localhost:9000", "Origin": "http://localhost:9000"}, True),
        (None, {"Host": "[::1]:8501"}, True),
        (None, {"Host": "other.example"}, False),
        (None, {"Host": "127.0.0.1.other.example"}, False),
        (None, {"Host": "other.example@localhost"}, False),
        (None, {"Host": "[broken"}, False),
        (None, {"Host": "other.example", "Origin": "http://other.example"}, False),
        (None, {"Origin": "http://other.example"}, False),
        (None, {"Origin": "http://127.0.0.1:3000"}, False),
        (None, {"Origin": "null"}, False),
        (None, {"X-Forwarded-For": "127.0.0.1"}, False),
        (PUBLIC, {"Host": "curation.example.org", "Origin": PUBLIC, "Forwarded": "for=x"}, True),
        (PUBLIC, {"Host": "curation.example.org", "Origin": "http://curation.example.org"}, False),
        (PUBLIC, {"Host": "other.example"}, False),
        (PUBLIC, {}, True),
    ],
)
def test_foreign_hosts_and_origins_are_refused(origin, headers, allowed):
    client = guarded(origin)
    assert client.get("/", headers=headers).status_code == (200 if allowed else 403)
    try:
        with client.websocket_connect("ws://127.0.0.1:8501/", headers=dict(headers)):
            assert allowed
    except WebSocketDisconnect:
        assert not allowed


@pytest.mark.parametrize("end", ["client", "server"])
def test_another_machine_needs_sign_in_whatever_started_the_server(end):
    where, headers = {end: "192.0.2.1"}, {"Host": "localhost"}
    assert "only the machine" in guarded(**where).get("/", headers=headers).text
    assert guarded(PUBLIC, **where).get("/", headers=headers).text == "in"


@pytest.mark.parametrize("launcher", ["bioid", "streamlit", "environment"])
def test_the_app_does_not_start_on_every_address_without_sign_in(home, launcher):
    port = str(free_port())
    run = ["streamlit", "run", app_script(), "--server.headless=true", "--server.port", port]
    command, environment = {
        "bioid": (["bioid_app", "app", "--host", "0.0.0.0", "--port", port], {}),
        "streamlit": ([*run, "--server.address", "0.0.0.0"], {}),
        "environment": (run, {"STREAMLIT_SERVER_ADDRESS": "0.0.0.0"}),
    }[launcher]
    done = subprocess.run(
        [sys.executable, "-m", *command],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2
    assert "sign-in is not set up" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_change_of_the_lists_holds_at_once_also_for_those_signed_in(store, allow):
    allow([FIRST, SECOND])
    user = allowed_user(store, "Second@Example.org")
    secret = tokens.create_token(store, user, SECOND, "script", admin=True)
    assert tokens.token_user(store, secret) == user
    assert colleagues(store) == [FIRST, SECOND]

    allow([FIRST], [SECOND])
    user.require_access()
    assert not tokens.token_user(store, secret).is_admin
    with pytest.raises(AccessError, match="Only an admin"):
        tokens.list_tokens(store, user)

    allow([FIRST])
    with pytest.raises(AccessError, match="not among"):
        assigning.claim(store, user, [])
    with pytest.raises(AccessError, match="not among"):
        tokens.token_user(store, secret)


def test_a_lookalike_address_is_another_person(store, allow):
    allow(["kinase@example.org"])
    with pytest.raises(AccessError):
        allowed_user(store, "\N{KELVIN SIGN}inase@example.org")


def test_losing_the_settings_shuts_everyone_out(store, allow, home):
    allow([FIRST])
    allowed_user(store, FIRST)
    (home / "access.toml").unlink()
    with pytest.raises(BioidError, match="Cannot read"):
        allowed_user(store, "anyone")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("https://curation", "http://curation", "url: it must start with https"),
        ('example.org"\ncookie', 'example.org/app"\ncookie', "a host alone"),
        ("s" * 32, "short secret", "cookie_secret"),
        (f'["{FIRST}"]', "[]", "admins"),
        (FIRST, "*@example.org", "whole email addresses"),
        ("curators", "curator", "curator: Extra"),
        ("client_id =", "client_id", "not valid TOML"),
    ],
)
def test_bad_settings_are_named_without_their_secrets(allow, home, old, new, cause):
    allow([FIRST])
    path = home / "access.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(BioidError, match=cause) as raised:
        read_sign_in()
    assert "not for messages" not in str(raised.value)
    assert "short secret" not in str(raised.value)


def test_tokens_are_stored_as_digests_and_can_be_revoked(local_group, home):
    store = local_group.store
    secret = tokens.create_token(store, OPERATOR, "curator-a", "script")
    assert tokens.token_user(store, secret) == local_group.a
    assert not any(secret.encode() in file.read_bytes() for file in home.glob("bioid.sqlite*"))
    with pytest.raises(AccessError):
        tokens.create_token(store, local_group.a, "admin", "mine")
    with pytest.raises(AccessError):
        tokens.revoke_token(store, local_group.a, 1)
    with pytest.raises(InputError):
        tokens.revoke_token(store, OPERATOR, 2)
    tokens.revoke_token(store, OPERATOR, 1)
    with pytest.raises(AccessError, match="revoked"):
        tokens.token_user(store, secret)
