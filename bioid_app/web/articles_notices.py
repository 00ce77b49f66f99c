"""What the pages that add and list articles say about work in the background."""

import streamlit as st

from bioid_app.importing import awaited
from bioid_app.web import buttons
from bioid_app.web.session import Session, plain

_SHOWN = 5


def missing_images(here: Session) -> None:
    awaited.wake()
    messages, captions = awaited.failures(here.store, here.project.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        if not messages:
            return
        more = ["So do other articles."] * (len(messages) > _SHOWN)
        st.warning("  \n".join(map(plain, messages[:_SHOWN] + more)), icon=":material/hide_image:")
        if st.button("Try again"):
            buttons.change(lambda: awaited.try_again(here.store, captions), "Trying again.")
        if st.button("Do without"):
            buttons.change(lambda: awaited.give_up(here.store, captions))
