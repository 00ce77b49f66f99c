"""What `streamlit run app.py` and `bioid app` start: navigation, access and theme."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from bioid_app.articles.resources import current_store
from bioid_app.web import buttons, identity, server, session

PAGES = {
    "": [
        ("add_captions", "Add captions", "add_circle"),
        ("review", "Review", "keyboard"),
        ("articles", "Articles", "library_books"),
        ("decisions", "Decisions", "table"),
        ("demo", "Demo", "present_to_all"),
    ],
    "Learning": [
        ("dashboard", "Dashboard", "monitoring"),
        ("models", "Models", "model_training"),
        ("evaluation", "Evaluation", "fact_check"),
    ],
    "Manage": [
        ("team", "Team", "groups"),
        ("adjudication", "Adjudication", "balance"),
        ("knowledge_base", "Knowledge base", "database"),
    ],
}


def main() -> None:
    st.set_page_config(page_title="BioID Curator", page_icon=session.ICON, layout="wide")
    st.logo(session.LOGO, size="large")
    st.html(session.STYLE)
    buttons.ignore_double_clicks()
    folder = Path(__file__).parent / "pages"
    pages = {
        section: [
            st.Page(folder / f"{name}.py", title=title, icon=f":material/{icon}:")
            for name, title, icon in listed
        ]
        for section, listed in PAGES.items()
    }
    with suppress(session.PageEnded), session.explained():
        page = st.navigation(pages, position="top" if identity.may_be_let_in() else "hidden")
        identity.current_user(current_store())  # No page runs before this, whatever it does first.
        page.run()


# Given a function, Streamlit does not serve the files in pages/ by itself, without `main`.
app = st.App(main, **server.options())
