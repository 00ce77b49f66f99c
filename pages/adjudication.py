"""Curators' disagreements side by side, for an admin to settle; and the rulings so far."""

from itertools import islice

import streamlit as st

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.team import disputes
from bioid_app.team.agreement import Agreement
from bioid_app.web import session
from bioid_app.web.team import dispute_html
from bioid_app.web.team.comparing import compared
from bioid_app.web.team.dispute_card import Card, undo_button
from bioid_core.support.wording import count

SHOWN = 8

here = session.start("Adjudication")
here.user.require_admin("adjudicate")
with session.progress_bar() as progress:
    kb = current_knowledge_base(progress)


def open_disputes(found: Agreement) -> None:
    # A select box keeps showing its old label, so the counts stand beside it.
    labels = {each.article_id: each.key for each in found.articles if each.disputes}
    sizes = {each.article_id: each.disputes for each in found.articles}
    if not labels:
        if not found.articles:
            message = "No article has had two curators yet. Set a blind share, or assign two."
            session.nothing_here(message, "team", "Open Team")
        if not found.waiting:
            st.success("No disagreement is open.", icon=":material/check_circle:")
        return
    if st.session_state.get("disputed article") not in labels:
        st.session_state["disputed article"] = next(iter(labels))
    with st.container(horizontal=True, vertical_alignment="center"):
        article_id = st.selectbox(
            "Article",
            list(labels),
            format_func=labels.__getitem__,
            key="disputed article",
            label_visibility="collapsed",
            width=340,
        )
        grouped = st.toggle("Settle alike places together", True)
        st.space("stretch")
        st.caption(
            f"{count(sizes[article_id], 'span')} here; {found.disputes:,} in "
            f"{count(len(labels), 'article')}, left out of exports and retraining until settled",
            width="content",
        )
    shown = disputes.docket(here.store, here.user, article_id, grouped=grouped)
    if shown.hidden:
        st.info(
            f"This article is read blind. Its {count(shown.hidden, 'disagreement')} will show "
            "here once you have finished it in Review, or it is assigned to two others.",
            icon=":material/visibility_off:",
        )
    for group in shown.groups[:SHOWN]:
        with st.container(border=True):
            Card(here, kb, shown, group).draw()
    if len(shown.groups) > SHOWN:
        st.caption(f"{len(shown.groups) - SHOWN:,} more will appear as you settle these.")


def rulings() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        find = st.text_input(
            "Find", placeholder="Find a name or an article", label_visibility="collapsed", width=340
        )
        grouped = st.toggle("Change alike places together", True)
    listing = f"rulings shown {here.project.id} {find}"
    most = st.session_state.get(listing, SHOWN)
    every = disputes.rulings(here.store, here.user, here.project.id, find, grouped=grouped)
    found = list(islice(every, most + 1))
    if not found:
        st.info("No ruling matches." if find.strip() else "This project has no ruling to show yet.")
    for shown, group in found[:most]:
        with st.container(border=True):
            Card(here, kb, shown, group).draw()
    if len(found) > most:
        st.button("Show more", on_click=st.session_state.update, args=({listing: 2 * most},))


st.html(dispute_html.STYLE)
undo_button(here)
open_tab, ruled_tab = st.tabs(["Disputes", "Rulings"], key="adjudication tab", on_change="rerun")
if ruled_tab.open:
    with ruled_tab:
        rulings()
else:
    with open_tab, compared(here) as agreement:
        open_disputes(agreement)
