"""How the Team page's controls act, and report."""

from collections.abc import Callable

import streamlit as st

from bioid_app.web.session import Session
from bioid_core.support.errors import BioidError


def attempt(action: Callable[[], object], news: str) -> None:
    """As a button's callback, it acts on what was on the screen, not on what is there by now."""
    try:
        action()
    except BioidError as error:
        st.session_state["problem"] = str(error)
    else:
        st.session_state["news"] = news
        st.session_state["changes"] = st.session_state.get("changes", 0) + 1


def change(action: Callable[[], object], news: str) -> None:
    attempt(action, news)
    st.rerun()


def fresh(here: Session, key: str) -> str:
    """A widget with this key starts anew after each change, and in each project."""
    return f"{key} {here.project.id} {st.session_state.get('changes', 0)}"
