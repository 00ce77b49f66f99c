"""Serves the figures' images. Where there is sign-in, `SigningIn` stands before this address."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from bioid_app.articles.images import image_path
from bioid_core.formats.files.images import MEDIA_TYPE, small_copy
from bioid_core.support.errors import InputError

ADDRESS = "/figures"

_HEADERS = {
    # A file is named by its content, so it never changes. No proxy may keep it for others.
    "Cache-Control": "private, max-age=31536000, immutable",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def route() -> Route:
    return Route(f"{ADDRESS}/{{name:path}}", _image)


def _image(request: Request) -> Response:
    if (path := image_path(request.path_params["name"])) is None:
        return PlainTextResponse("There is no such image.", 404)
    if "small" in request.query_params:
        with suppress(InputError):  # A browser may still show a part of a damaged one.
            return Response(small_copy(path.read_bytes()), headers=_HEADERS, media_type=MEDIA_TYPE)
    return FileResponse(path, media_type=MEDIA_TYPE, headers=_HEADERS)
