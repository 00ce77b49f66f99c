"""Puts the scripts on a page. From there on they talk to `routes`, not to Streamlit."""

import hashlib
import mimetypes
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

_FOLDER = Path(__file__).parent

# The page's own buttons share a line with the desk's head. Only a screen reader gives its title.
_WHOLE_WINDOW = """<style>
[data-testid="stMain"] [data-testid="stMainBlockContainer"] {
  padding: 3.75rem 1rem 0; max-width: none; }
[data-testid="stMainBlockContainer"] > div { gap: 0; }
.st-key-page-head { position: fixed; top: 3.75rem; right: 1rem; z-index: 1; width: auto !important;
  height: 2.5rem; flex-wrap: nowrap; gap: 0; }
.st-key-page-head :has(> h1) { position: absolute; clip-path: inset(50%); pointer-events: none; }
.st-key-page-head button { min-height: 2rem; max-width: 13rem; padding: 0 0.5rem; border: 0; }
.st-key-page-head button p { font-size: 0.86rem; }
/* The foot of the list of genes is the one place with nothing to read or press at first. */
body > [data-testid="stToastContainer"] { left: 0; right: auto; }
body [data-testid="stToast"] { width: 18vw; margin-inline: 1.2rem; padding: 0.6rem; }
</style>"""


def files() -> list[Mount]:
    """The routes from which browsers load the modules and style sheets, as they lie here."""
    # Windows' registry may call them plain text, which no browser runs as a module.
    mimetypes.add_type("text/javascript", ".js")
    return [
        Mount(f"{_address()}/{name}", StaticFiles(directory=_FOLDER / name))
        for name in ("scripts", "styles")
    ]


def show(key: str, **data: object) -> None:
    """The desk itself, which takes the rest of the window."""
    st.html(_WHOLE_WINDOW)
    mount("desk", key, **data)


def mount(module: str, key: str = "", **data: object) -> None:
    """The module's default export is called with `data`. It may ask for the page to run again."""
    component = st.components.v2.component(
        f"bioid_{module}",
        # Streamlit runs this as a blob, in which only a full address can be imported.
        js=f"""const module = await import(location.origin + "{_address()}/scripts/{module}.js");
            export default module.default;""",
        isolate_styles=False,
    )
    component(key=key or module, data=data, on_outdated_change=lambda: None)


@cache
def _address() -> str:
    """It changes with the files, so that no browser mixes cached ones with a newer release's."""
    paths = sorted([*_FOLDER.rglob("*.js"), *_FOLDER.rglob("*.css")])
    return f"/desk/{hashlib.sha256(b''.join(map(Path.read_bytes, paths))).hexdigest()[:12]}"
