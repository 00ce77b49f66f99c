"""Each decision on a mention, in a table to filter and download."""

import io

import pandas as pd
import streamlit as st

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.exporting import decision_table
from bioid_app.exporting.decision_table import HEADERS, OUTCOMES, DecisionFilters
from bioid_app.web import buttons, session
from bioid_app.web.session import Session
from bioid_core import formats
from bioid_core.formats.writers.writing import XLSX
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count

_SHOWN = 1000
_SHOWN_COLUMNS = (
    "Mention,Decision,Symbol,Family,Organism,Identifiers,Role,Variant,Use,Kind,Article,Figure,"
    "How,Rank,Note,Curator,Time (UTC),Model"
).split(",")
_RARE = ("Family", "Variant", "Use")
_VIEWS = {
    "present": "As they stand",
    "history": "With changed and undone ones",
    "retired": "On retired or merged IDs",
}


def draw(here: Session) -> None:
    store, user, project, kb = here.store, here.user, here.project, current_knowledge_base()
    if not any(
        decision_table.decisions(store, user, project.id, DecisionFilters(with_history=True), 1)
    ):
        message = "Nothing has been decided in this project yet."
        session.nothing_here(message, "review", "Go to Review")
    columns = st.columns([3, 2, 2, 3, 2], vertical_alignment="bottom")
    curators = decision_table.curators(store)
    text = columns[0].text_input("Find", placeholder="Mention, symbol, ID, note or article")
    outcomes = columns[1].multiselect(
        "Decision", OUTCOMES, format_func=OUTCOMES.__getitem__, placeholder="Any"
    )
    curator = columns[2].selectbox("Curator", curators, index=None, placeholder="Anyone")
    view = columns[3].selectbox(
        "Show", _VIEWS, format_func=_VIEWS.__getitem__, key="show", bind="query-params"
    )
    filters = DecisionFilters(
        text=text,
        outcomes=tuple(outcomes),
        curator_id=curators[curator] if curator else None,
        with_history=view == "history",
        identifier_test=kb.is_retired if view == "retired" else None,
    )
    listed = list(decision_table.decisions(store, user, project.id, filters, _SHOWN))

    def write() -> bytes:
        if not listed:
            raise InputError("No decision matches these filters, so there is nothing to download.")
        found = decision_table.decisions(store, user, project.id, filters)
        rows = (decision_table.row_of(each, kb) for each in found)
        formats.write_table(HEADERS, rows, "xlsx", file := io.BytesIO())
        return file.getvalue()

    with columns[4]:
        buttons.download("Download this table", write, "decisions.xlsx", XLSX, width="stretch")
    if view == "retired" and (
        hidden := decision_table.hidden_decisions(store, user, project.id, kb.is_retired)
    ):
        st.warning(
            f"Not shown: {count(hidden, 'decision')} on retired IDs by other curators in blind "
            "articles. An admin sees them, except in an article that they may still have to read."
        )
    if not listed:
        st.info("No decision matches these filters.")
        return
    table = pd.DataFrame([decision_table.row_of(each, kb) for each in listed], columns=HEADERS)
    selection = st.dataframe(
        table,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
        key=f"decisions {hash(tuple(each.decision.id for each in listed))}",
        height=min(388, 38 + 35 * len(listed)),
        column_order=[name for name in _SHOWN_COLUMNS if name not in _RARE or table[name].any()],
        placeholder="",
    )
    chosen = [listed[at] for at in selection["selection"]["rows"]]
    with st.container(horizontal=True, vertical_alignment="center"):
        if buttons.for_ticked("Open the ticked row in Review", chosen):
            place = dict(zip(("caption", "start", "end"), chosen[0].decision.place, strict=True))
            session.go_to("review", article=chosen[0].article_id, news="", **place)
        more = f"The latest {_SHOWN:,} decisions are shown; the download has all."
        st.caption(more if len(listed) == _SHOWN else count(len(listed), "decision"))
