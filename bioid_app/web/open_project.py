"""Which project a tab is in. It changes only when its user says so, or follows a link.

A new tab starts in the one that was last chosen in its browser.
"""

import streamlit as st

from bioid_app.access import browsers
from bioid_app.access.users import User
from bioid_app.articles import projects
from bioid_app.articles.projects import Project
from bioid_app.web.identity import this_browser
from bioid_core.support.errors import BioidError
from db.queries.papers import articles
from db.queries.team.projects import project_called
from db.store import Store

_KEY = "project_id"
"""In the tab's session, and in the address of a tab whose browser has moved on to another."""


def current_project(store: Store, user: User) -> Project:
    """It may have been archived meanwhile."""
    known, browser = _by_id(store), this_browser(store)
    own = st.session_state.get(_KEY) or _number(_KEY)
    linked = _linked(store)
    project = known.get(linked or own or browser.project_id or 0)
    project = project or projects.open_projects(store, user)[0]
    st.session_state[_KEY] = project.id
    if browser.project_id is None or (linked and linked != own):
        browsers.remember(store, browser, project_id=project.id)
    return project


def keep_on_reload(store: Store, project: Project) -> None:
    is_elsewhere = this_browser(store).project_id not in (None, project.id)
    if (is_elsewhere or _KEY in st.query_params) and _number(_KEY) != project.id:
        st.query_params[_KEY] = str(project.id)


def work_in(store: Store, project_id: int) -> None:
    browsers.work_in(store, this_browser(store), project_id)
    st.session_state[_KEY] = project_id
    st.query_params.clear()  # An article there would lead back.


def chooser(store: Store, label: str, project: Project, *, collapsed: bool = False) -> None:
    def choose() -> None:
        st.session_state["projects chosen"] = chosen + 1
        try:
            work_in(store, st.session_state.get(key) or project.id)
        except BioidError as error:
            st.session_state["problem"] = str(error)

    names = {at: each.name for at, each in _by_id(store).items() if not each.archived}
    # A select box remembers a choice by its label, so it must outlive no choice and no rename.
    chosen = st.session_state.get("projects chosen", 0)
    key = f"{label} {project.id} {chosen} {hash(tuple(names.items()))}"
    st.selectbox(
        label,
        list(names),
        list(names).index(project.id) if project.id in names else None,
        format_func=names.__getitem__,
        placeholder="Choose a project",
        disabled=not names,
        key=key,
        on_change=choose,
        label_visibility="collapsed" if collapsed else "visible",
        width=260 if collapsed else "stretch",
    )


def _linked(store: Store) -> int | None:
    """The project of the link's article, or else the one that it names."""
    name = st.query_params.pop("project", "")[:200]  # It must not undo a later choice.
    with store.reading() as db:
        if (article_id := _number("article")) and (own := articles.project_of(db, article_id)):
            return own
        found = project_called(db, name) if name else None
    if name and not found:
        st.session_state["problem"] = (
            f'The link names a project "{name}", and there is none. '
            "Check the project at the top right."
        )
    return found.id if found else None


def _by_id(store: Store) -> dict[int, Project]:
    return {each.id: each for each in projects.all_projects(store)}


def _number(name: str) -> int:
    value = st.query_params.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else 0
