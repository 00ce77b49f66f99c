"""Refuses requests from other machines without sign-in, and from other sites at all times."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bioid_app.access.sign_in import is_loopback

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Guard:
    """Stands before the pages, their WebSocket and the API. `origin` is the public address."""

    def __init__(self, app: ASGIApp, origin: str | None = None) -> None:
        self.app, self.origin = app, origin

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).setdefault("X-Frame-Options", "SAMEORIGIN")
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif not (refusal := self._refusal(scope)):
            await self.app(scope, receive, unframed)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if self.origin is None:
            # This holds whatever started the server, and whichever address it was given.
            ends = [scope.get("client"), scope.get("server")]
            proxied = any(name in headers for name in _PROXY_HEADERS)
            if proxied or not all(end and is_loopback(end[0]) for end in ends):
                return "Without sign-in, this app serves only the machine that it runs on."
        if self.origin and host == urlsplit(self.origin).netloc:
            own_origins = [self.origin]
        elif _names_loopback(host):
            own_origins = [f"http://{host}", f"https://{host}"]
        else:
            return "The Host header does not name this app."
        if any(origin.lower() not in own_origins for origin in headers.getlist("origin")):
            return "Requests from other sites are refused: the Origin header must match the Host."
        return ""


def _names_loopback(host: str) -> bool:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return False
    return parts.netloc == host and "@" not in host and is_loopback(parts.hostname or "")
