"""How far the project has come, and how well the suggestions serve its curators."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from bioid_app.articles.resources import current_knowledge_base
from bioid_app.learning import charts
from bioid_app.learning.insights import insights
from bioid_app.web import session, tables

here = session.start("Dashboard")
only_random = here.toolbar.toggle(
    "Judge models on random items only",
    help="Review asks about doubtful genes first. What the queue drew at random "
    "shows acceptance and calibration without that bias.",
)
with session.progress_bar() as progress:
    kb = current_knowledge_base(progress)
exact = st.session_state.get("dashboard_exact", False)
found = insights(here.store, kb, here.user, here.project.id, only_random=only_random, exact=exact)
if found is None:
    session.nothing_here(
        "This project has no decisions yet. Check a few genes in Review, and this page shows "
        "your progress and how often the suggestions were right.",
        "review",
        "Review",
    )

NO_LINKS = (
    "No mention has been linked in a random item yet. Choose the random order in Review."
    if only_random
    else "Appears once a mention is linked in Review."
)


def panel(title: str, about: str, table: pd.DataFrame, draw: Callable[..., Any], none: str) -> None:
    st.markdown(f"**{title}**", help=about)
    if table.empty:
        st.caption(none)
    else:
        st.plotly_chart(draw(table), key=title, config={"displayModeBar": False})


def names(title: str, about: str, table: pd.DataFrame, none: str) -> None:
    st.markdown(f"**{title}**", help=about)
    if table.empty:
        st.caption(none)
    else:
        tables.show(table.to_dict("records"), lines=7, room=0.48)


def figure(name: str, style: str) -> str:
    return format(found.overall[name], style) if found and name in found.overall else "–"


totals = found.totals
headline = {
    "Complete captions": f"{totals.complete:,} / {totals.captions:,}",
    "Complete articles": f"{totals.complete_articles:,} / {totals.articles:,}",
    "Decided mentions": f"{totals.mentions:,}",
    "Decisions an hour": figure("decisions_an_hour", ",.0f"),
    "Top-1 acceptance": figure("top1", ".0%"),
    "Top-5 acceptance": figure("top5", ".0%"),
}
with st.container(horizontal=True, horizontal_alignment="distribute", border=True):
    for label, value in headline.items():
        st.metric(label, value, width="content")
if note := totals.unsettled_note():
    st.caption(note)
if found.share < 1 or exact:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Read every decision (slower)", key="dashboard_exact")
        if found.share < 1:
            st.caption(f"Rates, charts and names are estimated from an even {found.share:.1%}.")

errors = found.errors
estimated, audit = errors.estimated_rate, errors.audited
with st.container(horizontal=True, horizontal_alignment="distribute", border=True):
    st.metric(
        "Errors in what is undecided",
        f"about {errors.undecided:,.0f}",
        help="Estimated for the mentions that nobody has decided, and for genes that were nearly "
        "suggested.",
        width="content",
    )
    st.metric("Accepted in bulk", f"{errors.accepted:,}", width="content")
    st.metric(
        "Estimated errors in those",
        "–" if estimated is None else f"{estimated * errors.accepted:,.0f} ({estimated:.1%})",
        help="As estimated when they were accepted.",
        width="content",
    )
    st.metric(
        f"Audited: {audit.wrong:,} of {audit.checked:,} wrong" if audit else "Audited errors",
        f"{audit.rate:.1%} ({audit.low:.1%} to {audit.high:.1%})" if audit else "–",
        help="In the audited articles, with its 95% interval. An article weighs as much as it has "
        "mentions. Review offers an audit once mentions are accepted in bulk.",
        width="content",
    )

left, middle, right = st.columns(3, border=True)
with left:
    panel(
        "Complete captions",
        "Times are UTC. The dotted line is the size of the project.",
        found.progress,
        lambda table: charts.progress(table, totals.captions),
        "Appears once a caption is marked complete.",
    )
with middle:
    panel(
        "An hour of review",
        "A wait of over two minutes counts as two. A decision settles a name's other mentions too.",
        found.pace,
        charts.pace,
        "Appears after two minutes in Review; imported decisions have no time.",
    )
with right:
    panel(
        "Acceptance over time",
        "Of the mentions linked directly: how often to the first candidate or the suggested "
        "family, and how often to any of the five.",
        found.over_time,
        charts.acceptance_over_time,
        NO_LINKS,
    )

left, right = st.columns(2, border=True)
with left:
    panel(
        "Acceptance by model version",
        "Each version met other captions. The Models page compares versions on the same ones.",
        found.by_model,
        charts.acceptance_by_model,
        NO_LINKS,
    )
with right:
    panel(
        "Calibration",
        "On the dotted line, a suggestion scored 80% is taken 80% of the time.",
        found.calibration,
        charts.calibration,
        NO_LINKS,
    )

left, right = st.columns(2, border=True)
with left:
    names(
        "Names most corrected",
        "Given another answer than the suggested one, rejected, or added by hand.",
        found.corrected,
        "No suggestion has been corrected.",
    )
with right:
    names(
        "Names missing from the knowledge base",
        "Add them on the Knowledge base page, under “The lab's names”, or update the organism.",
        found.missing,
        "The knowledge base has every name that was searched for.",
    )
