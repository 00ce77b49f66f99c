"""Mounts the components that run in the browser: the desk, its courier and the demo."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from bioid_app.review.view import Json

# There is no build step: a component's files are joined into one module.
_SCRIPTS = {
    "desk": "dom outbox article spans decisions captions reading panel picker live dialogs "
    "commands desk",
    "courier": "dom outbox courier",
    "demo": "dom captions demo",
}


def mount(name: str, data: Json, receive: Callable[[Any], None] = lambda message: None) -> None:
    """`receive` gets the script's message before the run that sends the next `data`."""

    def on_message() -> None:
        if message := st.session_state[name].get("message"):
            receive(message)

    component = st.components.v2.component(
        f"bioid_{name}",
        html='<div class="bd"></div>',
        css=_read("courier.css" if name == "courier" else "desk.css"),
        js="\n".join(_read(f"{script}.js") for script in _SCRIPTS[name].split()),
        isolate_styles=False,
    )
    component(key=name, data=data, on_message_change=on_message)


@cache
def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
