"""Lets a page show agreement at once, and count a large backlog afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from bioid_app.team.agreement import Agreement, agreement
from bioid_app.web.session import Session
from bioid_core.support.wording import count


@contextmanager
def compared(here: Session) -> Iterator[Agreement]:
    """The page is drawn again until every article is counted, so put this last."""
    found = agreement(here.store, here.project.id, seconds=0.2)
    bar = st.empty()
    if found.waiting:
        left = f"{count(found.waiting, 'article')} still to compare; these figures will change"
        bar.progress(1 - found.waiting / len(found.articles), left)
    yield found
    if found.waiting:
        agreement(here.store, here.project.id, seconds=2)
        st.rerun()
