"""Starts the web server."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount

import bioid_app
import bioid_core
from bioid_app.access.sign_in import FILE_NAME, SignIn, is_loopback, read_sign_in
from bioid_app.api.application import create_api
from bioid_app.articles.resources import current_store
from bioid_app.backups.running import serving
from bioid_app.importing import awaited
from bioid_app.learning import automatic, lineage
from bioid_app.suggesting.background import suggester
from bioid_app.web import desk, figures
from bioid_app.web.cookies import BrowserCookie
from bioid_app.web.desk.routes import routes
from bioid_app.web.guard import Guard
from bioid_app.web.signing_in import SigningIn
from bioid_core.kb.index.early_indexing import index_meanwhile
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.home import home

_when_ready: list[threading.Timer] = []


def options() -> dict[str, Any]:
    """What `st.App` is made with. Every way of starting the app comes through here."""
    try:
        # Streamlit knows no address where another server runs the app; the guard still holds.
        address = st.get_option("server.address")
        sign_in = _sign_in_for("127.0.0.1" if address is None else address)
        secrets = sign_in and {"auth": sign_in.streamlit_secrets()}
    except BioidError as error:
        print(f"bioid: {error}", file=sys.stderr)
        sys.exit(2)
    index_meanwhile()
    middleware = [
        Middleware(Guard, origin=sign_in.origin if sign_in else None),
        Middleware(BrowserCookie, sign_in),
    ]
    if sign_in:
        middleware.append(Middleware(SigningIn, sign_in))
    return {
        "lifespan": _lifespan,
        "routes": [Mount("/api", create_api()), *desk.files(), *routes(), figures.route()],
        "middleware": middleware,
        "secrets": secrets,
    }


def app_script() -> Path:
    """A wheel carries app.py inside the package; a checkout has it beside the package."""
    package = Path(bioid_app.__file__).parent
    return next(path for path in (package / "app.py", package.parent / "app.py") if path.exists())


def serve(host: str, port: int, *, open_browser: bool) -> None:
    from streamlit.web import cli

    sign_in = _sign_in_for(host)
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from error
    with serving():
        current_store()  # A database that cannot be used is reported here, not on a page.
    url = sign_in.origin if sign_in else f"http://{f'[{host}]' if ':' in host else host}:{port}"
    if open_browser and _has_screen():
        _when_ready.append(threading.Timer(0.3, webbrowser.open, [url]))
    print(f"BioID Curator is at {url}\nIts data are in {home()}", file=sys.stderr, flush=True)
    with suppress(BioidError):  # The pages report a model that cannot be read.
        if advice := lineage.upgrade_advice():
            print(f"{advice} See the Models page.", file=sys.stderr, flush=True)
    flags = [f"--server.address={host}", f"--server.port={port}", "--server.headless=true"]
    cli.main(["run", str(app_script()), *flags, "--logger.hideWelcomeMessage=true"])


def _sign_in_for(host: str) -> SignIn | None:
    sign_in = read_sign_in()
    if sign_in is None and not is_loopback(host):
        raise BioidError(
            f'The address "{host}" would let other machines in, and sign-in is not set up. '
            f"Use 127.0.0.1, or write {home() / FILE_NAME} as docs/deployment.md shows."
        )
    return sign_in


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _warm_up() -> None:
    """Beside the server, since importing torch would keep the first page waiting."""
    bioid_core.tune_process()
    suggester.wake()  # Loads the models, and finishes any import that a crash interrupted.
    awaited.wake()  # Likewise the figures' images.
    automatic.watch()
    for needed_soon in ("pandas", "bioid_core.formats.pdf"):
        import_module(needed_soon)


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    with serving():
        threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
        while _when_ready:
            _when_ready.pop().start()
        yield
