"""Puts the API together, and turns errors into replies that name the cause."""

import logging
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from bioid_app.access.users import AccessError
from bioid_app.api.routes import router
from bioid_core.formats.characters import storable
from bioid_core.support.errors import BioidError, InputError


def create_api() -> FastAPI:
    api = FastAPI(
        title="BioID Curator",
        version=version("bioid-curator"),
        description="Offsets count Unicode code points, and an end is exclusive.",
        servers=[{"url": "/api"}],
        # These two pages would load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={BioidError: _refused, RequestValidationError: _malformed},
    )
    api.include_router(router)
    describe = api.openapi

    def openapi() -> dict[str, Any]:
        """An event's `type` has a default in Python, but a request must state it."""
        description = describe()
        for schema in description["components"]["schemas"].values():
            if "type" in schema.get("properties", {}) and "type" not in schema["required"]:
                schema["required"].append("type")
        return description

    api.openapi = openapi  # type: ignore[method-assign]
    return api


async def _refused(request: Request, error: BioidError) -> JSONResponse:
    if isinstance(error, AccessError | InputError):
        return _problem(403 if isinstance(error, AccessError) else 400, str(error))
    # The cause names the server's files and database, and the caller may have no token.
    logging.getLogger(__name__).warning("%s", error)
    reply = _problem(503, "The server cannot do this now; its log says why. Send it again later.")
    reply.headers["Retry-After"] = "1"
    return reply


async def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    faults = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()[:5]]
    if isinstance(error.body, bytes):
        faults.append('Send JSON, with the header "Content-Type: application/json".')
    return _problem(422, " ".join(faults))


def _problem(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": storable(detail[:2000])}, status)
