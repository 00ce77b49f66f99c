"""What the project has settled: its gene table, each decision, and the exports."""

import streamlit as st

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.web import session
from bioid_app.web.decisions import export, genes, mentions

here = session.start("Decisions")
with session.progress_bar() as progress:
    current_knowledge_base(progress)
drawers = {"Genes": genes.draw, "Mentions": mentions.draw, "Export": export.draw}
if "show" in st.query_params:  # A link to one view of the decisions.
    st.session_state.setdefault("decisions tab", "Mentions")
tabs = st.tabs(list(drawers), key="decisions tab", on_change="rerun")
for tab, draw in zip(tabs, drawers.values(), strict=True):
    if tab.open:
        with tab, session.explained():
            draw(here)
