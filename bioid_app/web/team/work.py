"""Who works on which article."""

import streamlit as st

from bioid_app.access.users import colleagues
from bioid_app.articles import projects
from bioid_app.articles.counting import complete_captions
from bioid_app.articles.projects import ArticleProgress
from bioid_app.team import assigning, sharing
from bioid_app.team.sharing import Plan
from bioid_app.web import session, tables
from bioid_app.web.buttons import attempt, change, for_ticked, fresh
from bioid_app.web.session import Session, plain
from bioid_core.support.wording import count


def draw(here: Session) -> None:
    articles = projects.article_progress(here.store, here.user, here.project.id)
    if not articles:
        session.nothing_here("This project has no articles to share yet.")
    complete = complete_captions(here.store, here.project.id)
    left, right = st.columns([3, 2], gap="medium")
    controls = left.container(horizontal=True, vertical_alignment="center")
    rows = [
        {
            "Article": each.key,
            "Captions": each.captions,
            "Complete": complete.get(each.id, 0),
            "Review": "blind, by two" if each.blind else "by one",
            "Curators": ", ".join(sorted(each.curators)),
        }
        for each in articles
    ]
    with left:
        key = fresh(f"held {hash(tuple(each.id for each in articles))}")
        ticks = tables.ticked(rows, key, several=True, lines=12, room=0.57)
    with controls:
        _controls(here, [articles[at] for at in ticks])
    with right:
        _workloads(here, articles)


def _controls(here: Session, chosen: list[ArticleProgress]) -> None:
    store, user = here.store, here.user
    ids, these = [each.id for each in chosen], count(len(chosen), "article")
    own = [each.id for each in chosen if user.name in each.curators]
    if for_ticked("Claim", ids, icon=":material/back_hand:"):
        change(lambda: assigning.claim(store, user, ids), f"Claimed {these}.")
    if for_ticked("Release", own, "Tick an article of yours first.", icon=":material/output:"):
        released = count(len(own), "article")
        change(lambda: assigning.release(store, user, own), f"Released {released}.")
    with st.popover("Assign", icon=":material/person_add:", disabled=not user.is_admin):
        names = _choose_curators(here, "One curator, or two blind to each other", 2)
        label = f"Assign {these}" if names else f"Take {these} from everyone"
        if for_ticked(label, ids, key=fresh("assign")):
            change(lambda: assigning.assign(store, user, ids, names), f"Changed {these}.")
    if st.button("Share out", icon=":material/call_split:", disabled=not user.is_admin):
        _share_out(here, fresh("sharing"))


@st.dialog("Share out", width="large")
def _share_out(here: Session, opened: str) -> None:
    if fresh("sharing") != opened:
        st.rerun()  # It is done, and this closes the dialog.
    if problem := st.session_state.pop("problem", ""):
        st.error(plain(problem), icon=":material/error:")
    # Side by side, since the open list of names would cover a plan below it.
    left, right = st.columns([1, 2], gap="medium")
    with left:
        among = _choose_curators(here, "Share the unclaimed articles evenly among")
    if not among:
        right.caption("Choose curators, and you will see who gets what before anything changes.")
        return
    with right, session.explained():
        plan = sharing.plan(here.store, here.user, here.project.id, among)
        _show(plan)
        these = count(len({each.article_id for each in plan.shares}), "article")
        st.button(
            f"Share out {these}",
            type="primary",
            disabled=not plan.shares,
            on_click=attempt,
            args=(lambda: sharing.share_out(here.store, here.user, plan), f"Shared out {these}."),
        )


def _show(plan: Plan) -> None:
    for name, left in plan.left.items():
        own = [each for each in plan.shares if each.curator == name]
        gets = f"{count(len(own), 'article')} with {count(sum(s.captions for s in own), 'caption')}"
        st.markdown(
            f"**{plain(name)}** gets {gets if own else 'none'}, and then has {left:,} to do."
        )
    rows = [
        {
            "Article": each.article,
            "Goes to": each.curator,
            "Captions to do": each.captions,
            "Note": ", ".join(["blind"] * each.blind + ["has begun it"] * each.begun),
        }
        for each in plan.shares
    ]
    if rows:
        tables.show(rows, lines=5, room=0.6)
    remarks = {
        f"Left out as finished: {count(plan.finished, 'article')}.": plan.finished,
        f"Still without a second curator: {count(plan.unfilled, 'blind article')}.": plan.unfilled,
    }
    if any(remarks.values()):
        st.text(" ".join(remark for remark, applies in remarks.items() if applies))


def _choose_curators(here: Session, label: str, most: int | None = None) -> list[str]:
    return st.multiselect(
        label,
        colleagues(here.store),
        max_selections=most,
        accept_new_options=not here.user.listed,
        placeholder="Choose" if here.user.listed else "Choose, or type a new name",
        key=fresh(label),
    )


def _workloads(here: Session, articles: list[ArticleProgress]) -> None:
    free = sum(not each.curators for each in articles)
    lone = sum(each.blind and len(each.curators) == 1 for each in articles)
    with st.container(horizontal=True):
        st.metric("Articles", f"{len(articles):,}")
        st.metric("Unclaimed", f"{free:,}")
        st.metric("Need a second curator", f"{lone:,}")
    rows = [
        {
            "Curator": each.curator,
            "Articles": each.articles,
            "Captions": each.captions,
            "Complete": each.complete / max(1, each.captions),
        }
        for each in assigning.workloads(here.store, here.project.id)
    ]
    if rows:
        tables.show(rows, shares=["Complete"], room=0.38)
    st.caption(
        "Tick articles to claim or assign them. An article that is open in Review is served to "
        "nobody else, and the first decision in it claims it."
    )
