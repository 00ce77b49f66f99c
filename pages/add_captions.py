"""Paste, upload or fetch captions, check them, and add them to the project."""

from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from bioid_app.articles.background import suggester
from bioid_app.articles.examples import example_captions
from bioid_app.articles.importing import add_captions
from bioid_app.articles.uploads import Upload, read_upload
from bioid_app.web import session
from bioid_app.web.session import plain
from bioid_core import formats
from bioid_core.formats.readers.table_columns import ROLES
from bioid_core.support.wording import count
from bioid_core.text.captions import Caption, by_article

PREVIEWED, MESSAGES = 300, 5

here = session.start("Add captions")


def add(captions: list[Caption], *, as_decisions: bool = False) -> None:
    kb, curator = session.models().kb, here.user.name if as_decisions else None
    with session.progress_bar() as progress:
        imported = add_captions(
            here.store, kb, here.project.id, captions, as_decisions=curator, progress=progress
        )
    suggester.wake()
    session.go_to("review", news=imported.summary(), article=imported.article_ids[0])


def preview(captions: list[Caption], key: str) -> list[Caption]:
    """Shows the captions, and gives them back as the curator corrected them."""
    shown = captions[:PREVIEWED]
    annotations = sum(len(caption.annotations) for caption in captions)
    summary = f"{count(len(captions), 'caption')} in {count(len(by_article(captions)), 'article')}"
    st.markdown(
        f"**{summary}**" + (f", with {count(annotations, 'annotation')}" * bool(annotations))
    )
    st.caption(
        f"The first {PREVIEWED} are shown. " * (len(captions) > PREVIEWED)
        + "Untick any row that is not a caption."
        + " Double-click a cell to correct it: the text cannot change later." * (not annotations)
    )
    table = pd.DataFrame(
        [(True, c.article, c.figure or c.id, c.text) for c in shown],
        columns=["Add", "Article", "Figure", "Caption"],
    )
    edited = st.data_editor(
        table,
        hide_index=True,
        # A changed text would no longer fit its annotations' offsets.
        disabled=["Caption"] if annotations else False,
        column_config={
            "Add": st.column_config.CheckboxColumn(width=50),
            "Article": st.column_config.TextColumn(width=170, required=True),
            "Figure": st.column_config.TextColumn(width=110, required=True),
            "Caption": st.column_config.TextColumn(width=900, required=True),
        },
        row_height=84,
        key=f"{key} {hash(tuple(shown))}",
    )
    kept = []
    for caption, (wanted, article, label, text) in zip(shown, edited.values, strict=True):
        if label != (caption.figure or caption.id):
            caption = replace(caption, id=label, figure=label)
        if wanted and text.strip():
            kept.append(replace(caption, article=article, text=text))
    return kept + captions[PREVIEWED:]


def finish(captions: list[Caption], key: str) -> None:
    controls = st.container(horizontal=True, vertical_alignment="center")
    captions = preview(captions, key) if captions else []
    pressed = controls.button("Add and review", type="primary", key=f"add {key}")
    as_decisions = any(caption.annotations for caption in captions) and controls.checkbox(
        "Take the annotations as my decisions, not as suggestions", key=f"decisions {key}"
    )
    if pressed and captions:
        add(captions, as_decisions=as_decisions)
    elif pressed:
        st.warning("There is no caption to add yet.")


def paste_tab() -> None:
    text = st.text_area(
        "Captions",
        height=170,
        placeholder="Paste one caption or all of a paper's. A label such as “Figure 2.” starts a "
        "new one, and text copied from a PDF is cleaned.",
    )
    article = st.text_input(
        "Article (optional)",
        placeholder="A PMCID, a DOI or any name",
        help="Captions of one article help each other, and a decision applies to all of them.",
        width=420,
    )
    finish(formats.read_paste(text, article=article) if text.strip() else [], "paste")


@st.cache_resource(max_entries=64, ttl=1800, show_spinner="Reading…", scope="session")
def read(_file: UploadedFile, file_id: str, columns: dict[str, str] | None) -> Upload:
    return read_upload(_file.name, _file.getvalue(), columns)


def read_with_columns(file: UploadedFile) -> Upload:
    upload = read(file, file.file_id, None)
    if not (layout := upload.layout):
        return upload
    st.caption(plain(f"Columns of {file.name}"))
    columns = {}
    for role, column in zip(ROLES, st.columns(len(ROLES)), strict=True):
        options = ["", *layout.headers]
        columns[role] = column.selectbox(
            role.capitalize(),
            options,
            options.index(layout.columns.get(role, "")),
            format_func=lambda header: header or "None",
            key=f"{file.file_id} {role}",
        )
    changed = {role: h for role, h in columns.items() if h != layout.columns.get(role, "")}
    return read(file, file.file_id, columns) if changed else upload


def upload_tab() -> None:
    files = st.file_uploader(
        "Text, CSV, TSV, Excel, JATS, BioC, PubTator, JSON, Word or PDF, or an archive of them",
        accept_multiple_files=True,
    )
    uploads = [read_with_columns(file) for file in files]
    for show, messages in (
        (st.error, [message for upload in uploads for message in upload.errors]),
        (st.warning, [message for upload in uploads for message in upload.warnings]),
    ):
        if messages:
            show("  \n".join(map(plain, messages[:MESSAGES])))
        if rest := messages[MESSAGES:]:
            with st.expander(f"{len(rest):,} more"):
                st.dataframe({"Message": rest})
    if captions := [caption for upload in uploads for caption in upload.captions]:
        finish(captions, "upload")


def fetch_tab() -> None:
    with st.form("fetch", border=False):
        wanted = st.text_input("PMCID, PMID or DOI", placeholder="PMC1234567", width=420)
        st.caption(
            "Open-access articles are fetched from Europe PMC, which is sent this identifier."
        )
        if st.form_submit_button("Fetch"):
            st.session_state["fetched"] = []
            with session.explained(), st.spinner("Asking Europe PMC…"):
                st.session_state["fetched"] = formats.fetch_article(wanted)
    if captions := st.session_state.get("fetched"):
        finish(captions, "fetch")


if here.toolbar.button(
    "Try the examples",
    icon=":material/science:",
    help="Model-written captions about mouse, human, fly, yeast, worm and Arabidopsis.",
):
    add(example_captions())
tabs = st.tabs(["Paste", "Upload files", "Published article"])
for tab, draw in zip(tabs, (paste_tab, upload_tab, fetch_tab), strict=True):
    with tab, session.explained():
        draw()
session.preparation()
