"""Buttons that use what is typed, and act once.

A field reaches the server when it loses the focus, just before the click that took the focus away.
So a button reads its fields in the run of its click. Its key, its place and whether it is enabled
must not depend on what is typed, or it would change under the pointer.
"""

import secrets
from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import Any

import streamlit as st

from bioid_core.support.errors import BioidError

# By the second click of a double click, another button may lie under the pointer.
_SINGLE_CLICKS = """
<style>
[data-testid="stLayoutWrapper"]:has(> [class*="st-key-unseen-"]) { display: none; }
</style>
<script>
window.bioidSingleClicks ??= (event) => {
  if (event.detail > 1 && event.target.closest?.('[data-testid^="stBaseButton"]')) {
    event.stopPropagation();
  }
};
document.addEventListener("click", window.bioidSingleClicks, true);
</script>
"""
_SAVE_FILE = """
<script>
(function save(tries) {
  const button = document.querySelector(".st-key-KEY button:enabled");
  if (!button) {
    if (tries) setTimeout(save, 50, tries - 1);
  } else if (window.bioidSaved !== "KEY") {
    window.bioidSaved = "KEY";
    button.click();
  }
})(600);
</script>
"""


@dataclass
class _Changes:
    count: int = 0


def ignore_double_clicks() -> None:
    """On every button of the page."""
    with st.container(key="unseen-clicks"):
        st.html(_SINGLE_CLICKS, unsafe_allow_javascript=True)


def fresh(key: str) -> str:
    """A widget with this key starts anew after each change, and in each project.

    A second press of a button or form with the earlier key finds nothing to act on.
    """
    return f"{key} {st.session_state.get('project_id')} {_changes().count}"


def attempt(action: Callable[[], object], news: str = "") -> None:
    """As a button's callback, it acts on what was on the screen, not on what is there by now."""
    # A newer click ends a run at its next use of Streamlit, so the count must not need one.
    changes = _changes()
    try:
        action()
    except BioidError as error:
        st.session_state["problem"] = str(error)
    else:
        changes.count += 1
        st.session_state["news"] = news


def change(action: Callable[[], object], news: str = "") -> None:
    """Act, and draw the page anew with the news or the problem."""
    attempt(action, news)
    st.rerun()


def for_ticked(label: str, ticked: Sized, lacking: str = "Tick a row first.", **look: Any) -> bool:
    """Whether it was pressed with some rows ticked. A disabled one would miss a quick click."""
    if (is_pressed := st.button(label, **look)) and not ticked:
        st.toast(lacking, icon=":material/info:")
    return is_pressed and bool(ticked)


def download(
    label: str, write: Callable[[], bytes], name: str, media_type: str | None = None, **look: Any
) -> None:
    """Streamlit's own button gives the file of the run before the click, or none."""
    if st.button(label, **look):
        with st.spinner("Writing the file"):
            content = write()
        key = f"unseen-{secrets.token_hex(8)}"
        with st.container(key=key):
            st.download_button("Save", content, name, media_type, key=f"{key}!", on_click="ignore")
            st.html(_SAVE_FILE.replace("KEY", key), unsafe_allow_javascript=True)


def _changes() -> _Changes:
    changes: _Changes = st.session_state.setdefault("changes", _Changes())
    return changes
