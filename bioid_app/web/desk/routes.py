"""The routes that the desk's scripts call, under the browser's cookie.

`Guard` stands before them, and refuses other sites. A request names the store and curator that it
was written for, so that nothing is stored under a name that another tab has changed to.
"""

import logging
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bioid_app.access import browsers
from bioid_app.access.sign_in import read_sign_in
from bioid_app.access.users import AccessError, User, local_user, user_named
from bioid_app.articles import projects
from bioid_app.articles.resources import current_store
from bioid_app.review.events import Number
from bioid_app.review.serving import demo, inbox, moves, questions, view
from bioid_app.review.serving.desks import AtArticle, Caller, Json
from bioid_app.suggesting.background import suggester
from bioid_app.web.cookies import BROWSER_HEADER
from bioid_core.formats.characters import storable
from bioid_core.formats.files.images import MEDIA_TYPE
from bioid_core.formats.limits import MIB
from bioid_core.support.errors import BioidError, InputError

_LARGEST_BODY = 25 * MIB


class _Page(BaseModel):
    project: Number


def routes() -> list[Route]:
    def of_desk(name: str, shape: type[BaseModel], work: Callable[[Caller, Any], Any]) -> Route:
        return _route(
            name, lambda asked, body: work(_caller(asked), shape.model_validate_json(body))
        )

    return [
        of_desk("save", inbox.Unsent, inbox.save),
        of_desk("move", moves.Move, moves.move),
        of_desk("view", view.Look, view.view),
        of_desk("ask", questions.Question, questions.answer),
        of_desk("table", AtArticle, view.gene_table),
        _route("page", _page),
        _route("image", _demo_image, "GET"),
    ]


def page_state(browser_id: str, project_id: int) -> str:
    """It changes when a page's head is no longer true."""
    store = current_store()
    try:
        user = _user(browser_id)
    except AccessError:
        return ""
    project = [each for each in projects.all_projects(store) if each.id == project_id]
    return repr((user, browsers.read_browser(store, browser_id).project_id, project))


def _route(name: str, work: Callable[[Request, bytes], Any], method: str = "POST") -> Route:
    async def endpoint(request: Request) -> Response:
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > _LARGEST_BODY:
                    return _error(413, f"The request is over {_LARGEST_BODY // MIB} MB.")
        except ClientDisconnect:
            return _error(400, "The request broke off.")
        return await run_in_threadpool(_respond, work, request, bytes(body))

    return Route(f"/desk/{name}", endpoint, methods=[method])


def _respond(work: Callable[[Request, bytes], Any], request: Request, body: bytes) -> Response:
    try:
        result = work(request, body)
    except ValidationError:
        return _error(422, "The server cannot read this request. Reload the page.")
    except BioidError as error:
        status = {AccessError: 403, InputError: 400}.get(type(error), 503)
        return _error(status, str(error))
    except Exception:
        logging.getLogger(__name__).exception("The desk's request failed")
        return _error(500, "Something went wrong. The terminal that runs the app has the details.")
    response = result if isinstance(result, Response) else None
    response = response or (Response if isinstance(result, bytes) else JSONResponse)(result)
    response.headers["Cache-Control"] = "no-store"
    return response


def _error(status: int, cause: str) -> Response:
    return JSONResponse({"error": storable(cause)}, status)


def _user(browser_id: str) -> User:
    store = current_store()
    if not browser_id:
        raise AccessError("The desk needs this app's cookie. Allow cookies, and reload the page.")
    if read_sign_in():
        return browsers.signed_in_user(store, browser_id)
    name = browsers.read_browser(store, browser_id).curator
    return user_named(store, name) if name else local_user(store)


def _caller(request: Request) -> Caller:
    browser_id, scope = request.headers[BROWSER_HEADER], request.query_params.get("scope", "")
    own = Caller(current_store(), _user(browser_id))
    if caller := own if own.scope == scope else demo.visitor(browser_id, scope):
        return caller
    raise AccessError("This page was opened for another curator, or its demo has ended. Reload it.")


def _page(request: Request, body: bytes) -> Json:
    state = page_state(request.headers[BROWSER_HEADER], _Page.model_validate_json(body).project)
    job = suggester.state
    return {"state": state, "job": state and (job.step, job.share, job.error)}


def _demo_image(request: Request, body: bytes) -> Response:
    images = {str(at): image for at, image in _caller(request).images.items()}
    if (image := images.get(request.query_params.get("caption", ""))) is None:
        raise InputError("There is no such image.")
    return Response(image, media_type=MEDIA_TYPE)
