"""The controls that export a project."""

import io

import streamlit as st

from bioid_app.articles.projects import article_keys
from bioid_app.exporting.captions import disputes_note
from bioid_app.exporting.files import Selection, disputed_spans, write_export
from bioid_app.review.proposing import desk_suggestions
from bioid_app.web import session
from bioid_app.web.session import plain
from bioid_core.formats import FORMATS
from bioid_core.formats.writers.options import Options

_PROVIDERS = {
    "europepmc": ("Provider", "The name that Europe PMC assigned to you"),
    "alliance": ("Source", "Its number, such as 12"),
}
# These may refuse a row or the whole file, which the user should hear of before the download.
_WRITTEN_FIRST = ("xlsx", "iob", "genes", "genes-xlsx", *_PROVIDERS)


# A rerun of the page would drop the files that its other buttons are about to ask for.
@st.fragment
def export_menu(here: session.Session) -> None:
    menu = st.popover(
        "Export the project",
        icon=":material/download:",
        type="primary",
        key="export",
        on_change="rerun",
    )
    if menu.open:
        with menu, session.explained():
            _controls(here)


def _controls(here: session.Session) -> None:
    keys = article_keys(here.store, here.project.id)
    with st.container(horizontal=True, width=520):
        name = st.selectbox("Format", FORMATS, format_func=lambda each: FORMATS[each].label)
        article = st.selectbox("Article", keys, None, keys.__getitem__, placeholder="All")
    selection = Selection(
        project_id=here.project.id,
        article_id=article,
        viewer=here.user,
        only_complete=st.checkbox("Only complete captions"),
        suggestions=st.checkbox(
            "Add undecided suggestions, marked as such",
            help="Skipped and flagged ones too, unless another curator has settled them.",
        ),
        ranking=desk_suggestions,
    )
    in_characters = name.startswith("bioc") and st.checkbox("Count characters, as TeamTat does")
    provider = ""
    if name in _PROVIDERS:
        label, example = _PROVIDERS[name]
        provider = st.text_input(label, placeholder=example)
    notes: list[str] = []

    def write() -> bytes:
        options = Options(
            offsets="characters" if in_characters else "bytes",
            provider=provider,
            report=notes.append,
        )
        write_export(here.store, selection, name, file := io.BytesIO(), options)
        return file.getvalue()

    content = None
    if name in _WRITTEN_FIRST:
        with st.spinner("Writing the file"):
            content = write()
    elif disputed := disputed_spans(here.store, here.user, here.project.id, article):
        notes.append(disputes_note(disputed))
    st.download_button(
        "Download",
        write if content is None else content,
        f"{keys[article] if article else here.project.name}{FORMATS[name].suffix}",
        FORMATS[name].media_type,
        type="primary",
        on_click="ignore",
        disabled=content == b"",
    )
    if notes:
        st.warning("  \n".join(map(plain, notes)), width=520)
