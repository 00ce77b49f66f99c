"""Upload, paste or fetch a paper, check it, and add it to the project."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files as package_files
from itertools import groupby
from typing import Any

import streamlit as st

from bioid_app.articles import projects
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.importing import awaited
from bioid_app.importing.adding import Imported, add_articles
from bioid_app.importing.annotations import with_partial_files_open
from bioid_app.importing.copies import Copy
from bioid_app.importing.examples import example_articles
from bioid_app.importing.inputs import Upload, read_upload
from bioid_app.suggesting.background import suggester
from bioid_app.web import session
from bioid_app.web.articles_notices import missing_images
from bioid_app.web.preview import Preview
from bioid_app.web.session import plain
from bioid_core import formats
from bioid_core.formats import Source
from bioid_core.formats.lists.table_columns import ROLES
from bioid_core.support.wording import count
from bioid_core.text.article import Article

MESSAGES = 5

here = session.start("Add captions")
if here.project.is_for_practice and "supplement_of" not in st.query_params:
    own = (p for p in projects.open_projects(here.store, here.user) if not p.is_for_practice)
    here = replace(here, project=next(own))
    here.toolbar.markdown(f"Your own papers go to the project **{plain(here.project.name)}**.")
# A second click can end a run just after it has stored. The next run then goes on from here.
added: list[Imported] = st.session_state.setdefault("added", [])


def add(copies: Sequence[Copy | Article], curator: str | None = None, project: str = "") -> None:
    with session.progress_bar() as progress:
        imported = add_articles(
            here.store,
            current_knowledge_base(progress),
            project or here.project.id,
            copies,
            as_decisions=curator,
            added_by=here.user.id,
            progress=progress,
        )
        added.append(imported)
    review()


def review() -> None:
    suggester.wake()
    awaited.wake()
    for name in ("fetched", *(f"{tab} corrections" for tab in ("upload", "paste", "fetch"))):
        st.session_state.pop(name, None)
    imported = added.pop()
    session.go_to("review", news=imported.summary(), article=imported.article_ids[0])


def finish(name: str, given: Sequence[tuple[Article, Source | None]], **how: Any) -> None:
    controls = st.container(horizontal=True, vertical_alignment="center")
    pressed = controls.button("Add and review", type="primary", key=f"add {name}")
    preview = Preview(here, name, given, **how)
    is_annotated = any(caption.annotations for each, _ in given for caption in each.captions)
    as_decisions = is_annotated and controls.checkbox(
        "Take the annotations as my decisions, not as suggestions", key=f"decisions {name}"
    )
    if given:
        controls.markdown(preview.summary())
    with st.container(), session.explained():
        if pressed and preview.is_in_doubt:
            st.error("Nothing was added yet. Answer the question below first.")
        elif pressed and not preview.copies():
            st.warning("There is no caption to add yet.")
        elif pressed and as_decisions:
            add(judged(preview.copies()), here.user.name)
        elif pressed:
            add(preview.copies())
    preview.draw()


def judged(copies: Sequence[Copy]) -> list[Copy]:
    files = [list(own) for _, own in groupby(copies, lambda copy: copy.article.file_name)]
    return [copy for file in with_partial_files_open(files, session.models) for copy in file]


def paste_tab() -> None:
    left, right = st.columns([3, 1])
    text = left.text_area(
        "Captions",
        height=130,
        placeholder="Paste one caption or all of a paper's. A label such as “Figure 2.” starts a "
        "new one, and text copied from a PDF is cleaned.",
    )
    name = right.text_input(
        "Article (optional)",
        placeholder="A PMCID, PMID, DOI or any name",
        help="Captions of one article help each other, and a decision applies to all of them.",
        max_chars=500,
    )
    found = formats.read_pasted(text, article=name) if text.strip() else []
    if formats.published_name(text):
        finish("paste", [])
        st.info("This is an article's identifier. “Published article” fetches its captions.")
    else:
        finish("paste", [(article, None) for article in found])


@st.cache_resource(max_entries=200, ttl=1800, show_spinner="Reading…", scope="session")
def read(_file: Source, identity: str, columns: dict[str, str] | None, supplement: bool) -> Upload:
    return read_upload(_file, columns, supplements=supplement)


def read_with_columns(file: Source, identity: str, supplement: bool) -> Upload:
    upload = read(file, identity, None, supplement)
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
            key=f"{identity} {role}",
        )
    changed = {role: h for role, h in columns.items() if h != layout.columns.get(role, "")}
    return read(file, identity, columns, supplement) if changed else upload


def read_together(files: Sequence[Any], supplement: bool) -> list[Upload]:
    """A paper is read again only when the images beside it have changed."""
    sources = Source.together((file.name, file.getvalue()) for file in files)
    names = {source.name for source in sources}
    papers = [file for file in files if file.name in names]
    images = [file.file_id for file in files if file.name not in names]
    if images:
        st.caption(f"With {count(len(images), 'image')}, for the figures that refer to them.")
    beside = f"{images} {len(papers)}" if images else ""
    return [
        read_with_columns(source, file.file_id + beside, supplement)
        for source, file in zip(sources, papers, strict=True)
    ]


def upload_tab() -> None:
    left, right = st.columns([3, 1])
    files = left.file_uploader(
        "A paper as PDF, Word, JATS with its images or a saved web page. Or captions as text, a "
        "table, BioC, PubTator or JSON. Archives are opened.",
        accept_multiple_files=True,
    )
    keys = projects.article_keys(here.store, here.project.id)
    linked = [n for n, at in enumerate(keys) if str(at) == st.query_params.get("supplement_of")]
    paper = right.selectbox(
        "As a supplement to",
        keys,
        next(iter(linked), None),
        format_func=keys.__getitem__,
        placeholder="No article",
        key=f"supplement in {here.project.id}",
        disabled=not keys,
    )
    with st.container():
        found = read_together(files, paper is not None)
        for show, messages in (
            (st.error, [message for upload in found for message in upload.errors]),
            (st.warning, [message for upload in found for message in upload.warnings]),
        ):
            if messages:
                show("  \n".join(map(plain, messages[:MESSAGES])))
            if rest := messages[MESSAGES:]:
                with st.expander(f"{len(rest):,} more"):
                    st.dataframe({"Message": rest})
    if given := [article for upload in found for article in upload.articles]:
        finish("upload", given, joins=paper, is_supplement=paper is not None)


def fetch_tab() -> None:
    with st.form("fetch", border=False):
        wanted = st.text_input(
            "PMCID, PMID or DOI", placeholder="PMC1234567, or a link to the article", width=420
        )
        st.caption(
            "Open articles and preprints come from Europe PMC, which is sent this identifier. "
            "The figures' images follow once the article is added."
        )
        if st.form_submit_button("Fetch"):
            st.session_state["fetched"] = None
            with session.explained(), st.spinner("Asking Europe PMC…"):
                notes: list[str] = []
                st.session_state["fetched"] = formats.fetch_published(wanted, report=notes.append)
                if notes:
                    st.warning("  \n".join(map(plain, notes)))
    if fetched := st.session_state.get("fetched"):
        finish("fetch", [(fetched, None)], is_fetched=True)


if added:
    review()
missing_images(here)
words, picture = st.columns([2, 3], vertical_alignment="center", gap="large")
words.markdown(
    "Add a paper, and get **the table of its genes** with their database IDs. "
    "You check only the doubtful ones."
)
picture.html(package_files("bioid_app.web").joinpath("adding_intro.html").read_text("utf-8"))
with words.container(), session.explained():
    if st.button(
        "Try the examples",
        icon=":material/science:",
        help="A model-written paper, and captions about six organisms. They get a project of "
        "their own, which the models do not learn from.",
    ):
        add(example_articles(), project=projects.EXAMPLES_PROJECT)
tabs = st.tabs(["Upload files", "Paste", "Published article"])
for tab, draw in zip(tabs, (upload_tab, paste_tab, fetch_tab), strict=True):
    with tab, session.explained():
        draw()
session.preparation()
