"""What every page starts with: who is working, on which project."""

import logging
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from bioid_app.access.users import User
from bioid_app.articles import resources
from bioid_app.articles.projects import Project, archive_project
from bioid_app.review.serving.desks import Caller
from bioid_app.suggesting.background import suggester
from bioid_app.web import desk, identity, open_project
from bioid_app.web.desk.routes import page_state
from bioid_core.support.errors import BioidError
from bioid_core.support.progress import Progress
from db.store import Store

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

ICON = str(Path(__file__).with_name("icon.svg"))
LOGO = str(Path(__file__).with_name("logo.svg"))

_LEAST_SECONDS, _LETTERS_A_SECOND = 4, 12

STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4rem 2rem 1rem; max-width: 110rem; }
[data-testid="stToastContainer"] { top: auto; bottom: 2.5rem; pointer-events: none; }
/* A toast stays for as long as the pointer is on it, so it must not take the clicks under it. */
[data-testid="stToastContainer"] :not(button) { pointer-events: none; }
[data-testid="stToastContainer"] button { pointer-events: auto; }
[data-testid="stElementContainer"]:has(.bd-line-of-page:empty) { display: none; }
.bd-line-of-page[role="alert"] { padding: 0.45rem 0.8rem; background: #dc444422; }
.bd-line-of-page progress { display: block; width: 100%; accent-color: #0f766e; }
/* The tools of a table with ticks would lie over the buttons above it. */
.stElementContainer[class*="st-key-"] .stDataFrame .stElementToolbar { display: none; }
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


class PageEnded(BaseException):
    """Ends a page early. After `st.stop`, Streamlit would keep the last page's timers alive."""


def start(title: str) -> Session:
    """Check access and draw the page's head. Each page calls this first."""
    store = resources.current_store()
    user = identity.current_user(store)
    project = open_project.current_project(store, user)

    # One block, so that a notice in it does not move the page's elements and start them anew.
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center", key="page-head"):
            st.title(title, anchor=False, width="content")
            st.space("stretch")
            toolbar = st.container(horizontal=True, vertical_alignment="center", width="content")
            with st.popover(plain(f"{user.name} · {project.name}"), icon=":material/person:"):
                identity.account_controls(store, user)
                open_project.chooser(store, "Project", project)
        _follow_other_tabs(store, user, project)
        if project.archived:
            _ask_where_to_go_on(store, user, project)
        if problem := st.session_state.pop("problem", ""):
            st.error(plain(problem), icon=":material/error:")
        if news := st.session_state.pop("news", ""):
            duration = max(_LEAST_SECONDS, len(news) // _LETTERS_A_SECOND)
            st.toast(plain(news), icon=":material/check_circle:", duration=duration)
    return Session(store, user, project, toolbar)


def _follow_other_tabs(store: Store, user: User, project: Project) -> None:
    """The script has the page drawn again once its head is no longer true."""
    if st.session_state.get("last user", user).id != user.id and not st.session_state.get("news"):
        st.session_state["news"] = f"You now work as {user.name}, as set in another tab."
    st.session_state["last user"] = user
    open_project.keep_on_reload(store, project)
    state = page_state(identity.this_browser(store).id, project.id)
    desk.mount("watcher", scope=Caller(store, user).scope, project=project.id, state=state)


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
                activity = suggester.state
                progress(activity.step or "Loading the models", activity.share)
                time.sleep(0.1)
            return loading.result()


def preparation() -> None:
    """What the background is busy with: the first start, or a large import."""
    desk.mount("progress")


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


def nothing_here(message: str, page: str = "add_captions", label: str = "Add captions") -> NoReturn:
    """An empty state that says what to do next."""
    st.info(message, icon=":material/lightbulb:")
    if st.button(label, type="primary"):
        go_to(page)
    raise PageEnded


def go_to(page: str, *, news: str = "", **query: object) -> None:
    """`news` is shown there for a moment."""
    st.session_state["news"] = news
    st.switch_page(f"pages/{page}.py", query_params={k: str(v) for k, v in query.items()})
