"""Who works on what, how well they agree, the projects, and who has access."""

import streamlit as st

from bioid_app.web import session
from bioid_app.web.team import access, agreement, projects, work

here = session.start("Team")
drawers = {"Work": work.draw, "Agreement": agreement.draw, "Projects": projects.draw}
if here.user.is_admin:
    drawers["Access"] = access.draw
tabs = st.tabs(list(drawers), key="team tab", on_change="rerun")
for tab, draw in zip(tabs, drawers.values(), strict=True):
    if tab.open:
        with tab:
            draw(here)
