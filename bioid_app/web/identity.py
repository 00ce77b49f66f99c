"""Who is at the browser."""

import streamlit as st

from bioid_app.access import User, local_user, remember_local_user
from db.store import Store


def current_user(store: Store) -> User:
    if "user" not in st.session_state:
        st.session_state["user"] = local_user(store, st.query_params.get("curator"))
    user: User = st.session_state["user"]
    return user


def account_controls(store: Store, user: User) -> None:
    if (name := st.text_input("Curator", user.name)) != user.name:
        st.session_state["user"] = remember_local_user(store, name)
        st.rerun()
