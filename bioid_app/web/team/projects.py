"""Create, open, rename and archive projects."""

import streamlit as st

from bioid_app.articles import projects
from bioid_app.web.buttons import change, fresh
from bioid_app.web.open_project import work_in
from bioid_app.web.session import Session, plain


def draw(here: Session) -> None:
    def create() -> None:
        work_in(here.store, projects.create_project(here.store, here.user, name).id)

    with st.form(fresh("new project"), border=False), st.container(horizontal=True):
        name = st.text_input(
            "New project", placeholder="A new project", label_visibility="collapsed", width=340
        )
        if st.form_submit_button("Create", type="primary"):
            change(create, f"Created {name}.")
    for each in sorted(projects.all_projects(here.store), key=lambda each: each.archived):
        _row(here, each)


def _row(here: Session, each: projects.Project) -> None:
    def rename() -> None:
        projects.rename_project(here.store, here.user, each.id, name)

    def archive() -> None:
        projects.archive_project(here.store, here.user, each.id, archived=not each.archived)

    is_open, locked = each.id == here.project.id, not here.user.is_admin
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        marks = " :green-badge[Open now]" * is_open
        marks += f" :blue-badge[{each.blind_share:.0%} blind]" * (each.blind_share > 0)
        marks += " :gray-badge[Archived]" * each.archived
        st.markdown(f"**{plain(each.name)}** {marks}", width="stretch")
        if not (is_open or each.archived) and st.button("Open", key=f"open {each.id}"):
            change(lambda: work_in(here.store, each.id), f"You are in {each.name}.")
        with (
            st.popover("Rename", disabled=locked, key=fresh(f"renaming {each.id}")),
            st.form(fresh(f"rename {each.id}"), border=False),
        ):
            name = st.text_input("New name", each.name)
            if st.form_submit_button("Save name"):
                change(rename, f"Renamed {each.name}.")
        verb = "Restore" if each.archived else "Archive"
        # With the verb in its key, a click on Archive cannot restore what another just archived.
        if st.button(verb, key=f"{verb} {each.id}", disabled=locked):
            change(archive, f"{verb}d {each.name}.")
