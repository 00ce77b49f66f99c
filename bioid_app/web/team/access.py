"""Who may sign in, and the API's tokens."""

import streamlit as st

from bioid_app.access import tokens
from bioid_app.access.sign_in import FILE_NAME, read_sign_in
from bioid_app.access.users import colleagues
from bioid_app.web.buttons import change, fresh
from bioid_app.web.session import Session, plain


def draw(here: Session) -> None:
    listed = tokens.list_tokens(here.store, here.user)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.subheader("People", anchor=False)
        if sign_in := read_sign_in():
            roles = ["admin" if each in sign_in.admins else "curator" for each in sign_in.people]
            st.dataframe({"Email address": sign_in.people, "Role": roles})
            st.caption(f"To change the list, edit `{FILE_NAME}` in the server's data folder.")
        else:
            st.markdown(
                "Only this machine can reach the app, and whoever uses it is an admin. To share it "
                "with a group, set up sign-in as `docs/deployment.md` shows."
            )
    with right:
        st.subheader("API tokens", anchor=False)
        _new_token(here)
        if standing := [each for each in listed if not each.revoked_at]:
            for each in standing:
                _token_row(here, each)
        else:
            st.caption("No token is in use. Programs need one for the REST API under `/api`.")


def _new_token(here: Session) -> None:
    def create() -> None:
        unread[tokens.create_token(here.store, here.user, owner, label, admin=admin)] = label

    # A secret stays until it is put away, so that no later run of the page can swallow it.
    unread: dict[str, str] = st.session_state.setdefault(f"secrets {here.user.id}", {})
    people = colleagues(here.store)
    with (
        st.form(fresh("token"), border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        label = st.text_input("What it is for")
        owner = st.selectbox("In whose name", people, people.index(here.user.name))
        admin = st.checkbox("May adjudicate")
        if st.form_submit_button("Create token"):
            change(create)
    for secret, purpose in unread.items():
        advice = f"Copy the token for {plain(purpose)} now. It cannot be shown again later."
        st.success(advice, icon=":material/key:")
        st.code(secret, language=None)
    if unread:
        st.button("I have copied it", on_click=unread.clear)


def _token_row(here: Session, each: tokens.Token) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        about = f"{each.curator} · {'admin · ' * each.admin}{each.created_at:%Y-%m-%d}"
        st.text(f"{each.label} · {about}", width="stretch")
        if st.button("Revoke", key=f"revoke {each.id}"):
            change(
                lambda: tokens.revoke_token(here.store, here.user, each.id),
                f"Revoked {each.label}.",
            )
