"""Gives each browser its cookie, and tells whatever comes behind which browser is asking."""

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bioid_app.access.browsers import browser_id, new_cookie
from bioid_app.access.sign_in import SignIn

BROWSER_COOKIE = "bioid_browser"
BROWSER_HEADER = "x-bioid-browser"
"""Added to each request. Whatever the client sent under this name is overwritten."""

_LONGEST_LIFE = 400 * 24 * 3600  # Browsers keep no cookie for longer.


class BrowserCookie:
    def __init__(self, app: ASGIApp, sign_in: SignIn | None) -> None:
        self.app, self.sign_in = app, sign_in

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        # Only a page sets it: its scripts and fonts load side by side, and each would set another.
        is_page = asks_for_page(request)
        cookie = request.cookies.get(BROWSER_COOKIE) or (new_cookie() if is_page else "")
        MutableHeaders(scope=scope)[BROWSER_HEADER] = browser_id(cookie, self.sign_in)

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if cookie_set(headers, BROWSER_COOKIE) is None:
                    set_cookie(headers, BROWSER_COOKIE, cookie, self.sign_in)
            await send(message)

        await self.app(scope, receive, with_cookie if is_page else send)


def asks_for_page(request: HTTPConnection) -> bool:
    return request.scope.get("method") == "GET" and "text/html" in request.headers.get("accept", "")


def set_cookie(
    headers: MutableHeaders,
    name: str,
    value: str,
    sign_in: SignIn | None,
    seconds: int = _LONGEST_LIFE,
) -> None:
    encrypted = sign_in is not None and sign_in.url.scheme == "https"
    carrier = Response()
    carrier.set_cookie(name, value, seconds, httponly=True, secure=encrypted, samesite="lax")
    headers.append("set-cookie", carrier.headers["set-cookie"])


def cookie_set(headers: MutableHeaders, name: str) -> str | None:
    """The value that a response leaves the cookie with: empty if deleted, None if untouched."""
    pairs = (line.partition(";")[0].partition("=") for line in headers.getlist("set-cookie"))
    return {key: value.strip('"') for key, _, value in pairs}.get(name)
