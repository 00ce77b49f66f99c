"""What a request passes before any route sees it: the token first, then the size of its body."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.types import Message

from bioid_app.access.tokens import token_user
from bioid_app.access.users import AccessError, User
from bioid_app.articles.resources import current_store
from bioid_core.formats.limits import MIB

MAX_JSON = 4 * MIB
MAX_FILE = 32 * MIB

bearer = HTTPBearer(auto_error=False, description="A token from `bioid token create`.")


class GatedRoute(APIRoute):
    """FastAPI reads a body before it asks for dependencies, so these checks cannot be ones."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        limit = MAX_JSON if self.body_field else MAX_FILE

        async def gated(request: Request) -> Response:
            request.state.user = await _authenticate(request)
            return await handle(_limited(request, limit))

        return gated


async def _authenticate(request: Request) -> User:
    cause = 'Send a token in the header "Authorization: Bearer TOKEN".'
    if given := await bearer(request):
        try:
            return await run_in_threadpool(lambda: token_user(current_store(), given.credentials))
        except AccessError as error:
            cause = str(error)
    raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


def _limited(request: Request, limit: int) -> Request:
    too_large = HTTPException(413, f"The body is over {limit // MIB} MB. Send it in parts.")
    stated = request.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > limit:
        raise too_large
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise too_large
        return message

    return Request(request.scope, receive)


async def _caller(request: Request) -> User:
    user: User = request.state.user
    return user


Caller = Annotated[User, Depends(_caller)]
