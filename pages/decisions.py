"""The project's decisions: a table to filter and download, and the export."""

import io

import pandas as pd
import streamlit as st

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.exporting import decision_table
from bioid_app.exporting.decision_table import HEADERS, OUTCOMES, DecisionFilters
from bioid_app.web import session
from bioid_app.web.exports import export_menu
from bioid_core import formats
from bioid_core.support.wording import count

SHOWN = 1000
SHOWN_COLUMNS = (
    "Mention,Decision,Symbol,Family,Organism,Identifiers,Role,Kind,Article,Figure,How,Rank,Note,"
    "Curator,Time (UTC),Model"
).split(",")
VIEWS = {
    "present": "As they stand",
    "history": "With changed and undone ones",
    "retired": "On retired or merged IDs",
}

here = session.start("Decisions")
store, user, project = here.store, here.user, here.project
with session.progress_bar() as progress:
    kb = current_knowledge_base(progress)


def write_table() -> bytes:
    file = io.BytesIO()
    found = decision_table.decisions(store, user, project.id, filters)
    formats.write_table(HEADERS, (decision_table.row_of(each, kb) for each in found), "csv", file)
    return file.getvalue()


with here.toolbar:
    export_menu(here)
if not list(
    decision_table.decisions(store, user, project.id, DecisionFilters(with_history=True), 1)
):
    session.nothing_here("Nothing has been decided in this project yet.", "review", "Go to Review")

columns = st.columns([3, 3, 2, 3])
curators = decision_table.curators(store)
text = columns[0].text_input("Find", placeholder="Mention, symbol, ID, note or article")
outcomes = columns[1].multiselect(
    "Decision", OUTCOMES, format_func=OUTCOMES.__getitem__, placeholder="Any"
)
curator = columns[2].selectbox("Curator", curators, index=None, placeholder="Anyone")
view = columns[3].selectbox(
    "Show", VIEWS, format_func=VIEWS.__getitem__, key="show", bind="query-params"
)
filters = DecisionFilters(
    text=text,
    outcomes=tuple(outcomes),
    curator_id=curators[curator] if curator else None,
    with_history=view == "history",
    identifier_test=kb.is_retired if view == "retired" else None,
)
listed = list(decision_table.decisions(store, user, project.id, filters, SHOWN))
if view == "retired" and (
    hidden := decision_table.hidden_decisions(store, user, project.id, kb.is_retired)
):
    st.warning(
        f"Not shown: {count(hidden, 'decision')} on retired IDs by other curators in blind "
        "articles. An admin sees them, except in a caption that they have yet to read."
    )
if not listed:
    st.info("No decision matches these filters.")
    st.stop()
table = pd.DataFrame([decision_table.row_of(each, kb) for each in listed], columns=HEADERS)
selection = st.dataframe(
    table,
    hide_index=True,
    on_select="rerun",
    selection_mode="single-row",
    key=f"decisions {hash(tuple(each.decision.id for each in listed))}",
    height=min(460, 38 + 35 * len(listed)),
    column_order=[name for name in SHOWN_COLUMNS if name != "Family" or table[name].any()],
    placeholder="",
)
chosen = [listed[at] for at in selection["selection"]["rows"]]
with st.container(horizontal=True, vertical_alignment="center"):
    st.download_button(
        "Download this table", write_table, "decisions.csv", "text/csv", on_click="ignore"
    )
    if st.button("Open the ticked row in Review", disabled=not chosen):
        caption, start, end = chosen[0].decision.place
        session.go_to("review", article=chosen[0].article_id, caption=caption, start=start, end=end)
    more = f"The latest {SHOWN:,} decisions are shown; the download has all."
    st.caption(more if len(listed) == SHOWN else count(len(listed), "decision"))
