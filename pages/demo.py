"""The desk on any paper or caption, in type for a projector. Nothing is stored."""

import streamlit as st

from bioid_app.articles.resources import current_pipeline
from bioid_app.importing.examples import example_captions
from bioid_app.importing.uploads import read_upload, with_images
from bioid_app.review.demo import DemoSession, Exhibit
from bioid_app.web import desk, session
from bioid_core.formats.cleaning import clean_lines
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption, by_article

here = session.start("Demo")
pipeline = session.models()


def show(exhibit: Exhibit) -> None:
    st.session_state["demo session"] = DemoSession(exhibit)


@st.cache_resource(show_spinner=False)
def example(at: int) -> Exhibit:
    """Under another model, the desk makes its copy's suggestions anew."""
    return Exhibit(pipeline, by_article(example_captions())[at])


def wish_next_example() -> None:
    at = st.session_state.get("demo example", 0) + 1
    st.session_state["demo example"] = at % len(by_article(example_captions()))
    wish("example")


def annotate() -> None:
    if not (text := clean_lines(st.session_state["demo caption"].splitlines())):
        raise InputError("Paste a caption first.")
    show(Exhibit(pipeline, [Caption(id="Caption", article="Your caption", text=text)]))


def open_paper() -> None:
    file = st.session_state["demo paper"]
    if not (captions := list(with_images([(file.name, file.getvalue())]))):
        errors = read_upload(file.name, file.getvalue()).errors
        raise InputError(" ".join(errors) or f"{file.name} has no figure captions.")
    show(Exhibit(pipeline, by_article(captions)[0]))


def wish(name: str) -> None:
    st.session_state["demo wish"] = name


with here.toolbar:
    st.text_input(
        "Caption",
        key="demo caption",
        placeholder="Paste any caption",
        label_visibility="collapsed",
        width=300,
        on_change=wish,
        args=["caption"],
    )
    st.button("Annotate", on_click=wish, args=["caption"])
    with st.popover("Open a paper", icon=":material/upload:"):
        st.file_uploader(
            "A PDF, a Word file, JATS, or a zip with its images. It is not stored.",
            key="demo paper",
            on_change=wish,
            args=["paper"],
        )
    st.button("Next example", icon=":material/science:", on_click=wish_next_example)

wanted = st.session_state.get(
    "demo wish", None if "demo session" in st.session_state else "example"
)
with st.container(), session.explained():
    if wanted == "example":
        show(example(st.session_state.get("demo example", 0)))
    elif wanted == "caption":
        annotate()
    elif wanted == "paper" and st.session_state["demo paper"]:
        with st.spinner("Reading the paper"):
            open_paper()
# Only now, since another click cuts this run short and the next must still grant the wish.
st.session_state.pop("demo wish", None)


@st.fragment(run_every=60)
def demo_desk(demo: DemoSession) -> None:
    with session.explained():
        data = demo.view(current_pipeline())
        desk.mount("demo", data, lambda sent: demo.receive(current_pipeline(), sent))


if "demo session" in st.session_state:
    demo_desk(st.session_state["demo session"])
