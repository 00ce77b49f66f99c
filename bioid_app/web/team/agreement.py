"""The blind share, and how well each pair of curators agrees."""

import pandas as pd
import streamlit as st

from bioid_app.articles import projects
from bioid_app.web import session
from bioid_app.web.buttons import change, fresh
from bioid_app.web.session import Session
from bioid_app.web.team.comparing import compared
from bioid_core.support.wording import count


def draw(here: Session) -> None:
    store, user, project, locked = here.store, here.user, here.project, not here.user.is_admin
    with st.container(horizontal=True, vertical_alignment="bottom"):
        percent = st.number_input(
            "Articles that go to two curators, blind to each other (%)",
            0.0,
            100.0,
            100 * project.blind_share,
            step=5.0,
            format="%g",
            disabled=locked,
            key=fresh(f"blind {project.blind_share}"),
            width=380,
        )
        if st.button("Save", disabled=locked, key=fresh("save share")):
            news = f"About {percent:g}% of the articles go to two curators."
            change(lambda: projects.set_blind_share(store, user, project.id, percent / 100), news)
        st.space("large")
        onwards = st.container(width="content")
    with compared(here) as found:
        label = f"Adjudicate {count(found.disputes, 'span')}"
        if found.disputes and onwards.button(label, type="primary", disabled=locked):
            session.go_to("adjudication")
        if not found.pairs:
            st.info(
                "Agreement is measured on captions that two curators have both marked complete, "
                "and there is none yet. Set a share above, or assign an article to two curators.",
                icon=":material/lightbulb:",
            )
            return
        measures = {"Span F1": "span_f1", "Same ID": "same_id", "Cohen's kappa": "kappa"}
        sizes = {"Articles": "articles", "Captions": "captions", "Spans both marked": "common"}
        st.dataframe(
            pd.DataFrame(
                {"Curators": " and ".join(pair.curators)}
                | {name: getattr(pair, field) for name, field in (sizes | measures).items()}
                for pair in found.pairs
            ),
            hide_index=True,
            placeholder="undefined",
            column_config={name: st.column_config.NumberColumn(format="%.3f") for name in measures},
        )
        st.caption(
            "On the captions that both marked complete, before adjudication. Span F1 needs the "
            "same start and end. Same ID and kappa are over the spans that both marked; a gene "
            "and its protein count as one ID. Both curators saw the same suggestions, so a "
            "mistake that both accept counts as agreement."
        )
