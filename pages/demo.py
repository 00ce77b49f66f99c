"""Annotates any caption, in type for a projector. Nothing is stored."""

import streamlit as st

from bioid_app.articles.examples import example_captions
from bioid_app.review.view import demo_json
from bioid_app.web import desk, session
from bioid_core.formats.readers.cleaning import clean_lines

here = session.start("Demo")
pipeline = session.models()
organisms = pipeline.kb.organisms
examples = [caption.text for caption in example_captions()]


def next_example() -> None:
    text = st.session_state["demo_text"]
    at = examples.index(text) + 1 if text in examples else 0
    st.session_state["demo_text"] = examples[at % len(examples)]


st.session_state.setdefault("demo_text", examples[0])
organism = here.toolbar.selectbox(
    "Organism",
    [each.tax_id for each in organisms],
    index=None,
    format_func=organisms.label,
    placeholder="Infer the organism",
    label_visibility="collapsed",
    width=220,
)
here.toolbar.button("Next example", icon=":material/science:", on_click=next_example)
with st.container(horizontal=True, vertical_alignment="center"):
    text = st.text_area(
        "Caption", key="demo_text", height=72, label_visibility="collapsed", placeholder="Caption"
    )
    # Leaving the text box is what submits it, and a button is the obvious way to leave it.
    st.button("Annotate", type="primary")
if text.strip():
    desk.mount("demo", demo_json(pipeline, clean_lines(text.splitlines()), organism))
else:
    st.info("Paste a caption above, or press “Next example”. Nothing on this page is stored.")
