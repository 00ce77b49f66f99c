"""Who is at the browser."""

import logging
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from bioid_app.access import browsers
from bioid_app.access.browsers import Browser
from bioid_app.access.sign_in import read_sign_in
from bioid_app.access.users import (
    AccessError,
    User,
    allowed_user,
    colleagues,
    local_user,
    user_named,
)
from bioid_app.web.cookies import BROWSER_HEADER
from bioid_app.web.signing_in import FAILURE, FAILURES
from bioid_core.support.errors import BioidError
from db.store import Store

_POLL_SECONDS = 5


@dataclass(frozen=True)
class Stranger:
    refusal: str = ""
    """Empty for someone who has only to sign in."""


def this_browser(store: Store) -> Browser:
    return browsers.read_browser(store, st.context.headers.get(BROWSER_HEADER, ""))


def current_user(store: Store) -> User:
    """With sign-in, the script stops here for anyone who is not signed in and allowed."""
    if st.query_params.get("curator"):
        # Left in the address, it would undo a later choice at a reload, and go with a copied link.
        name, before = st.query_params.pop("curator"), this_browser(store).curator
        _take_name(store, name, user_named(store, before) if before else None)
    found = visitor(store)
    if isinstance(found, Stranger):
        _door(found.refusal)
    return found


def visitor(store: Store) -> User | Stranger:
    """Draws nothing."""
    try:
        sign_in = read_sign_in()
    except BioidError as error:
        logging.getLogger(__name__).error("%s", error)
        return Stranger("The sign-in settings cannot be read. The server's log says why.")
    browser = this_browser(store)
    if sign_in is None:
        if browser.curator:
            return user_named(store, browser.curator)
        user: User = st.session_state.get("user") or local_user(store)
        return user
    if (signed_in := st.user.get("is_logged_in")) is None:
        return Stranger("Sign-in was set up after the app had started. Restart the app.")
    if not (signed_in and browser.is_signed_in):
        return Stranger()
    email = st.user.get("email")
    verified = st.user.get("email_verified") in (True, "true")
    if not isinstance(email, str) or not (verified or sign_in.provider.trust_unverified_email):
        return Stranger("Your sign-in provider gave no verified email address for this account.")
    try:
        user = allowed_user(store, email)
    except AccessError as error:
        return Stranger(str(error))
    if browser.curator_id not in (None, user.id):  # The two cookies are of different sign-ins.
        return Stranger()
    browsers.remember(store, browser, curator_id=user.id)
    return user


def may_be_let_in() -> bool:
    """Whether to draw the menu. This is no access check."""
    return st.user.get("is_logged_in") is not False


def account_controls(store: Store, user: User) -> None:
    if user.listed:
        st.text(f"Signed in as {user.name} ({'admin' if user.is_admin else 'curator'})")
        st.button("Sign out", icon=":material/logout:", on_click=st.logout)
        return

    def rename() -> None:
        st.session_state["names typed"] = typed + 1
        _take_name(store, st.session_state.get(key, user.name), user)

    # The field starts anew each time, so it never shows a name that was refused or replaced.
    typed = st.session_state.get("names typed", 0)
    key = f"curator {user.id} {typed}"
    st.text_input(
        "Curator",
        user.name,
        key=key,
        help="Decisions made in this browser are stored under this name.",
        on_change=rename,
    )


def _take_name(store: Store, name: str, before: User | None) -> None:
    try:
        if read_sign_in():
            return
        known, user = colleagues(store), user_named(store, name)
        browsers.work_as(store, this_browser(store), user, before or user)
    except BioidError as error:
        st.session_state["problem"] = str(error)
        return
    st.session_state["user"] = user  # For a browser that keeps no cookies.
    if before and user != before:
        new = "" if user.name in known else ", a new curator"
        st.session_state["news"] = f"You now work as {user.name}{new}."


def _door(refusal: str = "") -> NoReturn:
    with st.container(horizontal_alignment="center"), st.container(border=True, width=440):
        st.title("BioID Curator", anchor=False)
        st.text(refusal or "Sign in to curate genes and proteins in figure captions.")
        if not refusal:
            if failure := FAILURES.get(st.query_params.get(FAILURE, "")):
                st.error(failure, icon=":material/error:")
            st.button("Sign in", type="primary", icon=":material/login:", on_click=st.login)
        elif st.user.get("is_logged_in"):
            st.button("Sign out", icon=":material/logout:", on_click=st.logout)
    _keep_talking()
    st.stop()


@st.fragment(run_every=_POLL_SECONDS)
def _keep_talking() -> None:
    """A tab is connected anew at its first message after another tab has signed in or out."""
