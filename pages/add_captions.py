"""Upload, paste or fetch captions, check them, and add them to the project."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from bioid_app.articles.images import add_images_later
from bioid_app.importing import inputs, uploads
from bioid_app.importing.adding import Imported, add_captions
from bioid_app.importing.examples import example_captions
from bioid_app.importing.uploads import Upload
from bioid_app.suggesting.background import suggester
from bioid_app.web import session
from bioid_app.web.preview import Preview
from bioid_app.web.session import plain
from bioid_core import formats
from bioid_core.formats.lists.table_columns import ROLES
from bioid_core.support.wording import count
from bioid_core.text.captions import Caption

MESSAGES = 5

here = session.start("Add captions")


def add(captions: Iterable[Caption], *, as_decisions: bool = False) -> Imported:
    kb, curator = session.models().kb, here.user.name if as_decisions else None
    with session.progress_bar() as progress:
        imported = add_captions(
            here.store, kb, here.project.id, captions, as_decisions=curator, progress=progress
        )
    suggester.wake()
    return imported


def review(imported: Imported) -> None:
    session.go_to("review", news=imported.summary(), article=imported.article_ids[0])


def finish(
    name: str,
    captions: list[Caption],
    with_images: Callable[[], Iterable[Caption]] = list,
    pdfs: Sequence[tuple[formats.Source, range]] = (),
) -> None:
    controls = st.container(horizontal=True, vertical_alignment="center")
    pressed = controls.button("Add and review", type="primary", key=f"add {name}")
    as_decisions = any(caption.annotations for caption in captions) and controls.checkbox(
        "Take the annotations as my decisions, not as suggestions", key=f"decisions {name}"
    )
    outcome, preview = st.container(), Preview(name, captions)
    kept = preview.draw(pdfs) if captions else {}
    if pressed and kept:
        with outcome, session.explained():
            imported = add(kept.values(), as_decisions=as_decisions)
            as_read = [captions[at] for at in kept]
            add_images_later(here.store, imported.caption_ids, as_read, with_images)
            preview.forget()
            st.session_state.pop("fetched", None)
            review(imported)
    elif pressed:
        outcome.warning("There is no caption to add yet.")


def paste_tab() -> None:
    text = st.text_area(
        "Captions",
        height=170,
        placeholder="Paste one caption or all of a paper's. A label such as “Figure 2.” starts a "
        "new one, and text copied from a PDF is cleaned.",
    )
    article = st.text_input(
        "Article (optional)",
        placeholder="A PMCID, PMID, DOI or any name",
        help="Captions of one article help each other, and a decision applies to all of them.",
        width=420,
    )
    if formats.published_name(text):
        st.info("This is an article's identifier. “Published article” fetches its captions.")
    finish("paste", formats.read_paste(text, article=article) if text.strip() else [])


@st.cache_resource(max_entries=64, ttl=1800, show_spinner="Reading…", scope="session")
def read(_file: UploadedFile, file_id: str, columns: dict[str, str] | None) -> Upload:
    return uploads.read_upload(_file.name, _file.getvalue(), columns)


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
        "A paper as PDF, Word, JATS with its images or a saved web page. Or captions as text, a "
        "table, BioC, PubTator or JSON. Archives are opened.",
        accept_multiple_files=True,
    )
    papers = [file for file in files if not uploads.is_image(file.name)] or files
    found = [read_with_columns(file) for file in papers]
    for show, messages in (
        (st.error, [message for upload in found for message in upload.errors]),
        (st.warning, [message for upload in found for message in upload.warnings]),
    ):
        if messages:
            show("  \n".join(map(plain, messages[:MESSAGES])))
        if rest := messages[MESSAGES:]:
            with st.expander(f"{len(rest):,} more"):
                st.dataframe({"Message": rest})
    captions: list[Caption] = []
    pdfs = []
    for upload in found:
        before = len(captions)
        pdfs += [(pdf, range(before + at.start, before + at.stop)) for pdf, at in upload.pdfs]
        captions += upload.captions
    if images := len(files) - len(papers):
        st.caption(f"With {count(images, 'image')}, for the figures that refer to them.")
    if captions:
        contents = ((file.name, file.getvalue()) for file in files)
        finish("upload", captions, partial(uploads.with_images, contents), pdfs)


def fetch_tab() -> None:
    with st.form("fetch", border=False):
        wanted = st.text_input(
            "PMCID, PMID or DOI", placeholder="PMC1234567, or a link to the article", width=420
        )
        st.caption(
            "Open articles and preprints come from Europe PMC, which is sent this identifier."
        )
        if st.form_submit_button("Fetch"):
            st.session_state["fetched"] = None
            with session.explained(), st.spinner("Asking Europe PMC…"):
                st.session_state["fetched"] = inputs.fetch(wanted)
    if fetched := st.session_state.get("fetched"):
        finish("fetch", fetched.captions, fetched.with_images)


if here.toolbar.button(
    "Try the examples",
    icon=":material/science:",
    help="A model-written paper, and captions about six organisms.",
):
    with session.explained():
        review(add(example_captions()))
tabs = st.tabs(["Upload files", "Paste", "Published article"])
for tab, draw in zip(tabs, (upload_tab, paste_tab, fetch_tab), strict=True):
    with tab, session.explained():
        draw()
session.preparation()
