"""What the server adds to Streamlit's sign-in, which by itself knows only of one tab's pages.

A sign-in is noted in the store, so that it can guard files and be ended for every tab.
"""

import logging
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bioid_app.access import browsers
from bioid_app.access.sign_in import SignIn
from bioid_app.access.users import AccessError
from bioid_app.articles.resources import current_store
from bioid_app.web import figures
from bioid_app.web.cookies import (
    BROWSER_COOKIE,
    BROWSER_HEADER,
    asks_for_page,
    cookie_set,
    set_cookie,
)
from bioid_core.support.errors import BioidError

FAILURE = "sign_in"
"""The query parameter that tells the sign-in page which of these to say."""
FAILURES = {
    "unreachable": "Your sign-in provider cannot be reached. Try again in a few minutes. If it "
    "goes on, tell an admin: the server's log has the cause.",
    "failed": "Signing in was cancelled, took too long, or was refused by your provider. Try "
    "again. If it goes on, tell an admin: the server's log has the cause.",
}

_LOGIN, _CALLBACK, _LOGOUT = "/auth/login", "/oauth2callback", "/auth/logout"
_PRIVATE = ("/media/", "/_stcore/upload_file/", f"{figures.ADDRESS}/")
_IDENTITY_COOKIE = "_streamlit_user"
_LINK_COOKIE, _LINK_SECONDS = "bioid_link", 3600

_log = logging.getLogger(__name__)


class SigningIn:
    """Stands behind `BrowserCookie`."""

    def __init__(self, app: ASGIApp, sign_in: SignIn) -> None:
        self.app, self.sign_in = app, sign_in
        self._ended: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] == "websocket":
            await self._tab(scope, receive, send)
        elif path.startswith(_PRIVATE):
            await self._private(scope, receive, send)
        elif path in (_LOGIN, _CALLBACK, _LOGOUT):
            await self._step(path, scope, receive, send)
        elif scope["type"] == "http":
            await self._page(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _page(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A browser that missed its new cookie gets another, or no tab of it could connect."""

        async def with_new_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                set_cookie(headers, BROWSER_COOKIE, browsers.new_cookie(), self.sign_in)
            await send(message)

        request = HTTPConnection(scope)
        is_stale = asks_for_page(request) and request.headers[BROWSER_HEADER] in self._ended
        await self.app(scope, receive, with_new_cookie if is_stale else send)

    async def _tab(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A tab keeps the cookies that it connected with. Cut off, it returns with the new ones."""
        browser_id, is_open = HTTPConnection(scope).headers[BROWSER_HEADER], True

        async def cut_off() -> None:
            nonlocal is_open
            if is_open:
                is_open = False
                await send({"type": "websocket.close"})

        async def receive_until_ended() -> Message:
            nonlocal is_open
            message = await receive()
            if message["type"] == "websocket.disconnect":
                is_open = False
            elif browser_id in self._ended:
                await cut_off()
                return {"type": "websocket.disconnect", "code": 1000}
            return message

        async def send_until_ended(message: Message) -> None:
            # A tab with half a page has no timers, and would never send a message again.
            await (cut_off() if browser_id in self._ended else send(message))

        if browser_id in self._ended:
            await cut_off()
        else:
            await self.app(scope, receive_until_ended, send_until_ended)

    async def _private(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def unshared(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).setdefault("Cache-Control", "no-store")
            await send(message)

        browser_id = HTTPConnection(scope).headers[BROWSER_HEADER]
        answer = self.app
        try:
            await run_in_threadpool(lambda: browsers.signed_in_user(current_store(), browser_id))
        except AccessError as error:
            answer = PlainTextResponse(str(error), 403)
        except BioidError as error:
            _log.error("%s", error)
            answer = PlainTextResponse("Sign-in cannot be checked. The server's log says why.", 503)
        await answer(scope, receive, unshared)

    async def _step(self, path: str, scope: Scope, receive: Receive, send: Send) -> None:
        """Streamlit does the step. Its answer, a redirect or a bare error, is then amended."""
        answer: list[Message] = []

        async def keep(message: Message) -> None:
            answer.append(message)

        request = HTTPConnection(scope)
        await self.app(scope, receive, keep)
        headers = MutableHeaders(scope=answer[0])
        identity = cookie_set(headers, _IDENTITY_COOKIE)
        if identity is not None or path == _LOGOUT:
            await self._renew(request, headers, signed_in=bool(identity))
        target = headers.get("location", "/")
        if path == _LOGIN:
            link = request.headers.get("referer", "")
            set_cookie(headers, _LINK_COOKIE, quote(link[:1000], ""), self.sign_in, _LINK_SECONDS)
            if "location" not in headers:
                target = self._own_address(link, "unreachable")
        # A provider also comes here after signing someone out, and then brings neither.
        elif path == _CALLBACK and request.query_params.keys() & {"code", "error"}:
            link = unquote(request.cookies.get(_LINK_COOKIE, ""))
            target = self._own_address(link, "" if identity else "failed")
        response = RedirectResponse(target, 302, {"Cache-Control": "no-store"})
        response.raw_headers += [line for line in headers.raw if line[0] == b"set-cookie"]
        await response(scope, receive, send)

    async def _renew(
        self, request: HTTPConnection, headers: MutableHeaders, *, signed_in: bool
    ) -> None:
        old_id, cookie = request.headers[BROWSER_HEADER], browsers.new_cookie()
        new_id = browsers.browser_id(cookie, self.sign_in)
        set_cookie(headers, BROWSER_COOKIE, cookie, self.sign_in)
        # Strangers have nothing to end, and could fill the set.
        if old_id and (signed_in or _IDENTITY_COOKIE in request.cookies):
            self._ended.add(old_id)
        try:
            await run_in_threadpool(
                lambda: browsers.renew(current_store(), old_id, new_id, signed_in=signed_in)
            )
        except BioidError as error:  # With its new cookie, the browser is signed out either way.
            _log.error("%s", error)

    def _own_address(self, link: str, failure: str) -> str:
        """The page that the link names, which can only ever be one of this app's."""
        parts = urlsplit(link if link.startswith(f"{self.sign_in.origin}/") else "/")
        query = [pair for pair in parse_qsl(parts.query) if pair[0] != FAILURE]
        query += [(FAILURE, failure)] if failure else []
        return f"{self.sign_in.origin}{parts.path}?{urlencode(query)}".removesuffix("?")
