"""Each decision on a mention, in a table to filter and download."""

import io

import streamlit as st

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.exporting import decision_table
from bioid_app.exporting.decision_table import HEADERS, OUTCOMES, DecisionFilters
from bioid_app.web import buttons, session, tables
from bioid_app.web.session import Session
from bioid_core import formats
from bioid_core.formats.writers.writing import XLSX
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count

_SHOWN = 1000
_IN_FULL_ONLY = "Kind Start End Rank Model Role Variant Use".split()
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
    table = [dict(zip(HEADERS, decision_table.row_of(each, kb), strict=True)) for each in listed]
    key = f"decisions {hash(tuple(each.decision.id for each in listed))}"
    ticks = tables.ticked(table, key, lines=9, hidden=_IN_FULL_ONLY)
    chosen = [listed[at] for at in ticks]
    left, right = st.columns([1, 5])
    with left:
        if buttons.for_ticked("Open in Review", chosen, width="stretch"):
            place = dict(zip(("caption", "start", "end"), chosen[0].decision.place, strict=True))
            session.go_to("review", article=chosen[0].article_id, news="", **place)
    with right:
        more = f"The latest {_SHOWN:,} decisions are shown; the download has all."
        said = more if len(listed) == _SHOWN else f"{count(len(listed), 'decision')}."
        st.caption(
            tables.in_full(table[ticks[0]]) if ticks else f"{said} Tick a row to read all of it."
        )
