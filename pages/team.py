"""Who works on what, how well they agree, the projects, and who has access."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from bioid_app.access import tokens
from bioid_app.access.sign_in import FILE_NAME, read_sign_in
from bioid_app.access.users import colleagues
from bioid_app.articles import projects
from bioid_app.team import assigning
from bioid_app.web import session
from bioid_app.web.comparing import compared
from bioid_app.web.session import plain
from bioid_core.support.wording import count

here = session.start("Team")
store, user, project = here.store, here.user, here.project
locked = not user.is_admin


def change(action: Callable[[], object], news: str) -> None:
    with problems, session.explained():
        action()
        st.session_state["news"] = news
        st.session_state["changes"] = st.session_state.get("changes", 0) + 1
        st.rerun()


def fresh(key: str) -> str:
    """A widget with this key starts anew after each change, and in each project."""
    return f"{key} {project.id} {st.session_state.get('changes', 0)}"


def choose_curators(label: str, most: int | None = None) -> list[str]:
    return st.multiselect(
        label,
        colleagues(store),
        max_selections=most,
        accept_new_options=not user.listed,
        placeholder="Choose" if user.listed else "Choose, or type a new name",
        key=fresh(label),
    )


def work_tab() -> None:
    articles = projects.article_progress(store, user, project.id)
    if not articles:
        session.nothing_here("This project has no articles to share yet.")
    left, right = st.columns([3, 2], gap="medium")
    controls = left.container(horizontal=True, vertical_alignment="center")
    selection = left.dataframe(
        {
            "Article": [each.key for each in articles],
            "Captions": [each.captions for each in articles],
            "Review": ["blind, by two" if each.blind else "by one" for each in articles],
            "Curators": [", ".join(sorted(each.curators)) for each in articles],
        },
        on_select="rerun",
        key=fresh(f"held {hash(tuple(each.id for each in articles))}"),
        height=min(458, 38 + 35 * len(articles)),
    )
    chosen = [articles[at] for at in selection["selection"]["rows"]]
    ids, these = [each.id for each in chosen], count(len(chosen), "article")
    own = [each.id for each in chosen if user.name in each.curators]
    if controls.button("Claim", icon=":material/back_hand:", disabled=len(own) == len(ids)):
        change(lambda: assigning.claim(store, user, ids), f"Claimed {these}.")
    if controls.button("Release", icon=":material/output:", disabled=not own):
        released = count(len(own), "article")
        change(lambda: assigning.release(store, user, own), f"Released {released}.")
    with controls.popover("Assign", icon=":material/person_add:", disabled=locked or not ids):
        names = choose_curators("One curator, or two blind to each other", 2)
        if st.button(f"Assign {these}" if names else f"Take {these} from everyone"):
            change(lambda: assigning.assign(store, user, ids, names), f"Changed {these}.")
    with controls.popover("Share out", icon=":material/call_split:", disabled=locked):
        among = choose_curators("Share the unclaimed articles evenly among")
        if st.button("Share them out", disabled=not among):
            change(lambda: assigning.share_out(store, user, project.id, among), "Shared out.")
    with right:
        free = sum(not each.curators for each in articles)
        lone = sum(each.blind and len(each.curators) == 1 for each in articles)
        with st.container(horizontal=True):
            st.metric("Articles", f"{len(articles):,}")
            st.metric("Unclaimed", f"{free:,}")
            st.metric("Need a second curator", f"{lone:,}")
        loads = assigning.workloads(store, project.id)
        st.dataframe(
            {
                "Curator": [each.curator for each in loads],
                "Articles": [each.articles for each in loads],
                "Captions": [each.captions for each in loads],
                "Complete": [each.complete / max(1, each.captions) for each in loads],
            },
            column_config={
                "Complete": st.column_config.ProgressColumn(
                    format="percent", step=0.01, color="primary"
                )
            },
        )
        st.caption(
            "Tick articles to claim or assign them. The first decision in an article claims it "
            "too, and takes it out of the others' queues."
        )


def agreement_tab() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        percent = st.number_input(
            "Articles that go to two curators, blind to each other (%)",
            0.0,
            100.0,
            100 * project.blind_share,
            step=5.0,
            format="%g",
            disabled=locked,
            key=fresh("blind"),
            width=380,
        )
        if st.button("Save", disabled=locked):
            news = f"About {percent:g}% of the articles go to two curators."
            change(lambda: projects.set_blind_share(store, user, project.id, percent / 100), news)
        st.space("stretch")
        onwards = st.container(width="content")
    with compared(here) as found:
        label = f"Adjudicate {count(found.disputes, 'span')}"
        if found.disputes and onwards.button(label, type="primary", disabled=locked):
            session.go_to("adjudication")
        if not found.pairs:
            st.info(
                "Agreement is measured on captions that two curators have both marked complete, "
                "and there is none yet. Set a share above, or assign an article to two curators.",
                icon=":material/lightbulb:",
            )
            return
        measures = {"Span F1": "span_f1", "Same ID": "same_id", "Cohen's kappa": "kappa"}
        sizes = {"Articles": "articles", "Captions": "captions", "Spans both marked": "common"}
        st.dataframe(
            pd.DataFrame(
                {"Curators": " and ".join(pair.curators)}
                | {name: getattr(pair, field) for name, field in (sizes | measures).items()}
                for pair in found.pairs
            ),
            hide_index=True,
            placeholder="undefined",
            column_config={name: st.column_config.NumberColumn(format="%.3f") for name in measures},
        )
        st.caption(
            "On the captions that both marked complete, before adjudication. Span F1 needs the "
            "same start and end. Same ID and kappa are over the spans that both marked; a gene "
            "and its protein count as one ID. Both curators saw the same suggestions, so a "
            "mistake that both accept counts as agreement."
        )


def projects_tab() -> None:
    with st.form(fresh("new project"), border=False), st.container(horizontal=True):
        name = st.text_input(
            "New project", placeholder="A new project", label_visibility="collapsed", width=340
        )
        if st.form_submit_button("Create", type="primary"):
            change(lambda: work_in(projects.create_project(store, user, name)), f"Created {name}.")
    for each in sorted(projects.all_projects(store), key=lambda each: each.archived):
        project_row(each)


def work_in(chosen: projects.Project) -> None:
    st.session_state["project"] = chosen.name
    st.session_state.pop("new_project", None)


def project_row(each: projects.Project) -> None:
    def rename() -> None:
        renamed = projects.rename_project(store, user, each.id, name)
        work_in(renamed if each.id == project.id else project)

    def archive() -> None:
        projects.archive_project(store, user, each.id, archived=not each.archived)

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        marks = " :green-badge[Open now]" * (each.id == project.id)
        marks += f" :blue-badge[{each.blind_share:.0%} blind]" * (each.blind_share > 0)
        marks += " :gray-badge[Archived]" * each.archived
        st.markdown(f"**{plain(each.name)}** {marks}", width="stretch")
        if each.id != project.id and not each.archived and st.button("Open", key=f"open {each.id}"):
            change(lambda: work_in(each), f"You are in {each.name}.")
        with (
            st.popover("Rename", disabled=locked, key=fresh(f"renaming {each.id}")),
            st.form(fresh(f"rename {each.id}"), border=False),
        ):
            name = st.text_input("New name", each.name)
            if st.form_submit_button("Save name"):
                change(rename, f"Renamed {each.name}.")
        verb = "Restore" if each.archived else "Archive"
        if st.button(verb, key=f"archive {each.id}", disabled=locked):
            change(archive, f"{verb}d {each.name}.")


def access_tab() -> None:
    listed = tokens.list_tokens(store, user)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.subheader("People", anchor=False)
        if sign_in := read_sign_in():
            roles = ["admin" if each in sign_in.admins else "curator" for each in sign_in.people]
            st.dataframe({"Email address": sign_in.people, "Role": roles})
            st.caption(f"To change the list, edit `{FILE_NAME}` in the server's data folder.")
        else:
            st.markdown(
                "Only this machine can reach the app, and whoever uses it is an admin. To share it "
                "with a group, set up sign-in as `docs/deployment.md` shows."
            )
    with right:
        st.subheader("API tokens", anchor=False)
        new_token()
        if standing := [each for each in listed if not each.revoked_at]:
            for each in standing:
                token_row(each)
        else:
            st.caption("No token is in use. Programs need one for the REST API under `/api`.")


def new_token() -> None:
    def create() -> None:
        st.session_state["secret"] = tokens.create_token(store, user, owner, label, admin=admin)

    people = colleagues(store)
    with (
        st.form(fresh("token"), border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        label = st.text_input("What it is for")
        owner = st.selectbox("In whose name", people, people.index(user.name))
        admin = st.checkbox("May adjudicate")
        if st.form_submit_button("Create token"):
            change(create, "")
    if secret := st.session_state.pop("secret", ""):
        st.success("Copy the token now. It cannot be shown again.", icon=":material/key:")
        st.code(secret, language=None)


def token_row(each: tokens.Token) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        about = f"{each.curator} · {'admin · ' * each.admin}{each.created_at:%Y-%m-%d}"
        st.text(f"{each.label} · {about}", width="stretch")
        if st.button("Revoke", key=f"revoke {each.id}"):
            change(lambda: tokens.revoke_token(store, user, each.id), f"Revoked {each.label}.")


drawers = {"Work": work_tab, "Agreement": agreement_tab, "Projects": projects_tab}
if not locked:
    drawers["Access"] = access_tab
problems = st.container()
tabs = st.tabs(list(drawers), key="team tab", on_change="rerun")
for tab, draw in zip(tabs, drawers.values(), strict=True):
    if tab.open:
        with tab:
            draw()
