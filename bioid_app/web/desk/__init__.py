"""Mounts the components that run in the browser: the desk, the resender and the demo."""

import hashlib
import mimetypes
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from bioid_app.access.users import User
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.review.inbox import Inbox
from bioid_app.review.view import Json
from db.store import Store

_FOLDER = Path(__file__).parent
_DESK_STYLES = "base frame captions panel dialogs"
# Each component's module, and its style sheets.
_COMPONENTS = {
    "desk": ("desk", _DESK_STYLES),
    "demo": ("desk", f"{_DESK_STYLES} demo"),
    "resender": ("resender", "resender"),
}


def scripts() -> Mount:
    """The route from which browsers load the modules, as they lie here."""
    # Windows' registry may call them plain text, which no browser runs as a module.
    mimetypes.add_type("text/javascript", ".js")
    return Mount(_address(), StaticFiles(directory=_FOLDER / "scripts"))


@st.fragment
def resend_unsaved(store: Store, user: User) -> None:
    """Decisions that were unsaved when their desk was closed are delivered from any page."""
    inbox = st.session_state.setdefault(f"inbox {user.id}", Inbox(store, user))
    mount("resender", inbox.view(), lambda sent: inbox.receive(current_knowledge_base(), sent))


def mount(name: str, data: Json, receive: Callable[[Any], None] = lambda message: None) -> None:
    """`receive` gets the script's message before the run that sends the next `data`."""

    def on_message() -> None:
        # A change of page wipes the state. The browser then sends the message again.
        if message := st.session_state.get(name, {}).get("message"):
            receive(message)

    module, styles = _COMPONENTS[name]
    component = st.components.v2.component(
        f"bioid_{name}",
        html='<div class="bd"></div>',
        css=_styles(styles),
        # Streamlit runs this as a blob, in which only a full address can be imported.
        js=f"""const module = await import(location.origin + "{_address()}/{module}.js");
            export default module.default;""",
        isolate_styles=False,
    )
    component(key=name, data=data, on_message_change=on_message)


@cache
def _address() -> str:
    """It changes with the modules, so that no browser mixes cached ones with a newer release's."""
    sources = b"".join(path.read_bytes() for path in sorted(_FOLDER.rglob("*.js")))
    return f"/desk/{hashlib.sha256(sources).hexdigest()[:12]}"


@cache
def _styles(names: str) -> str:
    sheets = (_FOLDER / "styles" / f"{name}.css" for name in names.split())
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
