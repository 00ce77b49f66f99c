"""The desk on any paper or caption, in type for a projector. Nothing is stored."""

from dataclasses import replace

import streamlit as st

from bioid_app.importing.examples import example_articles
from bioid_app.review.serving.demo import Exhibit
from bioid_app.web import desk, identity, session
from bioid_core import formats
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article

here = session.start("Demo")
pipeline = session.models()


def show(exhibit: Exhibit) -> None:
    visit = exhibit.visit(identity.this_browser(here.store).id)
    st.session_state["demo visit"] = visit, exhibit.project_id


@st.cache_resource(show_spinner=False)
def example(at: int) -> Exhibit:
    """Under another model, the desk makes its copy's suggestions anew."""
    return Exhibit(pipeline, example_articles()[at])


def next_example() -> None:
    at = st.session_state.get("demo example", 0) + 1
    st.session_state["demo example"] = at % len(example_articles())
    st.session_state.pop("demo visit", None)


def show_own(articles: list[Article]) -> None:
    if not (articles := [each for each in articles if each.captions]):
        raise InputError("No figure caption was found in that.")
    if len(articles) > 1:
        st.session_state["news"] = f"That holds {len(articles):,} articles. This is the first."
    with st.spinner("Finding the genes"):
        show(Exhibit(pipeline, articles[0]))
    st.rerun()


@st.dialog("Your own caption or paper", width="medium")
def own_text() -> None:
    with st.form("demo form", border=False):
        text = st.text_area("Caption", placeholder="Paste any caption, also from a PDF.")
        is_pasted = st.form_submit_button("Annotate", type="primary")
    file = st.file_uploader("Or a PDF, a Word file, JATS, or a zip with its images")
    st.caption("Neither is stored.")
    with session.explained():
        if is_pasted and not text.strip():
            raise InputError("Paste a caption first.")
        if is_pasted:
            show_own([replace(each, name="Your caption") for each in formats.read_pasted(text)])
        elif file:
            source = formats.Source.of_bytes(file.name, file.getvalue())
            with st.spinner("Reading the paper"):
                articles = list(formats.read_articles([source], images=True))
            show_own(articles)


wants_own = here.toolbar.button("Try your own", icon=":material/upload:")
here.toolbar.button("Next example", on_click=next_example)
if "demo visit" not in st.session_state:
    show(example(st.session_state.get("demo example", 0)))
caller, project_id = st.session_state["demo visit"]
desk.show("demo", scope=caller.scope, queue={"project": project_id}, demo=True)
if wants_own:
    own_text()
