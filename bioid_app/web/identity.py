"""Who is at the browser."""

import logging
from typing import NoReturn

import streamlit as st

from bioid_app.access.sign_in import read_sign_in
from bioid_app.access.users import AccessError, User, allowed_user, local_user, remember_local_user
from bioid_core.support.errors import BioidError
from db.store import Store


def current_user(store: Store) -> User:
    """With sign-in, the script stops here for anyone who is not signed in and allowed."""
    try:
        sign_in = read_sign_in()
    except BioidError as error:
        logging.getLogger(__name__).error("%s", error)
        _door("The sign-in settings cannot be read. The server's log says why.")
    if sign_in is None:
        if "user" not in st.session_state:
            st.session_state["user"] = local_user(store, st.query_params.get("curator"))
        user: User = st.session_state["user"]
        return user
    if (signed_in := st.user.get("is_logged_in")) is None:
        _door("Sign-in was set up after the app had started. Restart the app.")
    if not signed_in:
        _door()
    email = st.user.get("email")
    verified = st.user.get("email_verified") in (True, "true")
    if not isinstance(email, str) or not (verified or sign_in.provider.trust_unverified_email):
        _door("Your sign-in provider gave no verified email address for this account.")
    try:
        return allowed_user(store, email)
    except AccessError as error:
        _door(str(error))


def may_be_let_in() -> bool:
    """Whether to draw the menu. This is no access check."""
    return st.user.get("is_logged_in") is not False


def account_controls(store: Store, user: User) -> None:
    if user.listed:
        st.text(f"Signed in as {user.name} ({'admin' if user.is_admin else 'curator'})")
        st.button("Sign out", icon=":material/logout:", on_click=st.logout)
    elif (name := st.text_input("Curator", user.name)) != user.name:
        st.session_state["user"] = remember_local_user(store, name)
        st.rerun()


def _door(refusal: str = "") -> NoReturn:
    with st.container(horizontal_alignment="center"), st.container(border=True, width=440):
        st.title("BioID Curator", anchor=False)
        st.text(refusal or "Sign in to curate genes and proteins in figure captions.")
        if not refusal:
            st.button("Sign in", type="primary", icon=":material/login:", on_click=st.login)
        elif st.user.get("is_logged_in"):
            st.button("Sign out", icon=":material/logout:", on_click=st.logout)
    st.stop()
