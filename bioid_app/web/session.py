"""What every page starts with: who is working, on which project."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bioid_app.access.users import User
from bioid_app.articles import resources
from bioid_app.articles.projects import Project, archive_project
from bioid_app.suggesting.background import suggester
from bioid_app.web import desk, identity, open_project
from bioid_core.support.errors import BioidError
from bioid_core.support.progress import Progress
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

ICON = str(Path(__file__).with_name("icon.svg"))
LOGO = str(Path(__file__).with_name("logo.svg"))

STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4rem 2rem 1rem; max-width: 110rem; }
[data-testid="stToastContainer"] { top: auto; bottom: 2.5rem; pointer-events: none; }
/* A toast stays for as long as the pointer is on it, so it must not take the clicks under it. */
[data-testid="stToastContainer"] :not(button) { pointer-events: none; }
[data-testid="stToastContainer"] button { pointer-events: auto; }
h1 { padding: 0.2rem 0 !important; }
/* For a contrast of 4.5. No one colour gives it both under white text and on a dark page. */
[data-testid="stCaptionContainer"] { opacity: 0.75; }
button[kind^="primary"]:enabled, [data-testid="stMultiSelect"] [data-tag] {
  background-color: #0f766e; border-color: #0f766e; }
button[kind^="primary"]:enabled:is(:hover, :focus-visible) { background-color: #0b5a54; }
</style>"""


@dataclass(frozen=True)
class Session:
    store: Store
    user: User
    project: Project
    toolbar: st.delta_generator.DeltaGenerator
    """Room for the page's own controls, beside its title."""


def start(title: str, *, resend: bool = True) -> Session:
    """Check access and draw the page's head. Each page calls this first."""
    store = resources.current_store()
    user = identity.current_user(store)
    project = open_project.current_project(store, user)

    # One block, so that a notice in it does not move the page's elements and start them anew.
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(title, anchor=False, width="content")
            st.space("stretch")
            toolbar = st.container(horizontal=True, vertical_alignment="center", width="content")
            with st.popover(plain(f"{user.name} · {project.name}"), icon=":material/person:"):
                identity.account_controls(store, user)
                open_project.chooser(store, "Project", project)
        _every_few_seconds(title, lambda: _follow_other_tabs(store, user, project))
        if project.archived:
            _ask_where_to_go_on(store, user, project)
        if problem := st.session_state.pop("problem", ""):
            st.error(plain(problem), icon=":material/error:")
        if news := st.session_state.pop("news", ""):
            st.toast(plain(news), icon=":material/check_circle:")
    if resend:
        desk.resend_unsaved(store, user)
    return Session(store, user, project, toolbar)


def _every_few_seconds(page: str, work: Callable[[], None]) -> None:
    # A fragment is known by its name, and must not take the last page's ticks; see `go_to`.
    work.__qualname__ = page
    st.fragment(work, run_every=identity.POLL_SECONDS)()


def _follow_other_tabs(store: Store, user: User, project: Project) -> None:
    """Draws the page again once its head is no longer true."""
    with suppress(BioidError):  # The page's own work reports a store that is away.
        visitor = identity.visitor(store)
        if isinstance(visitor, User) and visitor.id != user.id:
            st.session_state["news"] = f"You now work as {visitor.name}, as set in another tab."
        if visitor != user or open_project.refreshed(store, project) != project:
            st.rerun()


def _ask_where_to_go_on(store: Store, user: User, project: Project) -> None:
    """The page is still drawn below this, so that nothing typed into it is lost."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"**{plain(project.name)}** has been archived, and takes no new captions. "
            "Where do you want to go on?",
            icon=":material/archive:",
        )
        open_project.chooser(store, "Go on in", project, collapsed=True)
        if user.is_admin and st.button("Restore it"):
            archive_project(store, user, project.id, archived=False)
            st.rerun()
        if st.button("New project"):
            st.session_state["team tab"] = "Projects"
            go_to("team")


def models() -> "Pipeline":
    """The active models, with a progress bar while they load. Not for callbacks or fragments."""
    # The bar keeps its place on every run, or the elements after it would move and start anew.
    with progress_bar() as progress:
        if resources.pipeline_is_loaded():
            return resources.current_pipeline()
        with ThreadPoolExecutor(1) as pool:
            # The background thread may be the one that indexes the knowledge base.
            suggester.wake()
            loading = pool.submit(resources.current_pipeline, suggester.report)
            while not loading.done():
                activity = suggester.activity
                progress(activity.step or "Loading the models", activity.share)
                time.sleep(0.1)
            return loading.result()


@st.fragment(run_every=1)
def preparation() -> None:
    """What the background is busy with: the first start, or a large import."""
    activity = suggester.activity
    if activity.error:
        st.error(plain(activity.error), icon=":material/error:")
    elif activity.step:
        st.progress(min(1.0, activity.share), plain(f"{activity.step}, in the background"))


def plain(text: object) -> str:
    """Streamlit reads labels and messages as Markdown; this makes users' text stay text."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text)).replace("\\:", "\\:\u200b")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    slot = st.empty()
    drawn = 0.0

    def draw(step: str, share: float) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > 0.1:
            drawn = time.monotonic()
            slot.progress(min(1.0, share), plain(step))

    try:
        yield draw
    finally:
        slot.empty()


@contextmanager
def explained() -> Iterator[None]:
    """Show what went wrong as a message. No page shows a traceback."""
    try:
        yield
    except BioidError as error:
        st.error(plain(error), icon=":material/error:")
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        st.error(
            "Something went wrong on this page. Saved decisions are safe. Reload to try again; "
            "the details are in the terminal that runs the app.",
            icon=":material/error:",
        )


def nothing_here(message: str, page: str = "add_captions", label: str = "Add captions") -> None:
    """An empty state that says what to do next."""
    st.info(message, icon=":material/lightbulb:")
    if st.button(label, type="primary"):
        go_to(page)
    st.stop()


def go_to(page: str, *, news: str = "", **query: object) -> None:
    """`news` is shown there for a moment."""
    st.session_state["news"] = news
    # A tick of this page's timers may be on its way. If it were run, it would blank the next page.
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.switch_page(f"pages/{page}.py", query_params={k: str(v) for k, v in query.items()})
