"""The project as a file, in any format."""

import io
from functools import cache

import streamlit as st

from bioid_app.articles.projects import article_keys
from bioid_app.exporting.files import Selection, write_export
from bioid_app.review.proposing import desk_suggestions
from bioid_app.web import buttons
from bioid_app.web.session import Session, plain
from bioid_core.formats import FORMATS
from bioid_core.formats.writers.options import Options
from bioid_core.support.errors import InputError

_PROVIDERS = {
    "europepmc": "The name that Europe PMC assigned to you",
    "alliance": "The number of your source at the Alliance, such as 12",
}
# Past this, writing the file at every change of a choice would keep the page waiting.
_MOST_TRIED = 200


def draw(here: Session) -> None:
    keys = article_keys(here.store, here.project.id)
    with st.container(horizontal=True, width=640):
        name = st.selectbox("Format", FORMATS, format_func=lambda each: FORMATS[each].label)
        article = st.selectbox(
            "Article", keys, None, keys.__getitem__, key="exported article", placeholder="All"
        )
    selection = Selection(
        project_id=here.project.id,
        article_ids=[article] if article else None,
        viewer=here.user,
        only_complete=st.checkbox("Only complete captions"),
        suggestions=st.checkbox(
            "Add what no curator has looked at: suggestions, and what was accepted in bulk"
            if name in _PROVIDERS
            else "Add undecided suggestions, marked as such",
            help="The receiver cannot tell these from decisions."
            if name in _PROVIDERS
            else "Skipped and flagged ones too, unless another curator has settled them.",
        ),
        ranking=desk_suggestions,
    )
    in_characters = name.startswith("bioc") and st.checkbox("Count characters, as TeamTat does")
    provider = ""
    if name in _PROVIDERS:
        # Without a key, another placeholder makes another field, and what was just typed is lost.
        hint = _PROVIDERS[name]
        provider = st.text_input("Provider", key="provider", placeholder=hint, width=640)
    notes: list[str] = []
    options = Options(
        offsets="characters" if in_characters else "bytes", provider=provider, report=notes.append
    )

    @cache
    def write() -> bytes:
        has_content = write_export(here.store, selection, name, file := io.BytesIO(), options)
        if not (has_content and file.tell()):
            raise InputError(" ".join(["There is nothing to download.", *notes]))
        return file.getvalue()

    file_name = f"{keys[article] if article else here.project.name}{FORMATS[name].suffix}"
    buttons.download(
        "Download", write, file_name, FORMATS[name].media_type, type="primary", key="export"
    )
    if article or len(keys) <= _MOST_TRIED:
        with st.spinner("Looking at what the file will hold"):
            write()
    if notes:
        st.warning("  \n".join(map(plain, notes)), width=640)
