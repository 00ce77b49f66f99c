"""Starts the web server."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st

import bioid_app
from bioid_app.background import suggester
from bioid_app.resources import current_store
from bioid_core.errors import InputError


def options() -> dict[str, Any]:
    """What `st.App` is made with."""
    return {"lifespan": _lifespan}


def app_script() -> Path:
    """A wheel carries app.py inside the package; a checkout has it beside the package."""
    package = Path(bioid_app.__file__).parent
    return next(path for path in (package / "app.py", package.parent / "app.py") if path.exists())


def serve(host: str, port: int, *, open_browser: bool) -> None:
    from streamlit.web import cli

    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from error
    current_store()  # A database that cannot be used is reported here, not on a page.
    flags = [f"--server.address={host}", f"--server.port={port}"]
    cli.main(
        ["run", str(app_script()), *flags, *([] if open_browser else ["--server.headless=true"])]
    )


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    # Loads the models, and finishes any import that a crash interrupted.
    suggester.wake()
    yield
